#pragma once

#include "core/audio/resampler.h"
#include "core/speech/front_end.h"

namespace oscilab::speech {

/// Resampling to the model's rate, then band-pass filtering: the stages before any recogniser. The
/// output is independent of the chunk boundaries.
class StreamFilter {
public:
    StreamFilter(const FrontEndSettings& settings, int inputRateHz);

    std::vector<float> pushSamples(std::span<const float> samples);
    /// Ends the stream, and returns the remaining samples.
    std::vector<float> finishStream();

private:
    std::vector<float> applyBandPass(std::vector<float> samples);

    Resampler resampler_;
    BandPassFilter bandPass_;
    bool hasStarted_ = false;
};

std::vector<float> filterSignal(const AudioBuffer& sound, const FrontEndSettings& settings);

} // namespace oscilab::speech
