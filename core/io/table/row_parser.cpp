#include "core/io/table/row_parser.h"

#include "core/io/table/cell_parser.h"
#include "core/io/table/table_source.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

namespace oscilab {
namespace {

constexpr std::size_t maxFooterRowCount = 1000;

bool isLineEnd(char c)
{
    return c == '\n' || c == '\r';
}

} // namespace

RowParser::RowParser(const TableLayout& layout, const std::vector<char>& decimalMarks,
                     const TableRequest& request, Table& table)
    : layout_(layout),
      decimalMarks_(decimalMarks),
      request_(request),
      table_(table),
      maxRowCount_(computeMaxRowCount(request)),
      cellPlans_(layout.columns.size()),
      rowValues_(request.columns.size())
{
    for (std::size_t index = 0; index < cellPlans_.size(); ++index) {
        cellPlans_[index].rejectsText = index == 0 || layout.isValueColumn[index];
        if (layout.isValueColumn[index])
            minCellCount_ = index + 1;
    }
    bool isPlain = minCellCount_ > 0 && !request.recordsLineNumbers;
    for (std::size_t requestIndex = 0; requestIndex < request.columns.size(); ++requestIndex) {
        const ColumnRequest& column = request.columns[requestIndex];
        CellPlan& plan = cellPlans_[column.index];
        plan.decimalMark = decimalMarks[column.index] == ',' ? ',' : '.';
        const bool mayBeAmbiguous =
            decimalMarks[column.index] == 0 &&
            std::ranges::any_of(layout.dataRows, [&](const ScannedRow& row) {
                return column.index < row.cells.size() && row.cells[column.index].contains('.');
            });
        isPlain = isPlain && !column.isText && !plan.requestIndex && !mayBeAmbiguous &&
                  plan.decimalMark != layout.delimiter && column.index < minCellCount_;
        plan.requestIndex = requestIndex;
    }
    if (!isPlain)
        cellPlans_.clear();
}

void RowParser::parseRows(RowScanner& scanner)
{
    const std::size_t firstLineNumber = layout_.dataRows[0].lineNumber;
    // Every line in this part has a line ending, which bounds the scans of parsePlainRow().
    const char* const plainEnd = scanner.text.begin() + (scanner.text.find_last_of("\r\n") + 1);
    ScannedRow row;
    while (true) {
        if (!cellPlans_.empty() && pendingFooterRows_.empty() &&
            scanner.lineNumber >= firstLineNumber) {
            const char* cursor = scanner.text.begin();
            while (const char* next =
                       cursor < plainEnd ? parsePlainRow(cursor, plainEnd) : nullptr) {
                checkRowCount();
                for (std::size_t index = 0; index < rowValues_.size(); ++index)
                    table_.columns[index].numbers.push_back(rowValues_[index]);
                ++table_.report.rowCount;
                ++scanner.lineNumber;
                cursor = next;
            }
            scanner.text = {cursor, scanner.text.end()};
        }
        if (!scanner.scanRow(row))
            return;
        if (row.lineNumber >= firstLineNumber && !row.cells.empty())
            parseScannedRow(row);
    }
}

/// The fast path, for a complete row of unquoted, ungrouped, finite numbers. Fills rowValues_ and
/// returns the start of the next line, or returns null for any other row.
const char* RowParser::parsePlainRow(const char* cursor, const char* end)
{
    const char delimiter = layout_.delimiter;
    std::size_t cellCount = 0;
    for (const CellPlan& plan : cellPlans_) {
        while (*cursor == ' ')
            ++cursor;
        if (plan.requestIndex) {
            cursor += *cursor == '+' && cursor[1] != '-' ? 1 : 0;
            double& value = rowValues_[*plan.requestIndex];
            const auto result = fast_float::from_chars_advanced(
                cursor, end, value,
                fast_float::parse_options(fast_float::chars_format::general, plan.decimalMark));
            if (result.ec != std::errc() || !std::isfinite(value))
                return nullptr;
            cursor = result.ptr;
        } else {
            const auto first = static_cast<unsigned char>(*cursor);
            if (plan.rejectsText && *cursor != delimiter && (first < '+' || first > '9'))
                return nullptr;
            for (; *cursor != delimiter && !isLineEnd(*cursor); ++cursor)
                if (*cursor == '"' || (*cursor == '\t' && delimiter == ' '))
                    return nullptr;
        }
        ++cellCount;
        if (*cursor != delimiter)
            break;
        ++cursor;
    }
    while (*cursor == delimiter || *cursor == ' ')
        ++cursor;
    if (!isLineEnd(*cursor) || cellCount < minCellCount_)
        return nullptr;
    return cursor + (*cursor == '\r' && cursor + 1 < end && cursor[1] == '\n' ? 2 : 1);
}

void RowParser::parseScannedRow(const ScannedRow& row)
{
    if (std::ranges::contains(layout_.headerRows, row.cells)) {
        recordSkippedRow(table_.report, "repeated header", row.lineNumber);
    } else if (layout_.isCommentRow(row)) {
        recordSkippedRow(table_.report, "comment", row.lineNumber);
        if (table_.footerRows.size() < maxFooterRowCount)
            table_.footerRows.push_back(row.cells);
    } else if (layout_.isFooterRow(row) && pendingFooterRows_.size() < maxFooterRowCount) {
        pendingFooterRows_.push_back(row);
    } else {
        // Data follows these rows, so they are not a footer.
        for (const ScannedRow& pendingRow : std::exchange(pendingFooterRows_, {})) {
            const std::size_t index =
                std::ranges::find_if_not(pendingRow.cells, &std::string::empty) -
                pendingRow.cells.begin();
            if (index < layout_.columns.size() && layout_.isValueColumn[index])
                throwInvalidCell(pendingRow, index);
            parseDataRow(pendingRow);
        }
        parseDataRow(row);
    }
}

void RowParser::parseDataRow(const ScannedRow& row)
{
    const std::size_t columnCount = layout_.columns.size();
    const std::string& lastCell = row.cells.back();
    const bool endsWithinNumber = lastCell.find_first_not_of("0123456789+-.,eE") == lastCell.npos &&
                                  row.cells.size() <= minCellCount_ &&
                                  std::string_view("+-eE").contains(lastCell.back());
    if (!row.hasLineEnd && table_.report.rowCount > 0 &&
        (row.untrimmedCellCount < minCellCount_ || endsWithinNumber)) {
        recordSkippedRow(table_.report, "incomplete last line", row.lineNumber);
        return;
    }
    // A remark may follow the last column, but a number there is a misaligned row.
    if (row.cells.size() > columnCount &&
        (layout_.isTextTable || classifyCell(row.cells[columnCount]) == CellKind::Number))
        throw Error(std::format("\"{}\", line {} has {} values, expected {}: see column {}.",
                                table_.report.sourceName, row.lineNumber, row.cells.size(),
                                columnCount, columnCount + 1),
                    "Remove the extra values; with decimal commas, use semicolons as delimiters.");

    bool isComplete = true;
    for (std::size_t requestIndex = 0; requestIndex < rowValues_.size(); ++requestIndex) {
        const ColumnRequest& column = request_.columns[requestIndex];
        if (column.isText)
            continue;
        const std::optional<double> value = parseCell(row, column.index);
        if (!value || (!std::isfinite(*value) && request_.missingValues == MissingValues::Reject))
            throwInvalidCell(row, column.index);
        isComplete = isComplete && std::isfinite(*value);
        rowValues_[requestIndex] = *value;
    }
    if (!isComplete && request_.missingValues == MissingValues::SkipRow) {
        recordSkippedRow(table_.report, "missing value", row.lineNumber);
        return;
    }
    checkRowCount();
    for (std::size_t requestIndex = 0; requestIndex < rowValues_.size(); ++requestIndex) {
        const ColumnRequest& column = request_.columns[requestIndex];
        ColumnData& data = table_.columns[requestIndex];
        if (column.isText)
            data.texts.push_back(column.index < row.cells.size() ? row.cells[column.index] : "");
        else
            data.numbers.push_back(rowValues_[requestIndex]);
    }
    if (request_.recordsLineNumbers)
        table_.lineNumbers.push_back(row.lineNumber);
    ++table_.report.rowCount;
}

std::optional<double> RowParser::parseCell(const ScannedRow& row, std::size_t index) const
{
    const std::string_view cell = index < row.cells.size() ? row.cells[index] : std::string_view();
    std::optional<double> value;
    if (layout_.columns[index].type == ColumnType::Date) {
        value = parseTimestamp(cell);
    } else if (decimalMarks_[index] != 0) {
        value = parseDecimal(cell, decimalMarks_[index]);
    } else {
        const auto withPoint = parseDecimal(cell, '.');
        const auto withComma = parseDecimal(cell, ',');
        // The fast path reads a point as a decimal mark where the sample has no mark at all.
        const bool isAfterSample = row.lineNumber > layout_.dataRows.back().lineNumber;
        if (withPoint && withComma && *withPoint != *withComma &&
            (!isAfterSample || cell.contains(',')))
            throw Error(
                std::format("\"{}\", line {}, column {}: {} is ambiguous: a thousands separator "
                            "gives {}, and a decimal mark {}.",
                            table_.report.sourceName, row.lineNumber, index + 1, quoteCell(cell),
                            cell.contains(',') ? *withPoint : *withComma,
                            cell.contains(',') ? *withComma : *withPoint),
                "Save the file without thousands separators, and with decimal points.");
        value = withPoint ? withPoint : withComma;
    }
    return value ? value : parseNonFinite(cell);
}

void RowParser::checkRowCount() const
{
    if (table_.report.rowCount == maxRowCount_)
        throw makeRowLimitError(table_.report.sourceName, maxRowCount_);
}

void RowParser::throwInvalidCell(const ScannedRow& row, std::size_t index) const
{
    const std::string location =
        std::format("\"{}\", line {}", table_.report.sourceName, row.lineNumber);
    if (index >= row.untrimmedCellCount)
        throw Error(std::format("{} has {} values, expected {}: see column {}.", location,
                                row.untrimmedCellCount, layout_.columns.size(), index + 1),
                    "Add the missing values, or remove the row.");
    const std::string cell = index < row.cells.size() ? row.cells[index] : "";
    if (layout_.columns[index].type == ColumnType::Date)
        throw Error(std::format("{}, column {}: {} is not an ISO 8601 date or time.", location,
                                index + 1, quoteCell(cell)),
                    "Write it as 2024-12-31 23:59:59, or select another column.");
    throw Error(std::format("{}, column {}: {} is not a valid finite number.", location, index + 1,
                            quoteCell(cell)),
                "Correct the cell, or prefix the line with # if it is not data. Units belong in "
                "the header.");
}

void RowParser::reserveRows(std::size_t rowCount)
{
    for (std::size_t index = 0; index < request_.columns.size(); ++index)
        if (!request_.columns[index].isText)
            table_.columns[index].numbers.reserve(std::min(rowCount, maxRowCount_));
}

void RowParser::finishTable()
{
    for (ScannedRow& row : pendingFooterRows_) {
        recordSkippedRow(table_.report, "text below the data", row.lineNumber);
        table_.footerRows.push_back(std::move(row.cells));
    }
}

} // namespace oscilab
