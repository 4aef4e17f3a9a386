#pragma once

#include "core/audio/container_check.h"
#include "core/base/error.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

// The internal interfaces of AudioReader.
namespace oscilab {

/// A seekable byte source for the I/O callbacks of a decoding library.
class AudioInput {
public:
    AudioInput(std::unique_ptr<std::istream> bytes, std::string fileName);

    /// Both follow stdio semantics; seekToOffset() returns the new position, or -1 on failure.
    std::int64_t readBytes(void* destination, std::int64_t count);
    std::int64_t seekToOffset(std::int64_t offset, int whence);
    std::int64_t getPosition() const { return position_; }

    Error makeTruncatedError() const;
    Error makeUnsupportedFormatError() const;

    const std::string name;
    const ContainerLayout layout;

private:
    std::unique_ptr<std::istream> bytes_;
    std::int64_t position_ = 0;
};

class FormatDecoder {
public:
    virtual ~FormatDecoder() = default;

    /// Replaces `samples` with the next chunk, channels interleaved. Clears it at the end of the
    /// stream.
    virtual void decodeChunk(std::vector<float>& samples) = 0;

    int rateHz = 0; ///< of the last decoded chunk
    int channelCount = 0;
    double declaredSeconds = 0; ///< 0 if the header has no duration
    bool isLossy = false;
};

/// Returns a libsndfile decoder for uncompressed WAV or FLAC of known length, and null for any
/// other `input`.
std::unique_ptr<FormatDecoder> makeLosslessDecoder(AudioInput& input);

/// Returns a decoder for any supported format. The first call loads FFmpeg, which takes longer than
/// an entire short command.
std::unique_ptr<FormatDecoder> makeFfmpegDecoder(AudioInput& input);

} // namespace oscilab
