#include "core/io/csv.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/io/table/row_scanner.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr auto formulaPrefixes = "=+-@\t\r";

} // namespace

CsvTable parseCsv(std::string_view text, std::string_view sourceName)
{
    if (text.find('\0') != std::string_view::npos)
        throw Error(std::format("\"{}\" is not UTF-8 text.", sourceName),
                    "Save it as \"CSV UTF-8\".");
    if (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);

    CsvTable table{detectDelimiter(text.substr(0, 1 << 16))};
    RowScanner scanner{text, table.separator, sourceName};
    for (ScannedRow row; scanner.scanRow(row);)
        if (!row.cells.empty())
            table.rows.push_back({static_cast<int>(row.lineNumber), row.cells});
    return table;
}

std::optional<double> parseCellNumber(std::string cell)
{
    constexpr std::string_view typographicMinus = "\u2212";
    if (cell.starts_with(typographicMinus))
        cell.replace(0, typographicMinus.size(), "-");
    std::ranges::replace(cell, ',', '.');
    return parseNumber(cell);
}

std::string formatCsvLine(std::span<const std::string> cells)
{
    std::vector<std::string> escapedCells;
    for (const std::string& cell : cells) {
        std::string text = cell.find_first_of(formulaPrefixes) == 0 ? "'" : "";
        for (const char c : cell)
            text.append(c == '"' ? 2 : 1, c);
        escapedCells.push_back(
            text.find_first_of(",;\t\"\r\n") == std::string::npos ? text : '"' + text + '"');
    }
    return std::format("{}\n", joinText(escapedCells, ","));
}

std::string removeFormulaEscape(const std::string& cell)
{
    return cell.starts_with('\'') && cell.find_first_of(formulaPrefixes) == 1 ? cell.substr(1)
                                                                              : cell;
}

} // namespace oscilab
