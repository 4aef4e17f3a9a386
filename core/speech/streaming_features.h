#pragma once

#include "core/speech/front_end.h"

// The causal front end of a continuous model. Results are independent of the chunk boundaries.
namespace oscilab::speech {

/// Converts filtered samples to mel power. Frame i is centred at sample i * hop.
class MelPowerStream {
public:
    explicit MelPowerStream(const FrontEndSettings& settings);

    /// Returns the frames that `samples` complete. `isFinal` pads the stream with zeros.
    Matrix pushSamples(std::span<const float> samples, bool isFinal);

private:
    MfccExtractor extractor_;
    std::vector<float> buffer_; ///< from the first sample of the next frame
};

/// Converts mel power to the network's input: the cepstrum of
///   log(power / peak + floor) - colourRemoved log(the running mean spectrum, scaled to a mean of
///   1)
/// where the peak is a decaying maximum of the frames' energy. Then come three level features: the
/// change of log(peak), and the log ratios of the peak to the running mean and to the noise floor.
class FeatureStream {
public:
    static constexpr Index levelFeatureCount = 3;

    /// `frontEnd` must use MFCC, and outlive this object.
    explicit FeatureStream(const FrontEnd& frontEnd);

    Matrix pushFrames(Matrix melPower);

private:
    const FrontEnd& frontEnd_;
    float peakEnergy_ = 0;
    float smoothedEnergy_ = 0;
    float noiseFloor_ = 0; ///< a rising minimum of smoothedEnergy_
    float meanWeight_ = 0; ///< the sum of the weights in meanSpectrum_, which starts at 0
    RowVector meanSpectrum_;
};

} // namespace oscilab::speech
