#include "core/base/text.h"
#include "core/io/table/array_source.h"
#include "core/io/table/element_types.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

constexpr std::size_t maxNpyHeaderBytes = 1 << 20;

/// Consumes the magic number and the header of `stream`, and returns the header: a Python
/// dictionary.
std::string readNpyHeader(const ByteStream& stream, const std::string& sourceName)
{
    const auto readBytes = [&](std::size_t byteCount) {
        std::string bytes(std::min(byteCount, maxNpyHeaderBytes), '\0');
        if (stream(bytes) != byteCount)
            throw Error(std::format("\"{}\" is truncated.", sourceName), "Save or copy it again.");
        return bytes;
    };
    const std::string prefix = readBytes(8);
    if (!prefix.starts_with("\x93NUMPY"))
        throw Error(std::format("\"{}\" is not a NumPy array file.", sourceName),
                    "Save the array with numpy.save.");
    const std::string lengthBytes = readBytes(prefix[6] == 1 ? 2 : 4);
    std::uint32_t length = 0;
    std::memcpy(&length, lengthBytes.data(), lengthBytes.size());
    return readBytes(length);
}

/// Returns the text after `'key':` in `header`, up to one of `terminators`.
std::string_view findHeaderValue(std::string_view header, std::string_view key,
                                 std::string_view terminators)
{
    const auto colon = header.find(':', header.find(key));
    const auto start = header.find_first_not_of(": '\"(", colon);
    if (start == std::string_view::npos)
        return {};
    header.remove_prefix(start);
    return header.substr(0, header.find_first_of(terminators));
}

std::vector<std::size_t> parseShape(std::string_view shape)
{
    std::vector<std::size_t> dimensions;
    for (const char* cursor = shape.begin(); cursor != shape.end();) {
        std::size_t size = SIZE_MAX; // unchanged on overflow
        const char* end = std::from_chars(cursor, shape.end(), size).ptr;
        if (end != cursor)
            dimensions.push_back(size);
        cursor = std::max(end, cursor + 1);
    }
    return dimensions;
}

} // namespace

StoredArray openNpyArray(const ByteStreamFactory& openStream, const std::string& sourceName)
{
    const std::string header = readNpyHeader(openStream(), sourceName);
    StoredArray array{.shape = parseShape(findHeaderValue(header, "shape", ")")),
                      .isColumnMajor = findHeaderValue(header, "fortran_order", ",}") == "True"};
    const std::string_view type = findHeaderValue(header, "descr", "'\"");
    const ElementConverter convert = type.empty() ? nullptr : findElementConverter(type.substr(1));
    if (!convert) {
        array.unsupportedReason =
            type.starts_with('[')
                ? "has a structured dtype"
                : std::format("has the unsupported dtype \"{}\"", toPrintableText(type));
        return array;
    }
    array.readValues = [=, elementBytes = static_cast<std::size_t>(type[2] - '0'),
                        isBigEndian = type[0] == '>'](const ValueSink& sink) {
        constexpr std::size_t blockValueCount = 1 << 13;
        const ByteStream stream = openStream();
        readNpyHeader(stream, sourceName);
        std::vector<char> bytes(blockValueCount * elementBytes);
        std::vector<double> values;
        do {
            values.resize(stream(bytes) / elementBytes);
            if (isBigEndian)
                for (const auto element :
                     std::views::chunk(bytes, static_cast<std::ptrdiff_t>(elementBytes)))
                    std::ranges::reverse(element);
            convert(bytes.data(), values);
        } while (!values.empty() && sink(values));
    };
    return array;
}

} // namespace oscilab
