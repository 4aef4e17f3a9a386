#include "core/io/table/text_decoder.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <format>
#include <utility>

namespace oscilab {
namespace {

constexpr auto defaultEncoding = "UTF-8";

bool isAscii(std::string_view bytes)
{
    std::uint64_t bits = 0;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        bits |= word;
    }
    for (const unsigned char byte : bytes)
        bits |= byte;
    return (bits & 0x8080808080808080) == 0;
}

} // namespace

TextDecoder::TextDecoder(ByteStream stream, const std::string& encoding, std::string sourceName)
    : stream_(std::move(stream)),
      encoding_(encoding.empty() ? defaultEncoding : encoding),
      sourceName_(std::move(sourceName)),
      converter_(nullptr, iconv_close)
{
    constexpr std::array<std::pair<std::string_view, const char*>, 3> byteOrderMarks{
        {{"\xEF\xBB\xBF", defaultEncoding}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}}};
    appendBytes(pendingBytes_, 3);
    for (const auto& [mark, name] : byteOrderMarks) {
        if (pendingBytes_.starts_with(mark)) {
            pendingBytes_.erase(0, mark.size());
            encoding_ = name;
        }
    }
    // A name with a suffix such as //IGNORE would drop invalid bytes.
    if (!encoding_.contains('/'))
        if (iconv_t converter = iconv_open(defaultEncoding, encoding_.c_str());
            reinterpret_cast<std::intptr_t>(converter) != -1)
            converter_.reset(converter);
    if (!converter_)
        throw Error(std::format("Unknown encoding \"{}\".", encoding_),
                    "Specify a name from \"iconv --list\", such as windows-1252 or shift_jis.");
}

bool TextDecoder::appendBytes(std::string& bytes, std::size_t byteCount)
{
    const std::size_t offset = bytes.size();
    bytes.resize(offset + byteCount);
    const std::size_t readCount = stream_(std::span(bytes).subspan(offset));
    bytes.resize(offset + readCount);
    readByteCount_ += readCount;
    return readCount == byteCount;
}

bool TextDecoder::appendChunk(std::string& text, std::size_t byteCount, std::size_t lineNumber)
{
    const bool hasMore = appendBytes(pendingBytes_, byteCount);
    const std::size_t offset = text.size();
    bool isValid = true;
    if (encoding_ == defaultEncoding && isAscii(pendingBytes_)) {
        text += pendingBytes_;
        pendingBytes_.clear();
    } else {
        char* input = pendingBytes_.data();
        std::size_t inputCount = pendingBytes_.size();
        std::size_t outputCount = 4 * inputCount;
        text.resize(offset + outputCount);
        char* output = text.data() + offset;
        // EINVAL is a character that continues in the next chunk.
        isValid = iconv(converter_.get(), &input, &inputCount, &output, &outputCount) != SIZE_MAX ||
                  (errno == EINVAL && hasMore);
        text.resize(text.size() - outputCount);
        pendingBytes_.erase(0, pendingBytes_.size() - inputCount);
    }
    if (const std::size_t nullOffset = text.find('\0', offset); nullOffset != text.npos) {
        text.resize(nullOffset);
        isValid = false;
    }
    if (!isValid)
        throw Error(std::format("\"{}\" is not {} text: line {} has an invalid byte.", sourceName_,
                                encoding_, lineNumber + std::ranges::count(text, '\n')),
                    "Specify its encoding, as in --encoding windows-1252, or save it as \"CSV "
                    "UTF-8\".");
    return hasMore;
}

} // namespace oscilab
