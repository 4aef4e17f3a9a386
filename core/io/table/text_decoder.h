#pragma once

#include "core/io/table/table_source.h"

#include <cstddef>
#include <memory>
#include <string>

namespace oscilab {

/// Converts a byte stream to UTF-8 in chunks. A byte-order mark overrides `encoding`, and is
/// removed. An empty `encoding` is UTF-8.
class TextDecoder {
public:
    TextDecoder(ByteStream stream, const std::string& encoding, std::string sourceName);

    /// Decodes up to `byteCount` more bytes onto `text`, whose first line is `lineNumber`. Returns
    /// false at the end of the stream. Throws an Error for a byte that is invalid in the encoding.
    bool appendChunk(std::string& text, std::size_t byteCount, std::size_t lineNumber);

    std::size_t getReadByteCount() const { return readByteCount_; }

private:
    bool appendBytes(std::string& bytes, std::size_t byteCount);

    ByteStream stream_;
    std::string encoding_;
    std::string sourceName_;
    std::string pendingBytes_; ///< read but not decoded
    std::size_t readByteCount_ = 0;
    std::unique_ptr<void, int (*)(void*)> converter_;
};

} // namespace oscilab
