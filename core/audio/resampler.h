#pragma once

#include "core/audio/audio_buffer.h"

#include <memory>
#include <span>

struct SwrContext;

namespace oscilab {

/// A streaming, delay-compensated sample rate converter. The output is independent of the chunk
/// boundaries.
class Resampler {
public:
    Resampler(int inputRateHz, int outputRateHz);

    std::vector<float> processSamples(std::span<const float> samples);
    /// Returns the samples still buffered in the filter at the end of the stream.
    std::vector<float> flushSamples();

private:
    std::vector<float> convertSamples(const float* samples, int count);

    std::unique_ptr<SwrContext, void (*)(SwrContext*)> context_; ///< null if the rates are equal
};

AudioBuffer resampleAudio(AudioBuffer audio, int rateHz);

} // namespace oscilab
