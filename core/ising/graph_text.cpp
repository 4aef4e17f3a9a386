#include "core/ising/graph_text.h"

#include "core/base/numbers.h"
#include "core/io/csv.h"
#include "core/io/table/text_decoder.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace oscilab::ising {
namespace {

constexpr std::uintmax_t maxFileBytes = 64 << 20;
constexpr std::string_view whitespace = " \t";

/// The file as UTF-8, with line feeds, and with each comment line empty.
std::string readWithoutComments(const Path& path, const std::string& encoding, bool& isMatrixMarket)
{
    const std::string bytes = readFile(path, maxFileBytes);
    std::string_view unread = bytes;
    TextDecoder decoder(
        [&unread](std::span<char> buffer) {
            const std::size_t count = unread.copy(buffer.data(), buffer.size());
            unread.remove_prefix(count);
            return count;
        },
        encoding, path.string());
    std::string decoded;
    decoder.appendChunk(decoded, bytes.size() + 1, 1);
    isMatrixMarket = decoded.starts_with("%%MatrixMarket");

    std::string text;
    for (const auto range : decoded | std::views::split(decoded.contains('\n') ? '\n' : '\r')) {
        std::string_view line(range);
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (const std::size_t first = line.find_first_not_of(whitespace);
            first != line.npos && line[first] != '#' && line[first] != '%')
            text += line;
        text += '\n';
    }
    return text;
}

/// "1 2 0,5" and a DIMACS comment have a comma, but are not rows of a table.
bool hasDelimiter(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::string_view firstField = line.substr(0, line.find_first_of(whitespace));
    return firstField != "c" && !parseNumber(firstField) && line.find_first_of(",;\t") != line.npos;
}

} // namespace

GraphText::GraphText(const Path& path, const std::string& encoding) : sourceName_(path.string())
{
    text_ = readWithoutComments(path, encoding, isMatrixMarket_);
    char separator = ' ';
    if (hasDelimiter(text_)) {
        separator = '\0'; // which decoded text cannot contain
        std::string unquoted;
        int lineNumber = 1;
        for (CsvRow& row : parseCsv(text_, sourceName_).rows) {
            unquoted.append(row.lineNumber - std::exchange(lineNumber, row.lineNumber), '\n');
            for (std::string& cell : row.cells) {
                std::ranges::replace(cell, '\n', ' ');
                unquoted += cell + separator;
            }
        }
        text_ = std::move(unquoted);
    } else {
        std::ranges::replace(text_, '\t', ' ');
    }

    std::vector<std::size_t> endIndices;
    for (int lineNumber = 1; const auto line : text_ | std::views::split('\n')) {
        const std::size_t firstIndex = fields_.size();
        for (const auto field : line | std::views::split(separator))
            if (!field.empty() || separator != ' ')
                fields_.emplace_back(field);
        while (fields_.size() > firstIndex && fields_.back().empty())
            fields_.pop_back();
        if (fields_.size() > firstIndex) {
            lines_.push_back({lineNumber});
            endIndices.push_back(fields_.size());
        }
        ++lineNumber;
    }
    for (std::size_t k = 0, firstIndex = 0; k < lines_.size(); firstIndex = endIndices[k++])
        lines_[k].fields = std::span(fields_).subspan(firstIndex, endIndices[k] - firstIndex);
    if (lines_.empty())
        throw Error(std::format("\"{}\" contains no graph.", sourceName_),
                    "Write one edge on each line, as two vertices and an optional weight.");
}

Error GraphText::makeLineError(const Line& line, const std::string& cause,
                               const std::string& remedy) const
{
    return {std::format("In \"{}\", line {} {}", sourceName_, line.number, cause), remedy};
}

} // namespace oscilab::ising
