#include "core/io/table/decimal_marks.h"

#include "core/io/table/cell_parser.h"

#include <algorithm>
#include <cmath>

namespace oscilab {
namespace {

/// Counts of cells that show how one mark is used.
struct MarkEvidence {
    std::size_t decimalCount = 0;   ///< 0,5 or 1.234,5 for the comma
    std::size_t groupingCount = 0;  ///< 1,234,567 or 1,234.5
    std::size_t ambiguousCount = 0; ///< 1,234
};

struct ColumnEvidence {
    MarkEvidence point;
    MarkEvidence comma;
    bool hasUnmarkedHundreds = false; ///< 750 beside 1,250 suggests a thousands separator

    void addCell(std::string_view cell)
    {
        const auto withPoint = parseDecimal(cell, '.');
        const auto withComma = parseDecimal(cell, ',');
        if (withPoint && withComma && *withPoint != *withComma) {
            ++(cell.contains('.') ? point : comma).ambiguousCount;
        } else if (withPoint && withComma) {
            hasUnmarkedHundreds |= std::abs(*withPoint) >= 100;
        } else if (withPoint || withComma) {
            ++(withPoint ? point : comma).decimalCount;
            (withPoint ? comma : point).groupingCount += cell.contains(withPoint ? ',' : '.');
        }
    }
};

char chooseDecimalMark(const ColumnEvidence& column, const ColumnEvidence& table, char delimiter)
{
    if (column.point.decimalCount + column.comma.decimalCount > 0)
        return column.point.decimalCount >= column.comma.decimalCount ? '.' : ',';
    if ((column.point.ambiguousCount > 0) == (column.comma.ambiguousCount > 0)) {
        const bool hasComma = table.comma.decimalCount > 0;
        if (column.point.ambiguousCount > 0 || hasComma == (table.point.decimalCount > 0))
            return 0;
        return hasComma ? ',' : '.';
    }
    const bool isPoint = column.point.ambiguousCount > 0;
    const MarkEvidence& used = isPoint ? table.point : table.comma;
    const MarkEvidence& other = isPoint ? table.comma : table.point;
    if (used.decimalCount > 0 && other.decimalCount == 0)
        return isPoint ? '.' : ',';
    if (used.groupingCount > 0 && used.decimalCount == 0)
        return isPoint ? ',' : '.';
    if (isPoint && delimiter == ',' && other.decimalCount == 0)
        return '.';
    if (other.decimalCount + other.ambiguousCount > 0 || delimiter == ',' ||
        column.hasUnmarkedHundreds)
        return 0;
    return isPoint ? '.' : ',';
}

} // namespace

std::vector<char> detectDecimalMarks(const TableLayout& layout)
{
    std::vector<ColumnEvidence> columns(layout.columns.size());
    for (const ScannedRow& row : layout.dataRows)
        for (std::size_t index = 0; index < std::min(row.cells.size(), columns.size()); ++index)
            if (layout.columns[index].type != ColumnType::Text)
                columns[index].addCell(row.cells[index]);
    ColumnEvidence table;
    for (const ColumnEvidence& column : columns) {
        for (const auto mark : {&ColumnEvidence::point, &ColumnEvidence::comma}) {
            (table.*mark).decimalCount += (column.*mark).decimalCount;
            (table.*mark).groupingCount += (column.*mark).groupingCount;
            (table.*mark).ambiguousCount += (column.*mark).ambiguousCount;
        }
    }
    std::vector<char> marks(columns.size());
    std::ranges::transform(columns, marks.begin(), [&](const ColumnEvidence& column) {
        return chooseDecimalMark(column, table, layout.delimiter);
    });
    return marks;
}

} // namespace oscilab
