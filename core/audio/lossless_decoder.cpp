#include "core/audio/decoders.h"
#include "core/audio/sndfile_handle.h"

#include <algorithm>
#include <array>

namespace oscilab {
namespace {

constexpr sf_count_t chunkSampleCount = 16384;

SndfilePointer openSndfile(AudioInput& input, SF_INFO& info)
{
    static constexpr auto asAudioInput = [](void* opaque) {
        return static_cast<AudioInput*>(opaque);
    };
    const SF_VIRTUAL_IO callbacks{
        .get_filelen = [](void* opaque) { return asAudioInput(opaque)->layout.size; },
        .seek = [](sf_count_t offset, int whence,
                   void* opaque) { return asAudioInput(opaque)->seekToOffset(offset, whence); },
        .read = [](void* bytes, sf_count_t count,
                   void* opaque) { return asAudioInput(opaque)->readBytes(bytes, count); },
        .tell = [](void* opaque) { return asAudioInput(opaque)->getPosition(); }};
    return openVirtualSndfile(callbacks, SFM_READ, info, &input);
}

class LosslessDecoder final : public FormatDecoder {
public:
    LosslessDecoder(SndfilePointer file, const SF_INFO& info)
        : file_(std::move(file)), remainingFrameCount_(info.frames)
    {
        rateHz = info.samplerate;
        channelCount = info.channels;
        declaredSeconds = static_cast<double>(info.frames) / rateHz;
    }

    void decodeChunk(std::vector<float>& samples) override
    {
        const sf_count_t requestedCount =
            std::min(chunkSampleCount / channelCount, remainingFrameCount_);
        samples.resize(requestedCount * channelCount);
        sf_count_t count = sf_readf_float(file_.get(), samples.data(), requestedCount);
        if (sf_error(file_.get()) != SF_ERR_NO_ERROR)
            count = 0; // on corruption, end early; AudioReader reports it
        remainingFrameCount_ -= count;
        samples.resize(count * channelCount);
    }

private:
    SndfilePointer file_;
    sf_count_t remainingFrameCount_;
};

} // namespace

std::unique_ptr<FormatDecoder> makeLosslessDecoder(AudioInput& input)
{
    if (input.layout.hasUnknownLength || !(input.layout.isWav || input.layout.isFlac))
        return nullptr;
    SF_INFO info{};
    SndfilePointer file = openSndfile(input, info);
    constexpr std::array supportedEncodings{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,
                                            SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT,
                                            SF_FORMAT_DOUBLE};
    if (file && info.frames > 0 && info.frames < SF_COUNT_MAX &&
        std::ranges::contains(supportedEncodings, info.format & SF_FORMAT_SUBMASK))
        return std::make_unique<LosslessDecoder>(std::move(file), info);
    input.seekToOffset(0, SEEK_SET);
    return nullptr;
}

} // namespace oscilab
