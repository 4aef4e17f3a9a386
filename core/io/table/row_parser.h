#pragma once

#include "core/io/table/table_layout.h"

#include <cstddef>
#include <optional>
#include <vector>

namespace oscilab {

/// Converts the rows of a delimited text into the requested columns of a Table.
class RowParser {
public:
    /// The arguments must outlive the parser.
    RowParser(const TableLayout& layout, const std::vector<char>& decimalMarks,
              const TableRequest& request, Table& table);

    /// Consumes the complete rows of `scanner`.
    void parseRows(RowScanner& scanner);
    void reserveRows(std::size_t rowCount);
    /// Call after the last row.
    void finishTable();

private:
    /// What parsePlainRow() does with a cell.
    struct CellPlan {
        std::optional<std::size_t> requestIndex;
        char decimalMark = '.';
        bool rejectsText = false; ///< text here may start a footer
    };

    const char* parsePlainRow(const char* cursor, const char* end);
    void parseScannedRow(const ScannedRow& row);
    void parseDataRow(const ScannedRow& row);
    std::optional<double> parseCell(const ScannedRow& row, std::size_t index) const;
    void checkRowCount() const;
    [[noreturn]] void throwInvalidCell(const ScannedRow& row, std::size_t index) const;

    const TableLayout& layout_;
    const std::vector<char>& decimalMarks_;
    const TableRequest& request_;
    Table& table_;
    std::size_t maxRowCount_;
    std::size_t minCellCount_ = 0;    ///< of a complete row
    std::vector<CellPlan> cellPlans_; ///< empty if parsePlainRow() does not apply
    std::vector<double> rowValues_;   ///< one per requested column
    std::vector<ScannedRow> pendingFooterRows_;
};

} // namespace oscilab
