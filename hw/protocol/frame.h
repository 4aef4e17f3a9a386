#pragma once

#include "hw/protocol/registers.h"

#include <span>
#include <vector>

namespace oscilab {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// The protocol data unit of every link. Wire format, big-endian: kind (1 byte), sequence number
/// (4), payload length (3), payload, and a CRC of the preceding bytes (4). A reply has its
/// request's sequence number.
struct Frame {
    static constexpr std::size_t headerSize = 8;
    static constexpr std::size_t overhead = headerSize + 4;
    static constexpr std::size_t largestPayload = (1 << 20) - overhead;

    reg::Frame kind = reg::Frame::Request;
    std::uint32_t number = 0;
    Bytes payload;

    bool operator==(const Frame&) const = default;
};

Bytes encode(const Frame& frame);

/// Returns the total size in bytes of the frame that starts with `header`, for stream readers.
/// Returns nullopt if `header` is incomplete or its payload length exceeds Frame::largestPayload.
std::optional<std::size_t> frameSize(ByteView header);

/// Decodes the frame at the start of `bytes`. Returns nullopt if it is incomplete or fails its CRC
/// check.
std::optional<Frame> decodeFrame(ByteView bytes);

/// CRC-32/MPEG-2.
std::uint32_t computeCrc32(ByteView bytes);

/// Appends the low `size` bytes of `value`.
void appendBigEndian(Bytes& bytes, std::uint32_t value, int size);
std::uint32_t readBigEndian(ByteView bytes);

/// A request's payload is a sequence of operations. Each has an opcode (1 byte), an address (1) and
/// a count (2), followed by the data words for a write. The reply's payload is the words that were
/// read.
constexpr std::size_t operationSize = 4;

/// Bytes transferred per word. `Narrow` is the three most significant bytes of a 32-bit register.
enum class WordWidth { Narrow = 3, Full = 4 };

constexpr bool isWrite(reg::Operation code)
{
    return code == reg::Operation::Write || code == reg::Operation::WriteNarrow;
}

constexpr bool isRead(reg::Operation code)
{
    return code == reg::Operation::Read || code == reg::Operation::ReadNarrow;
}

constexpr WordWidth getWordWidth(reg::Operation code)
{
    const bool narrow = code == reg::Operation::WriteNarrow || code == reg::Operation::ReadNarrow;
    return narrow ? WordWidth::Narrow : WordWidth::Full;
}

void appendWords(Bytes& bytes, std::span<const Word> words, WordWidth width);
/// `bytes` must contain at least `words.size()` words of `width`.
void unpackWords(ByteView bytes, std::span<Word> words, WordWidth width);

} // namespace oscilab
