#include "core/io/table/row_scanner.h"

#include "core/io/table/table_source.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace oscilab {

std::string_view trimSpaces(std::string_view text)
{
    for (std::size_t previousSize = 0; std::exchange(previousSize, text.size()) != text.size();) {
        for (const std::string_view space : {" ", "\t", "\u00A0", "\u3000"}) {
            if (text.starts_with(space))
                text.remove_prefix(space.size());
            if (text.ends_with(space))
                text.remove_suffix(space.size());
        }
    }
    return text;
}

bool RowScanner::scanRow(ScannedRow& row)
{
    if (text.empty())
        return false;
    row.cells.clear();
    row.lineNumber = lineNumber;
    row.hasLineEnd = false;
    std::string cell;
    bool isQuoted = false;
    bool isBlank = true;
    const auto finishCell = [&] {
        if (row.cells.size() == maxTableColumnCount)
            throw Error(std::format("\"{}\", line {} exceeds the limit of {} columns.", sourceName,
                                    lineNumber, maxTableColumnCount),
                        "Save the table with one sample per row.");
        if (delimiter != ' ' || !isBlank)
            row.cells.emplace_back(trimSpaces(cell));
        cell.clear();
        isBlank = true;
    };

    std::size_t lineCount = 0;
    std::size_t offset = 0;
    for (; offset < text.size() && !row.hasLineEnd; ++offset) {
        const char c = text[offset];
        const char next = offset + 1 < text.size() ? text[offset + 1] : '\0';
        const bool endsLine = c == '\n' || (c == '\r' && next != '\n');
        lineCount += endsLine ? 1 : 0;
        if (isQuoted && c == '"' && next == '"') {
            cell += text[++offset];
        } else if (c == '"' && (isQuoted || isBlank)) {
            isQuoted = !isQuoted;
            isBlank = false;
        } else if (!isQuoted && (c == delimiter || (delimiter == ' ' && c == '\t'))) {
            finishCell();
        } else if (!isQuoted && endsLine) {
            row.hasLineEnd = true;
        } else if (c != '\r') {
            cell += c;
            isBlank = isBlank && (c == ' ' || c == '\t');
        }
    }
    if (isQuoted && !isFinal)
        return false;
    if (isQuoted)
        throw Error(
            std::format("\"{}\", line {}: unterminated quoted cell.", sourceName, lineNumber),
            "Add the closing quotation mark, or remove the opening one.");
    finishCell();
    row.untrimmedCellCount = row.cells.size();
    while (!row.cells.empty() && row.cells.back().empty())
        row.cells.pop_back();
    text.remove_prefix(offset);
    lineNumber += lineCount;
    return true;
}

std::string_view getCompleteLines(std::string_view text)
{
    if (text.ends_with('\r')) // a line feed may follow
        text.remove_suffix(1);
    return text.substr(0, text.find_last_of("\r\n") + 1);
}

// A comma may be a decimal mark, so another delimiter takes precedence if its lines have at least
// half the weight. A line's weight is its position, because metadata precedes the data.
char detectDelimiter(std::string_view text)
{
    constexpr std::string_view candidates = ",;\t|";
    std::array<std::size_t, candidates.size()> weights{};
    std::array<bool, candidates.size()> isSeen{};
    std::size_t lineWeight = 1;
    bool isQuoted = false;
    char previous = '\n';
    for (const char c : text) {
        if (c == '\n' || c == '\r') {
            lineWeight += std::ranges::contains(std::exchange(isSeen, {}), true) ? 1 : 0;
            isQuoted = false;
        }
        isQuoted ^= c == '"';
        // A tab after another delimiter is padding.
        const bool isPadding = c == '\t' && (previous == ',' || previous == ';');
        if (const std::size_t index = candidates.find(c); index != candidates.npos && !isQuoted &&
                                                          !isPadding &&
                                                          !std::exchange(isSeen[index], true))
            weights[index] += lineWeight;
        previous = c;
    }
    const auto alternative = std::max_element(weights.begin() + 1, weights.end());
    return *alternative > 0 && 2 * *alternative >= weights[0]
               ? candidates[alternative - weights.begin()]
               : ',';
}

} // namespace oscilab
