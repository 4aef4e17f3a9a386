#pragma once

#include "core/base/error.h"
#include "core/io/table/table.h"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What TableReader requires of a file format.
namespace oscilab {

constexpr std::size_t maxTableColumnCount = std::size_t{1} << 20;
constexpr std::size_t maxTableValueCount = std::size_t{1} << 28; ///< 2 GiB of float64
/// Of one array as float64, or of one XML part, in a format that can be compressed.
constexpr std::size_t maxDecompressedBytes = std::size_t{512} << 20;

/// Fills `buffer`, and returns the byte count, which is smaller only at the end of the stream.
using ByteStream = std::function<std::size_t(std::span<char> buffer)>;
/// Each call returns a new stream from the first byte.
using ByteStreamFactory = std::function<ByteStream()>;

ByteStreamFactory makeFileStreamFactory(const Path& path);
ByteStreamFactory makeMemoryStreamFactory(std::string bytes);

class TableSource {
public:
    virtual ~TableSource() = default;

    virtual std::vector<TextRow> getPreviewRows(std::size_t rowCount) const = 0;

    /// Appends the rows to `table`, which has one empty column per requested column.
    virtual void readRows(const TableRequest& request, Table& table, const Job& job) const = 0;

    std::vector<TableColumn> columns;
    std::vector<TextRow> metadataRows;
};

void recordSkippedRow(ImportReport& report, std::string_view reason, std::size_t lineNumber);

/// The most rows that `request` may store, given maxTableValueCount and the memory limit.
std::size_t computeMaxRowCount(const TableRequest& request);
Error makeRowLimitError(std::string_view sourceName, std::size_t maxRowCount);
Error makeSizeLimitError(std::string_view sourceName, std::size_t maxBytes);

/// Truncates `cell` at a character boundary, and encloses it in quotation marks.
std::string quoteCell(std::string_view cell);

} // namespace oscilab
