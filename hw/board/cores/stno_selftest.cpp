#include "hw/board/cores/stno_selftest.h"

#include "hw/board/cores/selftest_support.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr int samplesPerWaveform = 2000;

StnoParameters makeRandomOscillator(RandomGenerator& random)
{
    StnoParameters parameters;
    parameters.biasCurrentMa = random.sampleUniform(0, 20);
    parameters.amplitudeMv = sampleLogUniform(random, 10, 2000);
    parameters.prefactor = random.sampleUniform(-5, 5);
    parameters.relaxationTimeNs = sampleLogUniform(random, 1, 10000);
    parameters.subStepCount =
        static_cast<int>(sampleLogUniform(random, 1, reg::stnoMostSubSteps + 1));
    return parameters;
}

/// Gaussian noise with an amplitude in [0.1, 300], low-pass filtered with probability 0.5.
std::vector<float> makeRandomDrive(RandomGenerator& random, std::int64_t sampleCount)
{
    const double amplitude = sampleLogUniform(random, 0.1, 300);
    const double smoothing = random.sampleBernoulli(0.5) ? 0 : 0.95;
    std::vector<float> drive(sampleCount);
    double value = 0;
    for (float& sample : drive)
        sample = static_cast<float>(value = smoothing * value +
                                            (1 - smoothing) * amplitude * random.sampleNormal());
    return drive;
}

/// The peak of the mirrored response. Unlike that of an oscillator that stops, it is never zero.
double computeFullScale(StnoParameters parameters, std::span<const float> drive)
{
    parameters.belowThreshold = BelowThreshold::Mirror;
    std::vector<float> response(drive.size());
    makeSoftwareNode({parameters})->process(drive, response);
    const auto [minValue, maxValue] = std::ranges::minmax(response);
    return std::max(-minValue, maxValue);
}

} // namespace

StnoComparison compareStno(const ReservoirNodeFactory& makeNode, int sampleCount, int seed,
                           bool hasThreshold, const Job& job)
{
    StnoComparison result;
    for (int waveformIndex = 0; result.sampleCount < sampleCount; ++waveformIndex) {
        job.reportProgress("Comparing the STNO",
                           static_cast<double>(result.sampleCount) / sampleCount);
        RandomGenerator random(seed, waveformIndex);
        auto parameters = waveformIndex % 2 == 0 ? StnoParameters() : makeRandomOscillator(random);
        parameters.belowThreshold =
            hasThreshold && waveformIndex % 4 < 2 ? BelowThreshold::Zero : BelowThreshold::Mirror;
        const auto drive = makeRandomDrive(
            random, std::min<std::int64_t>(samplesPerWaveform, sampleCount - result.sampleCount));
        std::vector<float> expected(drive.size());
        std::vector<float> actual(drive.size());
        makeSoftwareNode({parameters})->process(drive, expected);

        // Uses two calls, to test that the state carries over.
        const auto node = makeNode({parameters});
        const std::size_t splitIndex = drive.size() - drive.size() / 4;
        node->process(std::span(drive).first(splitIndex), std::span(actual).first(splitIndex));
        node->process(std::span(drive).subspan(splitIndex), std::span(actual).subspan(splitIndex));

        const double fullScale = computeFullScale(parameters, drive);
        for (std::size_t i = 0; i < drive.size(); ++i, ++result.sampleCount) {
            const double error = std::abs(actual[i] - expected[i]) / fullScale;
            result.maxError = std::max(result.maxError, error);
            if (!(error <= stnoTolerance)) {
                result.difference =
                    std::format("waveform {} ({} sub-steps), sample {}: {:.6g} on the board, "
                                "{:.6g} in software",
                                waveformIndex, parameters.subStepCount, i, actual[i], expected[i]);
                return result;
            }
        }
    }
    return result;
}

} // namespace oscilab
