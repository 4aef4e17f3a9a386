#pragma once

#include "core/io/table/table_source.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

// Presents the named arrays of a binary file as one table.
namespace oscilab {

/// Receives consecutive blocks of values in storage order. Returns false to stop.
using ValueSink = std::function<bool(std::span<const double> values)>;

struct StoredArray {
    std::string name; ///< empty if the format has no names
    std::string unit;
    std::vector<std::size_t> shape;
    bool isColumnMajor = false;
    bool mayBeCompressed = false;
    std::string unsupportedReason; ///< completes "The array ...", such as "is complex"
    std::function<void(const ValueSink&)> readValues;
};

/// The columns are those of the arrays that `options.sheet` lists, or else of all arrays if they
/// have equal row counts and at most one is a matrix. Scalars become metadata.
std::unique_ptr<TableSource> openArraySource(std::vector<StoredArray> arrays,
                                             const std::string& sourceName,
                                             const TableOptions& options);

StoredArray openNpyArray(const ByteStreamFactory& openStream, const std::string& sourceName);
std::vector<StoredArray> listMatArrays(const Path& path);
std::vector<StoredArray> listHdf5Arrays(const Path& path);

} // namespace oscilab
