#include "hw/protocol/frame.h"

#include <array>

namespace oscilab {
namespace {

/// crcTables[n][byte] is the CRC remainder of `byte` followed by n zero bytes.
constexpr auto crcTables = [] {
    std::array<std::array<std::uint32_t, 256>, 4> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t remainder = byte << 24;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit)
                remainder = remainder << 1 ^ (remainder >> 31) * 0x04C11DB7;
            table[byte] = remainder;
        }
    }
    return tables;
}();

} // namespace

std::uint32_t computeCrc32(ByteView bytes)
{
    std::uint32_t crc = 0xFFFFFFFF;
    for (; bytes.size() >= 4; bytes = bytes.subspan(4))
        crc = crcTables[3][crc >> 24 ^ bytes[0]] ^ crcTables[2][(crc >> 16 & 0xFF) ^ bytes[1]] ^
              crcTables[1][(crc >> 8 & 0xFF) ^ bytes[2]] ^ crcTables[0][(crc & 0xFF) ^ bytes[3]];
    for (const std::uint8_t byte : bytes)
        crc = crc << 8 ^ crcTables[0][crc >> 24 ^ byte];
    return crc;
}

void appendBigEndian(Bytes& bytes, std::uint32_t value, int size)
{
    while (size-- > 0)
        bytes.push_back(static_cast<std::uint8_t>(value >> 8 * size));
}

std::uint32_t readBigEndian(ByteView bytes)
{
    std::uint32_t value = 0;
    for (const std::uint8_t byte : bytes)
        value = value << 8 | byte;
    return value;
}

void appendWords(Bytes& bytes, std::span<const Word> words, WordWidth width)
{
    const int size = static_cast<int>(width);
    for (const Word word : words)
        appendBigEndian(bytes, word >> 8 * (4 - size), size);
}

void unpackWords(ByteView bytes, std::span<Word> words, WordWidth width)
{
    const auto size = static_cast<std::size_t>(width);
    for (std::size_t i = 0; i < words.size(); ++i)
        words[i] = readBigEndian(bytes.subspan(i * size, size)) << 8 * (4 - size);
}

Bytes encode(const Frame& frame)
{
    Bytes bytes;
    bytes.reserve(frame.payload.size() + Frame::overhead);
    appendBigEndian(bytes, static_cast<std::uint32_t>(frame.kind), 1);
    appendBigEndian(bytes, frame.number, 4);
    appendBigEndian(bytes, static_cast<std::uint32_t>(frame.payload.size()), 3);
    bytes.insert(bytes.end(), frame.payload.begin(), frame.payload.end());
    appendBigEndian(bytes, computeCrc32(bytes), 4);
    return bytes;
}

std::optional<std::size_t> frameSize(ByteView header)
{
    if (header.size() < Frame::headerSize)
        return std::nullopt;
    const std::size_t length = readBigEndian(header.subspan(5, 3));
    return length <= Frame::largestPayload ? std::optional(length + Frame::overhead) : std::nullopt;
}

std::optional<Frame> decodeFrame(ByteView bytes)
{
    const auto size = frameSize(bytes);
    if (!size || *size > bytes.size() || computeCrc32(bytes.first(*size)) != 0)
        return std::nullopt;
    const ByteView payload = bytes.subspan(Frame::headerSize, *size - Frame::overhead);
    return Frame{
        reg::Frame{bytes[0]}, readBigEndian(bytes.subspan(1, 4)), {payload.begin(), payload.end()}};
}

} // namespace oscilab
