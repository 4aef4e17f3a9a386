#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oscilab {

struct CsvRow {
    int lineNumber = 0; ///< 1-based, for error messages
    std::vector<std::string> cells;
};

struct CsvTable {
    char separator = ',';
    std::vector<CsvRow> rows;
};

/// Parses UTF-8 `text` with comma, semicolon or tab separators, quoted cells and any line ending.
/// Cells are trimmed; empty rows and trailing empty cells are removed. `sourceName` is used in
/// error messages. For Oscilab's own formats; a user's table needs TableReader.
CsvTable parseCsv(std::string_view text, std::string_view sourceName);

/// Parses `cell` as a number with a decimal point or a decimal comma.
std::optional<double> parseCellNumber(std::string cell);

/// Formats `cells` as one CSV line, quoted where necessary. A cell that a spreadsheet would
/// evaluate as a formula is escaped with a leading apostrophe.
std::string formatCsvLine(std::span<const std::string> cells);

/// Removes the apostrophe that formatCsvLine() adds.
std::string removeFormulaEscape(const std::string& cell);

} // namespace oscilab
