#include "core/audio/container_check.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <string>

namespace oscilab {
namespace {

/// Bytes past the end of the file are returned as zeros.
std::string readBytesAt(std::istream& bytes, std::int64_t offset, std::int64_t count)
{
    std::string buffer(count, '\0');
    bytes.seekg(offset).read(buffer.data(), count);
    bytes.clear();
    return buffer;
}

std::int64_t decodeUnsigned(std::string field, std::endian byteOrder)
{
    if (byteOrder == std::endian::little)
        std::ranges::reverse(field);
    std::int64_t value = 0;
    for (const unsigned char byte : field)
        value = value << 8 | byte;
    return value;
}

/// True if the last Ogg page in `tail` and its last packet are complete. The end-of-stream flag is
/// not required, because Android's recorder omits it.
bool endsWithCompleteOggPage(const std::string& tail)
{
    constexpr std::size_t headerSize = 27;
    const std::size_t pageOffset = tail.rfind(std::string("OggS") + '\0');
    if (pageOffset == std::string::npos || pageOffset + headerSize > tail.size())
        return false;
    std::size_t end = pageOffset + headerSize;
    const auto segmentCount = static_cast<unsigned char>(tail[end - 1]);
    const std::string segmentSizes = tail.substr(end, segmentCount);
    end += segmentCount;
    for (const unsigned char segmentSize : segmentSizes)
        end += segmentSize;
    const bool hasEndOfStreamFlag = (tail[pageOffset + 5] & 4) != 0;
    return hasEndOfStreamFlag ? end <= tail.size()
                              : end == tail.size() && !segmentSizes.ends_with('\xff');
}

/// True if the EBML elements of a Matroska segment and of its clusters are contiguous and end
/// within the file. FFmpeg skips invalid elements without reporting an error.
bool hasCompleteMatroskaSegment(std::istream& bytes, std::int64_t fileSize)
{
    constexpr std::int64_t segmentId = 0x18538067;
    constexpr std::int64_t clusterId = 0x1F43B675;
    const auto getFieldLength = [](char firstByte) {
        return std::countl_zero(static_cast<unsigned char>(firstByte)) + 1;
    };
    for (std::int64_t offset = 0, end = fileSize; offset < end;) {
        const std::string header = readBytesAt(bytes, offset, 12);
        const int idLength = getFieldLength(header[0]);
        const int sizeLength = getFieldLength(header[std::min(idLength, 4)]);
        if (idLength > 4 || sizeLength > 8)
            return false;
        const std::int64_t id = decodeUnsigned(header.substr(0, idLength), std::endian::big);
        const std::int64_t unknownSize = (std::int64_t{1} << 7 * sizeLength) - 1;
        const std::int64_t size =
            decodeUnsigned(header.substr(idLength, sizeLength), std::endian::big) & unknownSize;
        const bool isParent = id == segmentId || id == clusterId;
        const bool isLive = isParent && size == unknownSize;
        offset += idLength + sizeLength;
        if (offset + (isLive ? 0 : size) > end)
            return false;
        if (id == segmentId && !isLive)
            end = offset + size;
        offset += isParent ? 0 : size;
    }
    return true;
}

/// Compares the sample chunk of a WAV or AIFF file with the file's size.
class IffInspector {
public:
    IffInspector(std::istream& bytes, std::int64_t fileSize, std::endian byteOrder)
        : bytes_(bytes), fileSize_(fileSize), byteOrder_(byteOrder), formEnd_(readChunkAt(0).end)
    {
    }

    void inspectSampleChunk(ContainerLayout& layout) const
    {
        constexpr std::int64_t minPlaceholderSize = 0x7f000000;
        constexpr std::int64_t sizeTolerance = 44; // some writers count the header twice
        constexpr int maxChunkCount = 1000;
        Chunk chunk = readChunkAt(12);
        for (int i = 0; i < maxChunkCount && !chunk.hasSamples() && chunk.end < fileSize_; ++i)
            chunk = readChunkAt(chunk.end + chunk.end % 2);

        const std::int64_t declaredEnd = chunk.hasSamples() ? chunk.end : formEnd_;
        const bool exceedsFile = declaredEnd > fileSize_ + sizeTolerance;
        layout.hasUnknownLength =
            formEnd_ == headerSize || (exceedsFile && declaredEnd >= minPlaceholderSize);
        layout.isTruncated = exceedsFile && !layout.hasUnknownLength;
        if (!chunk.hasSamples() || isTrailerAt(chunk.end))
            return;
        if (layout.isWav && readChunkAt(chunk.end + chunk.end % 2).id != "RIFF")
            layout.hasUndeclaredSamples = layout.hasUnknownLength = true;
        else
            layout.hasUnreadableTail = !layout.hasUnknownLength;
    }

private:
    static constexpr std::int64_t headerSize = 8;

    struct Chunk {
        std::string id;
        std::int64_t end = 0;

        bool hasSamples() const { return id == "data" || id == "SSND"; }
    };

    Chunk readChunkAt(std::int64_t offset) const
    {
        const std::string header = readBytesAt(bytes_, offset, headerSize);
        return {header.substr(0, 4),
                offset + headerSize + decodeUnsigned(header.substr(4), byteOrder_)};
    }

    bool isMetadataAt(std::int64_t offset) const
    {
        const auto [id, end] = readChunkAt(offset);
        if (id.starts_with("ID3") || id == "APET")
            return true;
        return id != "RIFF" && id != "FORM" && end <= std::max(fileSize_, formEnd_) &&
               std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
    }

    /// True if the bytes from `offset` are metadata or zero padding, rather than samples.
    bool isTrailerAt(std::int64_t offset) const
    {
        constexpr std::int64_t id3v1TagSize = 128;
        if (fileSize_ - offset <= id3v1TagSize + 1 || isMetadataAt(offset) ||
            isMetadataAt(offset + offset % 2)) // not every writer pads a chunk of odd size
            return true;
        return std::all_of(std::istreambuf_iterator<char>(bytes_.seekg(offset)), {},
                           [](char byte) { return byte == 0; });
    }

    std::istream& bytes_;
    std::int64_t fileSize_;
    std::endian byteOrder_;
    std::int64_t formEnd_;
};

} // namespace

ContainerLayout inspectContainer(std::istream& bytes)
{
    ContainerLayout layout{bytes.seekg(0, std::ios::end).tellg()};
    if (layout.size < 0) { // a pipe
        bytes.clear();
        return {.size = INT64_MAX, .hasUnknownLength = true};
    }

    const std::string header = readBytesAt(bytes, 0, 12);
    const std::string magic = header.substr(0, 4);
    layout.isFlac = magic == "fLaC";
    layout.isWav = magic.starts_with("RIF") && header.ends_with("WAVE");
    layout.isBigEndianWav = magic == "RIFX";
    if (magic == "RIFF" || magic == "RIFX" || magic == "FORM") {
        IffInspector(bytes, layout.size, magic == "RIFF" ? std::endian::little : std::endian::big)
            .inspectSampleChunk(layout);
    } else if (magic == "OggS") {
        const std::int64_t maxPageSize = std::min<std::int64_t>(layout.size, 65536);
        layout.isTruncated =
            !endsWithCompleteOggPage(readBytesAt(bytes, layout.size - maxPageSize, maxPageSize));
    } else if (magic == "\x1A\x45\xDF\xA3") {
        layout.isTruncated = !hasCompleteMatroskaSegment(bytes, layout.size);
    }
    bytes.seekg(0);
    return layout;
}

} // namespace oscilab
