#include "core/audio/resampler.h"

#include "core/base/error.h"

extern "C" {
#include <libswresample/swresample.h>
}

#include <format>

namespace oscilab {

Resampler::Resampler(int inputRateHz, int outputRateHz)
    : context_(nullptr, [](SwrContext* context) { swr_free(&context); })
{
    if (inputRateHz == outputRateHz)
        return;
    AVChannelLayout mono;
    av_channel_layout_default(&mono, 1);
    SwrContext* context = nullptr;
    swr_alloc_set_opts2(&context, &mono, AV_SAMPLE_FMT_FLTP, outputRateHz, &mono,
                        AV_SAMPLE_FMT_FLTP, inputRateHz, 0, nullptr);
    context_.reset(context);
    if (!context || swr_init(context) < 0)
        throw Error(std::format("Cannot resample from {} Hz to {} Hz.", inputRateHz, outputRateHz),
                    "Use a common rate, such as 16000 or 48000 Hz.");
}

std::vector<float> Resampler::processSamples(std::span<const float> samples)
{
    if (!context_ || samples.empty())
        return {samples.begin(), samples.end()};
    std::vector<float> output;
    constexpr std::size_t maxChunkSize =
        1 << 16; // libswresample copies its input and uses int counts
    for (std::size_t first = 0; first < samples.size(); first += maxChunkSize) {
        const auto chunk = convertSamples(
            &samples[first], static_cast<int>(std::min(maxChunkSize, samples.size() - first)));
        output.insert(output.end(), chunk.begin(), chunk.end());
    }
    return output;
}

std::vector<float> Resampler::flushSamples()
{
    return context_ ? convertSamples(nullptr, 0) : std::vector<float>();
}

std::vector<float> Resampler::convertSamples(const float* samples, int count)
{
    std::vector<float> output(std::max(0, swr_get_out_samples(context_.get(), count)) + 1);
    auto* outputBytes = reinterpret_cast<std::uint8_t*>(output.data());
    const auto* inputBytes = reinterpret_cast<const std::uint8_t*>(samples);
    output.resize(
        std::max(0, swr_convert(context_.get(), &outputBytes, static_cast<int>(output.size()),
                                samples ? &inputBytes : nullptr, count)));
    return output;
}

AudioBuffer resampleAudio(AudioBuffer audio, int rateHz)
{
    if (audio.rateHz == rateHz)
        return audio;
    Resampler resampler(audio.rateHz, rateHz);
    AudioBuffer result{resampler.processSamples(audio.samples), rateHz};
    const std::vector<float> tail = resampler.flushSamples();
    result.samples.insert(result.samples.end(), tail.begin(), tail.end());
    return result;
}

} // namespace oscilab
