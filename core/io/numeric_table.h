#pragma once

#include "core/io/files.h"
#include "core/io/table/table.h"
#include "core/math/matrix.h"

#include <string>
#include <vector>

namespace oscilab {

struct NumericTable {
    Matrix values;
    ImportReport report;
};

/// Reads every column of numbers, which must be finite in single precision. The report names the
/// columns of text, dates and indices that were left out.
NumericTable readNumericColumns(const TableReader& reader);

/// readNumericColumns() with the default options.
Matrix readNumericTable(const Path& path);

/// Formats `values` as CSV with the shortest round-trip representation. NaN becomes an empty cell.
std::string formatNumericTable(const Matrix& values, const std::vector<std::string>& headers = {});

/// Writes `.npy` or `.csv`, according to the extension of `path`.
void writeNumericTable(const Path& path, const Matrix& values);

} // namespace oscilab
