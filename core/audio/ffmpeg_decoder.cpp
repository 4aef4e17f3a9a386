#include "core/audio/decoders.h"
#include "core/io/shared_library.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

#include <algorithm>
#include <format>
#include <functional>
#include <utility>

namespace oscilab {
namespace {

// Excludes playlist-like formats, which would make FFmpeg open other files or URLs.
constexpr auto allowedContainers =
    "wav,w64,aiff,au,caf,nistsphere,flac,ogg,mp3,aac,mov,matroska,asf,amr";
constexpr int inputBufferBytes = 32768;

/// Loads libavformat and libavcodec at run time, because they depend on over a hundred other
/// libraries.
class FfmpegLibrary : SharedLibrary {
public:
    FfmpegLibrary()
        : SharedLibrary("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
                        "Reading audio other than WAV and FLAC")
    {
        av_log_set_level(AV_LOG_QUIET);
    }

    OSCILAB_IMPORT_SYMBOL(avio_alloc_context);
    OSCILAB_IMPORT_SYMBOL(avio_context_free);
    OSCILAB_IMPORT_SYMBOL(avformat_alloc_context);
    OSCILAB_IMPORT_SYMBOL(avformat_open_input);
    OSCILAB_IMPORT_SYMBOL(avformat_close_input);
    OSCILAB_IMPORT_SYMBOL(av_find_input_format);
    OSCILAB_IMPORT_SYMBOL(av_read_frame);
    OSCILAB_IMPORT_SYMBOL(av_packet_alloc);
    OSCILAB_IMPORT_SYMBOL(av_packet_free);
    OSCILAB_IMPORT_SYMBOL(av_packet_unref);
    OSCILAB_IMPORT_SYMBOL(avcodec_find_decoder);
    OSCILAB_IMPORT_SYMBOL(avcodec_alloc_context3);
    OSCILAB_IMPORT_SYMBOL(avcodec_free_context);
    OSCILAB_IMPORT_SYMBOL(avcodec_parameters_to_context);
    OSCILAB_IMPORT_SYMBOL(avcodec_open2);
    OSCILAB_IMPORT_SYMBOL(avcodec_descriptor_get);
    OSCILAB_IMPORT_SYMBOL(avcodec_get_name);
    OSCILAB_IMPORT_SYMBOL(avcodec_send_packet);
    OSCILAB_IMPORT_SYMBOL(avcodec_receive_frame);
};

const FfmpegLibrary& getFfmpeg()
{
    static const FfmpegLibrary functions;
    return functions;
}

template <class Object>
using FfmpegPointer = std::unique_ptr<Object, std::function<void(Object*)>>;

template <class Object>
FfmpegPointer<Object> makeFfmpegPointer(Object* object, void (*release)(Object**))
{
    return {object, [release](Object* released) { release(&released); }};
}

void freeInput(AVIOContext** input)
{
    av_freep(static_cast<void*>(&(*input)->buffer));
    getFfmpeg().avio_context_free(input);
}

int readBytes(void* opaque, std::uint8_t* bytes, int count)
{
    const auto bytesRead =
        static_cast<int>(static_cast<AudioInput*>(opaque)->readBytes(bytes, count));
    return bytesRead > 0 ? bytesRead : AVERROR_EOF;
}

std::int64_t seekBytes(void* opaque, std::int64_t offset, int whence)
{
    if (whence == AVSEEK_SIZE)
        return -1; // FFmpeg then seeks to the end
    return static_cast<AudioInput*>(opaque)->seekToOffset(offset,
                                                          whence == SEEK_END ? SEEK_END : SEEK_SET);
}

template <class Sample>
void interleaveSamples(const AVFrame& frame, float zero, float fullScale,
                       std::vector<float>& samples)
{
    const std::ptrdiff_t channelCount = frame.ch_layout.nb_channels;
    const bool planar = av_sample_fmt_is_planar(static_cast<AVSampleFormat>(frame.format)) != 0;
    const std::ptrdiff_t stride = planar ? 1 : channelCount;
    const float gain = 1 / fullScale;
    samples.resize(channelCount * frame.nb_samples);
    for (int c = 0; c < channelCount; ++c) {
        const auto* values =
            reinterpret_cast<const Sample*>(frame.extended_data[planar ? c : 0]) + (planar ? 0 : c);
        for (int i = 0; i < frame.nb_samples; ++i)
            samples[i * channelCount + c] = (static_cast<float>(values[i * stride]) - zero) * gain;
    }
}

/// FFmpeg 5.1 misidentifies the samples of a big-endian WAV file as little-endian.
AVCodecID toBigEndianCodec(AVCodecID codec)
{
    for (const auto& [little, big] : {std::pair{AV_CODEC_ID_PCM_S16LE, AV_CODEC_ID_PCM_S16BE},
                                      {AV_CODEC_ID_PCM_S24LE, AV_CODEC_ID_PCM_S24BE},
                                      {AV_CODEC_ID_PCM_S32LE, AV_CODEC_ID_PCM_S32BE},
                                      {AV_CODEC_ID_PCM_F32LE, AV_CODEC_ID_PCM_F32BE},
                                      {AV_CODEC_ID_PCM_F64LE, AV_CODEC_ID_PCM_F64BE}})
        if (codec == little)
            return big;
    return codec;
}

/// True for the comfort-noise and no-data frames of discontinuous transmission (3GPP TS 26.101 and
/// 26.201), which FFmpeg's AMR decoders reject.
bool isAmrSilence(AVCodecID codec, const AVPacket& packet)
{
    if ((codec != AV_CODEC_ID_AMR_NB && codec != AV_CODEC_ID_AMR_WB) || packet.size == 0)
        return false;
    const int frameType = packet.data[0] >> 3 & 15;
    return frameType == 15 || frameType == (codec == AV_CODEC_ID_AMR_NB ? 8 : 9);
}

class FfmpegDecoder final : public FormatDecoder {
public:
    explicit FfmpegDecoder(AudioInput& input) : input_(input)
    {
        openContainer();
        openCodec();
        // FFmpeg probes the first packet of a WAV file for every embeddable format, which costs
        // more than decoding the rest of a short clip. A small first packet limits that cost.
        setWavPacketBytes(1024);
    }

    void decodeChunk(std::vector<float>& samples) override
    {
        while (true) {
            const int status = getFfmpeg().avcodec_receive_frame(codec_.get(), frame_.get());
            if (status == 0 && frame_->nb_samples > 0) {
                if (hasInvalidPacketAfterStart_)
                    throw input_.makeTruncatedError();
                if (!std::exchange(started_, true))
                    setWavPacketBytes(inputBufferBytes);
                rateHz = frame_->sample_rate;
                channelCount = frame_->ch_layout.nb_channels;
                return convertFrame(samples);
            }
            if (status == AVERROR_EOF)
                return samples.clear();
            if (status == AVERROR(EAGAIN)) {
                if (!sendNextPacket())
                    return fillAmrSilence(samples);
            } else if (status < 0) {
                countInvalidPacket();
            }
        }
    }

private:
    void openContainer()
    {
        buffer_ =
            makeFfmpegPointer(getFfmpeg().avio_alloc_context(
                                  static_cast<std::uint8_t*>(av_malloc(inputBufferBytes)),
                                  inputBufferBytes, 0, &input_, readBytes, nullptr, seekBytes),
                              freeInput);
        AVFormatContext* container = getFfmpeg().avformat_alloc_context();
        container->pb = buffer_.get();
        container->format_whitelist = av_strdup(allowedContainers);
        container->protocol_whitelist = av_strdup("none");
        container->max_probe_packets = 1;
        AVDictionary* options = nullptr;
        if (input_.layout.hasUndeclaredSamples)
            av_dict_set(&options, "ignore_length", "1", 0);
        const int status = getFfmpeg().avformat_open_input(
            &container, "", input_.layout.isWav ? getFfmpeg().av_find_input_format("wav") : nullptr,
            &options);
        av_dict_free(&options);
        if (status < 0)
            throw input_.makeUnsupportedFormatError();
        container_ = makeFfmpegPointer(container, getFfmpeg().avformat_close_input);

        const std::span streams(container->streams, container->nb_streams);
        const auto found = std::ranges::find(streams, AVMEDIA_TYPE_AUDIO,
                                             [](AVStream* s) { return s->codecpar->codec_type; });
        if (found == streams.end())
            throw input_.makeUnsupportedFormatError();
        stream_ = *found;
        if (stream_->duration != AV_NOPTS_VALUE && !input_.layout.hasUnknownLength)
            declaredSeconds = static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
    }

    void setWavPacketBytes(int bytes)
    {
        if (input_.layout.isWav)
            av_opt_set_int(container_->priv_data, "max_size", bytes, 0);
    }

    void openCodec()
    {
        AVCodecID& id = stream_->codecpar->codec_id;
        if (input_.layout.isBigEndianWav)
            id = toBigEndianCodec(id);
        const AVCodec* codec = getFfmpeg().avcodec_find_decoder(id);
        codec_ = makeFfmpegPointer(getFfmpeg().avcodec_alloc_context3(codec),
                                   getFfmpeg().avcodec_free_context);
        codec_->pkt_timebase = stream_->time_base;
        if (!codec)
            throw Error(std::format("\"{}\" has an unsupported audio codec: {}.", input_.name,
                                    getFfmpeg().avcodec_get_name(id)),
                        "Convert it to WAV or FLAC.");
        if (getFfmpeg().avcodec_parameters_to_context(codec_.get(), stream_->codecpar) < 0 ||
            getFfmpeg().avcodec_open2(codec_.get(), codec, nullptr) < 0)
            throw input_.makeUnsupportedFormatError();
        isLossy = (getFfmpeg().avcodec_descriptor_get(id)->props & AV_CODEC_PROP_LOSSY) != 0;
    }

    /// Returns false, without sending it, if the packet is an AMR silence frame.
    bool sendNextPacket()
    {
        getFfmpeg().av_packet_unref(packet_.get());
        const int status = getFfmpeg().av_read_frame(container_.get(), packet_.get());
        if (status < 0) {
            if (status == AVERROR_INVALIDDATA && started_)
                throw input_.makeTruncatedError();
            getFfmpeg().avcodec_send_packet(codec_.get(), nullptr);
            return true;
        }
        if (packet_->stream_index != stream_->index)
            return true;
        // PCM and ADPCM, whose identifiers precede AMR's, also flag a valid short last packet.
        if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0 && codec_->codec_id >= AV_CODEC_ID_AMR_NB &&
            !input_.layout.isWav)
            throw input_.makeTruncatedError();
        if (isAmrSilence(codec_->codec_id, *packet_))
            return false;
        if (getFfmpeg().avcodec_send_packet(codec_.get(), packet_.get()) >= 0)
            return true;
        // An MPEG or ADTS sync word starts a frame of audio, never a tag.
        if (started_ && packet_->size > 1 && packet_->data[0] == 0xFF && packet_->data[1] >= 0xE0)
            throw input_.makeTruncatedError();
        countInvalidPacket();
        return true;
    }

    void fillAmrSilence(std::vector<float>& samples)
    {
        constexpr int framesPerSecond = 50;
        rateHz = codec_->sample_rate;
        channelCount = 1;
        samples.assign(rateHz / framesPerSecond, 0);
    }

    /// Tolerates a few invalid packets before the first frame or after the last, such as the tags
    /// of an MP3 file.
    void countInvalidPacket()
    {
        hasInvalidPacketAfterStart_ = started_;
        if (++invalidPacketCount_ > 3)
            throw started_ ? input_.makeTruncatedError() : input_.makeUnsupportedFormatError();
    }

    void convertFrame(std::vector<float>& samples) const
    {
        switch (av_get_packed_sample_fmt(static_cast<AVSampleFormat>(frame_->format))) {
        case AV_SAMPLE_FMT_U8:
            return interleaveSamples<std::uint8_t>(*frame_, 128, 0x1p7F, samples);
        case AV_SAMPLE_FMT_S16:
            return interleaveSamples<std::int16_t>(*frame_, 0, 0x1p15F, samples);
        case AV_SAMPLE_FMT_S32:
            return interleaveSamples<std::int32_t>(*frame_, 0, 0x1p31F, samples);
        case AV_SAMPLE_FMT_S64:
            return interleaveSamples<std::int64_t>(*frame_, 0, 0x1p63F, samples);
        case AV_SAMPLE_FMT_FLT:
            return interleaveSamples<float>(*frame_, 0, 1, samples);
        default:
            return interleaveSamples<double>(*frame_, 0, 1, samples);
        }
    }

    AudioInput& input_;
    FfmpegPointer<AVIOContext> buffer_;
    FfmpegPointer<AVFormatContext> container_;
    FfmpegPointer<AVCodecContext> codec_;
    FfmpegPointer<AVPacket> packet_ =
        makeFfmpegPointer(getFfmpeg().av_packet_alloc(), getFfmpeg().av_packet_free);
    FfmpegPointer<AVFrame> frame_ = makeFfmpegPointer(av_frame_alloc(), av_frame_free);
    AVStream* stream_ = nullptr;
    int invalidPacketCount_ = 0;
    bool started_ = false;
    bool hasInvalidPacketAfterStart_ = false;
};

} // namespace

std::unique_ptr<FormatDecoder> makeFfmpegDecoder(AudioInput& input)
{
    return std::make_unique<FfmpegDecoder>(input);
}

} // namespace oscilab
