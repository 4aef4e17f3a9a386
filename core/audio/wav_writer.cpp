#include "core/audio/wav_writer.h"

#include "core/audio/sndfile_handle.h"
#include "core/io/file_descriptor.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr std::size_t maxWavHeaderBytes = 256;

/// A preallocated output buffer, so that the I/O callbacks cannot throw through libsndfile.
struct WavBuffer {
    std::string bytes;
    sf_count_t position = 0;
    sf_count_t length = 0;

    sf_count_t seekToOffset(sf_count_t offset, int whence)
    {
        const sf_count_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : length;
        return position = std::clamp<sf_count_t>(origin + offset, 0, std::ssize(bytes));
    }

    sf_count_t writeBytes(const void* source, sf_count_t count)
    {
        count = std::min<sf_count_t>(count, std::ssize(bytes) - position);
        std::copy_n(static_cast<const char*>(source), count, bytes.begin() + position);
        position += count;
        length = std::max(length, position);
        return count;
    }
};

SndfilePointer openWavBuffer(WavBuffer& buffer, int rateHz)
{
    static constexpr auto asWavBuffer = [](void* opaque) {
        return static_cast<WavBuffer*>(opaque);
    };
    const SF_VIRTUAL_IO callbacks{
        .get_filelen = [](void* opaque) { return asWavBuffer(opaque)->length; },
        .seek = [](sf_count_t offset, int whence,
                   void* opaque) { return asWavBuffer(opaque)->seekToOffset(offset, whence); },
        .write = [](const void* bytes, sf_count_t count,
                    void* opaque) { return asWavBuffer(opaque)->writeBytes(bytes, count); },
        .tell = [](void* opaque) { return asWavBuffer(opaque)->position; }};
    SF_INFO info{.samplerate = rateHz, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    return openVirtualSndfile(callbacks, SFM_WRITE, info, &buffer);
}

} // namespace

void writeWav(const Path& path, const AudioBuffer& audio)
{
    const std::size_t dataBytes = std::span(audio.samples).size_bytes();
    if (dataBytes > UINT32_MAX - maxWavHeaderBytes)
        throw Error(std::format("\"{}\" would exceed the WAV size limit of 4 GiB.", path.string()),
                    "Write .npy instead.");

    WavBuffer buffer{std::string(maxWavHeaderBytes + dataBytes, '\0')};
    SndfilePointer file = openWavBuffer(buffer, audio.rateHz);
    if (!file)
        throw makeWriteError(path, std::format("the sample rate {} Hz is invalid", audio.rateHz));
    // The PEAK chunk has a timestamp, so equal samples would give different files.
    sf_command(file.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    const sf_count_t sampleCount = std::ssize(audio.samples);
    if (sf_write_float(file.get(), audio.samples.data(), sampleCount) != sampleCount)
        throw makeWriteError(path, sf_strerror(file.get()));
    file.reset(); // completes the header
    writeFile(path, std::string_view(buffer.bytes).substr(0, buffer.length));
}

} // namespace oscilab
