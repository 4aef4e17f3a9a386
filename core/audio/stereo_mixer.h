#pragma once

#include <algorithm>
#include <vector>

namespace oscilab {

/// Averages the two channels of a stream. A balanced microphone on a stereo input produces
/// antiphase channels, which would cancel; in that case the right channel is inverted first.
class StereoMixer {
public:
    /// Converts the next interleaved stereo `samples` to mono in place, halving their count.
    void downmixToMono(std::vector<float>& samples)
    {
        const std::size_t count = samples.size() / 2;
        for (std::size_t i = 0; i < count; ++i) {
            sum_.addSample(samples[2 * i] + samples[2 * i + 1]);
            difference_.addSample(samples[2 * i] - samples[2 * i + 1]);
        }
        // Uncorrelated channels have an energy ratio of 1; 4 corresponds to a cumulative
        // correlation of -0.6.
        const float sign = difference_.getEnergy() > 4 * sum_.getEnergy() ? -1 : 1;
        for (std::size_t i = 0; i < count; ++i)
            samples[i] = (samples[2 * i] + sign * samples[2 * i + 1]) / 2;
        samples.resize(count);
    }

private:
    struct RunningMoments {
        void addSample(double value)
        {
            count += 1;
            total += value;
            sumOfSquares += value * value;
        }

        /// Energy about the mean, so that neither a DC offset nor its rounding error contributes.
        double getEnergy() const
        {
            return std::max(0.0, (1 - 1e-9) * sumOfSquares - total * total / std::max(count, 1.0));
        }

        double count = 0;
        double total = 0;
        double sumOfSquares = 0;
    };

    RunningMoments sum_;
    RunningMoments difference_;
};

} // namespace oscilab
