#include "core/speech/stream_filter.h"

#include <utility>

namespace oscilab::speech {

StreamFilter::StreamFilter(const FrontEndSettings& settings, int inputRateHz)
    : resampler_(inputRateHz, settings.rateHz), bandPass_(settings.band, settings.rateHz)
{
}

std::vector<float> StreamFilter::pushSamples(std::span<const float> samples)
{
    return applyBandPass(resampler_.processSamples(samples));
}

std::vector<float> StreamFilter::finishStream()
{
    return applyBandPass(resampler_.flushSamples());
}

std::vector<float> StreamFilter::applyBandPass(std::vector<float> samples)
{
    if (!samples.empty() && !std::exchange(hasStarted_, true))
        bandPass_.initialiseSteadyState(samples.front());
    bandPass_.processSamples(samples);
    return samples;
}

std::vector<float> filterSignal(const AudioBuffer& sound, const FrontEndSettings& settings)
{
    StreamFilter filter(settings, sound.rateHz);
    std::vector<float> samples = filter.pushSamples(sound.samples);
    samples.append_range(filter.finishStream());
    return samples;
}

} // namespace oscilab::speech
