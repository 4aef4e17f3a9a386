#pragma once

#include "core/mlp/table_schema.h"

// Assigns the columns of a table to a network's inputs and targets.
namespace oscilab::mlp {

using ColumnRequests = std::vector<ColumnRequest>;

/// The numeric columns of `reader`, and those of text that repeats, which are classes. Dates,
/// identifiers and free text are excluded, and so are indices unless `includesIndices`.
ColumnRequests listUsableColumns(const TableReader& reader, bool includesIndices);

/// `selectors` is a comma-separated list of names, 1-based numbers and ranges such as 2-5.
ColumnRequests selectColumns(const TableReader& reader, const std::string& selectors);

/// Finds the columns of `encodings` by name; nullopt if the encodings or the table have no distinct
/// names. Throws an Error if a name is missing or has another unit.
std::optional<ColumnRequests> matchColumnsByName(const TableReader& reader,
                                                 std::span<const ColumnEncoding> encodings);

} // namespace oscilab::mlp
