#pragma once

#include <cstdint>
#include <istream>

namespace oscilab {

/// The container type, and the conditions that the decoding libraries ignore or mishandle.
struct ContainerLayout {
    std::int64_t size = 0;
    bool isTruncated = false;      ///< WAV, AIFF, Ogg or Matroska file that ends prematurely
    bool hasUnknownLength = false; ///< the header's length is invalid, as when written to a pipe
    /// WAV samples continue past the declared length, as when a recorder stops before it updates
    /// the header.
    bool hasUndeclaredSamples = false;
    /// Bytes that the decoders would ignore follow the declared samples, such as a second file.
    bool hasUnreadableTail = false;
    bool isFlac = false;
    bool isWav = false;
    bool isBigEndianWav = false; ///< RIFX
};

/// Rewinds `bytes` to offset 0 before returning.
ContainerLayout inspectContainer(std::istream& bytes);

} // namespace oscilab
