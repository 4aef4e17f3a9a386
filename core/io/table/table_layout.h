#pragma once

#include "core/io/table/row_scanner.h"
#include "core/io/table/table.h"

#include <cstddef>
#include <string_view>
#include <vector>

// Finds the data block, its header and its columns' types in the start of a delimited text.
namespace oscilab {

struct TableLayout {
    char delimiter = ',';
    std::vector<TableColumn> columns;
    /// Per column: a typical data row has a number or a date in it.
    std::vector<bool> isValueColumn;
    std::vector<TextRow> metadataRows;
    std::vector<TextRow> headerRows;  ///< names, and units if they have a row
    std::vector<ScannedRow> dataRows; ///< the part of the block that is in the sample; not empty
    bool isTextTable = false;         ///< see TableOptions::isHeaderRow

    bool isCommentRow(const ScannedRow& row) const;
    /// True if `row` would be a note or a total if no data followed it.
    bool isFooterRow(const ScannedRow& row) const;
};

/// `sample.delimiter` is 0 if it is to be detected.
TableLayout detectLayout(RowScanner sample, const TableOptions& options);

/// True for a name such as "index", "No." or "Unnamed: 0".
bool isIndexName(std::string_view name);

} // namespace oscilab
