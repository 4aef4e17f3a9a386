#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Splits delimited UTF-8 text into rows and cells.
namespace oscilab {

struct ScannedRow {
    std::size_t lineNumber = 1;
    std::vector<std::string> cells; ///< trimmed and unquoted, without trailing empty cells
    std::size_t untrimmedCellCount = 0;
    bool hasLineEnd = false;
};

/// Iterates over the rows of a text, with any line ending. The delimiter ' ' stands for any
/// sequence of spaces and tabs.
struct RowScanner {
    std::string_view text; ///< the remaining text; it ends at a line ending unless `isFinal`
    char delimiter = ',';
    std::string_view sourceName;
    std::size_t lineNumber = 1;
    bool isFinal = true; ///< false if more text follows

    /// Returns false, and consumes nothing, if no complete row remains.
    bool scanRow(ScannedRow& row);
};

/// The longest prefix of `text` that ends with a complete line ending.
std::string_view getCompleteLines(std::string_view text);

/// Returns a comma, a semicolon, a tab or a vertical bar.
char detectDelimiter(std::string_view text);

std::string_view trimSpaces(std::string_view text);

} // namespace oscilab
