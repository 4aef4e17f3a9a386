#pragma once

#include "core/io/table/table.h"
#include "core/math/matrix.h"

namespace oscilab::mlp {

/// The conversion of one table column to the float32 values that ColumnScaling takes.
struct ColumnEncoding {
    std::string name; ///< empty if the table has no header
    std::string unit;
    /// A number is encoded as (value - origin) / scale, in float64. They are 0 and 1 unless float32
    /// cannot resolve the column's variation, as with Unix time.
    double origin = 0;
    double scale = 1;
    std::vector<std::string> classes; ///< of a text column, which is one-hot encoded

    Index getWidth() const { return std::max<Index>(1, std::ssize(classes)); }
    bool isIdentity() const { return classes.empty() && origin == 0 && scale == 1; }
};

/// The columns that a network was trained on.
struct TableSchema {
    std::vector<ColumnEncoding> inputs;
    std::vector<ColumnEncoding> targets;
};

Index getEncodedWidth(std::span<const ColumnEncoding> encodings);

/// `keepsNumbers` forces the identity for a numeric column. Throws an Error if a text column has
/// more than maxLayerWidth classes.
ColumnEncoding fitEncoding(const TableColumn& column, const ColumnData& data, bool keepsNumbers);

/// Throws an Error for a class that is not in its encoding, or a number beyond the range of
/// float32.
Matrix encodeColumns(const Table& table, std::span<const ColumnEncoding> encodings);

/// Writes `outputs` in table units to `path`, as .csv or .npy. A class is written by name, or by
/// index in .npy. `encodings` may be empty.
void writeDecodedOutputs(const Path& path, const Matrix& outputs,
                         std::span<const ColumnEncoding> encodings);

std::string serialiseSchema(const TableSchema& schema);
/// Throws a std::exception if `json` is invalid.
TableSchema parseSchema(const nlohmann::ordered_json& json);

} // namespace oscilab::mlp
