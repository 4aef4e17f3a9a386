// Selects, reads and standardises the columns of a user's table.
#pragma once

#include "core/io/table/table.h"
#include "core/math/matrix.h"

namespace oscilab::data {

/// One row per time step, in the file's units.
using Samples = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct NamedColumns {
    std::vector<std::string> names; ///< headers, or 1-based numbers
    Samples values;
};

/// `list` has comma-separated names or numbers, and ranges such as 3-16.
std::vector<std::size_t> parseColumnList(const TableReader& reader, const std::string& list);

/// The numeric columns other than `excluded`, a time axis, and those that start with no value.
std::vector<std::size_t> findSignalColumns(const TableReader& reader,
                                           std::span<const std::size_t> excluded = {});

struct ColumnGroups {
    std::vector<NamedColumns> groups;
    ImportReport report;
};

/// Reads the file once. A missing value is an Error, since leaving its row out would distort time.
ColumnGroups readColumnGroups(const TableReader& reader,
                              const std::vector<std::vector<std::size_t>>& groups, const Job& job);

/// scaled = (value - mean) / deviation, for each column.
struct ColumnScaling {
    /// A constant column gets the deviation 1.
    static ColumnScaling fitToRows(const Eigen::Ref<const Samples>& rows);

    Matrix scaleRows(const Samples& rows) const;
    Samples unscaleRows(const Matrix& rows) const;

    Eigen::RowVectorXd means;
    Eigen::RowVectorXd deviations;
};

/// Writes `.csv` with a header, or `.npy`, according to the extension of `path`.
void writeColumns(const Path& path, const NamedColumns& columns);

} // namespace oscilab::data
