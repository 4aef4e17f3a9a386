#pragma once

#include "core/audio/audio_buffer.h"
#include "core/base/job.h"
#include "core/io/files.h"

#include <memory>
#include <span>

namespace oscilab {

constexpr int maxAudioHours = 3;

/// Decodes an audio file in chunks and downmixes it to mono by averaging the channels (or
/// subtracting an antiphase stereo pair). The format is detected from the contents, not from the
/// file name. Throws an Error that gives the reason if the file is empty, truncated, too long or
/// not audio.
class AudioReader {
public:
    explicit AudioReader(const Path& path);
    /// Decodes the in-memory file `bytes`; `name` is used in error messages.
    AudioReader(std::string bytes, std::string name);
    AudioReader(AudioReader&&) noexcept;
    AudioReader& operator=(AudioReader&&) noexcept;
    ~AudioReader();

    int getRateHz() const;

    /// Returns the next chunk, valid until the next call, or an empty span at the end of the file.
    std::span<const float> readChunk();

    /// Returns the fraction of the file read so far.
    double getProgress() const;

    /// Returns all remaining samples. Throws an Error before decoding if they would exceed the
    /// memory limit.
    AudioBuffer readAllSamples(const Job& job = {});

private:
    class ValidatingDecoder;
    std::unique_ptr<ValidatingDecoder> decoder_;
};

inline AudioBuffer readAudioFile(const Path& path, const Job& job = {})
{
    return AudioReader(path).readAllSamples(job);
}

/// True if `path` has a known audio extension. Used when scanning a directory for clips.
bool hasAudioExtension(const Path& path);

} // namespace oscilab
