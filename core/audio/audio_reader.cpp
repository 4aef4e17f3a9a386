#include "core/audio/audio_reader.h"

#include "core/audio/decoders.h"
#include "core/audio/stereo_mixer.h"
#include "core/base/memory.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>

namespace oscilab {
namespace {

constexpr int minRateHz = 1000;
constexpr int maxRateHz = 768000;

} // namespace

AudioInput::AudioInput(std::unique_ptr<std::istream> bytes, std::string fileName)
    : name(std::move(fileName)), layout(inspectContainer(*bytes)), bytes_(std::move(bytes))
{
}

std::int64_t AudioInput::readBytes(void* destination, std::int64_t count)
{
    const std::int64_t bytesRead = bytes_->read(static_cast<char*>(destination), count).gcount();
    position_ += bytesRead;
    return bytesRead;
}

std::int64_t AudioInput::seekToOffset(std::int64_t offset, int whence)
{
    bytes_->clear();
    bytes_->seekg(whence == SEEK_CUR ? position_ + offset : offset,
                  whence == SEEK_END ? std::ios::end : std::ios::beg);
    const std::int64_t newPosition = bytes_->tellg();
    if (newPosition >= 0)
        position_ = newPosition;
    return newPosition;
}

Error AudioInput::makeTruncatedError() const
{
    return {std::format("\"{}\" is truncated or corrupt: audio data is missing.", name),
            "Copy or export the file again."};
}

Error AudioInput::makeUnsupportedFormatError() const
{
    return {std::format("\"{}\" is not a supported audio file, or is truncated.", name),
            "Save it as WAV, FLAC, OGG, MP3, M4A, AIFF or SPHERE."};
}

/// Applies the same duration, sample rate and amplitude limits to every format.
class AudioReader::ValidatingDecoder {
public:
    ValidatingDecoder(std::unique_ptr<std::istream> bytes, std::string name)
        : input_(std::move(bytes), std::move(name))
    {
        if (input_.layout.isTruncated)
            throw input_.makeTruncatedError();
        if (input_.layout.hasUnreadableTail)
            throw Error(std::format("\"{}\" continues past the length that its header declares.",
                                    input_.name),
                        "Export it again as one recording; files cannot be joined by concatenating "
                        "their bytes.");
        format_ = makeLosslessDecoder(input_);
        if (!format_)
            format_ = makeFfmpegDecoder(input_);
        checkDuration(format_->declaredSeconds);
        // The sample rate is reliable only after the first frame is decoded.
        if (!decodeFrame())
            throw Error(std::format("\"{}\" contains no audio samples.", input_.name),
                        "Record or export the file again.");
    }

    int getRateHz() const { return rateHz_; }

    std::span<const float> readChunk()
    {
        if (!std::exchange(firstFrameUnread_, false) && !decodeFrame())
            return {};
        return mono_;
    }

    double getProgress() const
    {
        return std::min(1.0, static_cast<double>(input_.getPosition()) / input_.layout.size);
    }

    void checkMemoryLimit() const
    {
        // Processing a fully loaded signal makes at least one copy of it.
        const double bytes = 2 * sizeof(float) * format_->declaredSeconds * rateHz_;
        if (bytes > getMemoryLimitBytes())
            throw Error(
                std::format("\"{}\" requires {:.1f} GB of memory, but the limit is {:.1f} GB.",
                            input_.name, bytes / 1e9, getMemoryLimitBytes() / 1e9),
                "Split the file, or use `oscilab-cli speech recognise`, which reads it in chunks.");
    }

private:
    void checkDuration(double seconds) const
    {
        if (seconds > maxAudioHours * 3600 + 1)
            throw Error(std::format("\"{}\" is longer than the limit of {} hours.", input_.name,
                                    maxAudioHours),
                        "Split it into shorter files.");
    }

    bool decodeFrame()
    {
        format_->decodeChunk(mono_);
        if (mono_.empty())
            checkDeclaredLength();
        else
            processFrame(format_->rateHz);
        return !mono_.empty();
    }

    void checkDeclaredLength() const
    {
        // Lossy formats include the encoder padding in the declared length.
        const double toleranceSamples = format_->isLossy ? 4096 : 1;
        if (rateHz_ == 0
                ? format_->declaredSeconds > 0
                : decodedSampleCount_ + toleranceSamples < format_->declaredSeconds * rateHz_)
            throw input_.makeTruncatedError();
    }

    void downmixToMono(int channelCount)
    {
        if (channelCount == 2)
            stereoMixer_.downmixToMono(mono_);
        if (channelCount <= 2)
            return;
        const std::size_t count = mono_.size() / channelCount;
        const float* frame = mono_.data();
        for (std::size_t i = 0; i < count; ++i, frame += channelCount)
            mono_[i] = std::accumulate(frame, frame + channelCount, 0.0F) /
                       static_cast<float>(channelCount);
        mono_.resize(count);
    }

    void processFrame(int rateHz)
    {
        if (rateHz < minRateHz || rateHz > maxRateHz || (rateHz_ != 0 && rateHz != rateHz_))
            throw Error(std::format("\"{}\" has an unsupported or varying sample rate: {} Hz.",
                                    input_.name, rateHz),
                        std::format("Export it at a constant sample rate from {} to {} Hz.",
                                    minRateHz, maxRateHz));
        rateHz_ = rateHz;
        downmixToMono(format_->channelCount);
        decodedSampleCount_ += static_cast<double>(mono_.size());
        checkDuration(decodedSampleCount_ / rateHz_);

        // Some programs write int32-range values to float files; larger magnitudes indicate
        // corruption.
        if (!std::ranges::all_of(mono_, [](float sample) { return std::abs(sample) <= 0x1p31F; }))
            throw Error(std::format("\"{}\" contains NaN or infinite samples.", input_.name),
                        "Export it again from the original.");
    }

    AudioInput input_;
    std::unique_ptr<FormatDecoder> format_;
    StereoMixer stereoMixer_;
    std::vector<float> mono_;
    int rateHz_ = 0;
    double decodedSampleCount_ = 0;
    bool firstFrameUnread_ = true;
};

AudioReader::AudioReader(const Path& path)
    : decoder_(std::make_unique<ValidatingDecoder>(
          std::make_unique<std::ifstream>(openInputFile(path)), path.string()))
{
}

AudioReader::AudioReader(std::string bytes, std::string name)
    : decoder_(std::make_unique<ValidatingDecoder>(
          std::make_unique<std::istringstream>(std::move(bytes)), std::move(name)))
{
}

AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader& AudioReader::operator=(AudioReader&&) noexcept = default;
AudioReader::~AudioReader() = default;

int AudioReader::getRateHz() const
{
    return decoder_->getRateHz();
}

std::span<const float> AudioReader::readChunk()
{
    return decoder_->readChunk();
}

double AudioReader::getProgress() const
{
    return decoder_->getProgress();
}

AudioBuffer AudioReader::readAllSamples(const Job& job)
{
    decoder_->checkMemoryLimit();
    AudioBuffer audio{{}, getRateHz()};
    for (auto chunk = readChunk(); !chunk.empty(); chunk = readChunk()) {
        audio.samples.insert(audio.samples.end(), chunk.begin(), chunk.end());
        job.reportProgress("Reading", getProgress());
    }
    return audio;
}

bool hasAudioExtension(const Path& path)
{
    static const std::set<std::string> extensions{
        ".3ga", ".3gp",  ".3gpp", ".aac",  ".aif",  ".aifc", ".aiff", ".amr", ".au",
        ".awb", ".bwf",  ".caf",  ".flac", ".m4a",  ".m4b",  ".mka",  ".mp2", ".mp3",
        ".mp4", ".nist", ".oga",  ".ogg",  ".opus", ".rf64", ".snd",  ".sph", ".spx",
        ".w64", ".wav",  ".wave", ".weba", ".webm", ".wma"};
    return extensions.contains(getLowercaseExtension(path));
}

} // namespace oscilab
