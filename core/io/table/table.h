#pragma once

#include "core/base/job.h"
#include "core/io/files.h"
#include "core/settings/setting.h"

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The reader of every table that a user supplies: delimited text, .xlsx, .npy, .npz, .mat and HDF5.
// The format is detected by content.
//
//     TableReader reader(path, options);     // reads only the start of a text file
//     const Table table = reader.read({.columns = {{reader.getColumnIndex("CH1")}}});
namespace oscilab {

using TextRow = std::vector<std::string>;

/// How a file is opened.
struct TableOptions {
    std::string encoding; ///< an iconv name; empty for UTF-8, or UTF-16 with a byte-order mark
    std::string sheet;    ///< the worksheet, array, variable or HDF5 data set; empty if unambiguous
    /// The rows are samples, so a table of one or two rows and more columns is transposed.
    bool isSeries = false;
    /// Set for a table of text, such as a manifest, whose header cannot be told from its cells'
    /// types. The header is the first row that satisfies it, if any, and every column is Text.
    std::function<bool(const TextRow&)> isHeaderRow;
};

Setting makeEncodingSetting(std::string& encoding);

/// The settings `encoding` and `sheet`.
Settings describeSettings(TableOptions& options);

enum class ColumnType {
    Number,
    Date,     ///< a date, a time of day, or both
    Text,     ///< also an instrument's settings beside the data
    RowIndex, ///< row numbers or integer identifiers, such as a pandas index
    Empty,
};

std::string_view toString(ColumnType type);

struct TableColumn {
    std::size_t index = 0; ///< zero-based position in the file
    std::string header;    ///< "Input (mV)"; empty if the file has none
    std::string name;      ///< "Input"
    std::string unit;      ///< "mV"
    ColumnType type = ColumnType::Number;

    /// The header in quotation marks, or "column 3" if there is none.
    std::string getLabel() const;
};

struct ColumnRequest {
    std::size_t index = 0;
    bool isText = false; ///< fills ColumnData::texts instead of ColumnData::numbers
    std::string unit;    ///< replaces the file's unit in the report; values are never scaled
};

/// The treatment of an empty cell, NaN, n/a or an infinity in a column that is read as numbers.
/// Any other cell that is not a number is always an Error with its line and column.
enum class MissingValues {
    Reject,  ///< throws an Error with the line and column
    SkipRow, ///< leaves the row out, and reports it
    Keep,    ///< stores NaN or the infinity
};

struct TableRequest {
    std::vector<ColumnRequest> columns;
    MissingValues missingValues = MissingValues::Reject;
    std::size_t maxRowCount = std::size_t{1} << 28; ///< a longer table is an Error
    bool recordsLineNumbers = false;
};

struct SkippedRows {
    std::string reason; ///< completes "3 rows left out: ...", such as "missing value"
    std::size_t rowCount = 0;
    std::size_t firstLineNumber = 0; ///< 1-based
};

/// What an import took from a file.
struct ImportReport {
    std::string sourceName;
    std::vector<TableColumn> columns; ///< in the order of the request
    std::vector<TableColumn> unusedColumns;
    std::size_t rowCount = 0;
    std::vector<SkippedRows> skippedRows;
    double sampleRateHz = 0;        ///< set by the caller, for a time series
    std::vector<std::string> notes; ///< complete sentences, added by the caller
};

/// One paragraph with no final newline.
std::string formatImportReport(const ImportReport& report);
/// Keys: file, columns, unused_columns, rows, rows_left_out, notes, and sample_rate if it is set.
nlohmann::ordered_json toJson(const ImportReport& report);

struct ColumnData {
    /// An ISO 8601 date or a time of day is in seconds since 1970 or midnight.
    std::vector<double> numbers;
    std::vector<std::string> texts;
};

struct Table {
    std::vector<ColumnData> columns;      ///< in the order of the request
    std::vector<std::size_t> lineNumbers; ///< 1-based, one per row, if requested
    std::vector<TextRow> footerRows;      ///< comments within the data, and text below it
    ImportReport report;
};

class TableSource;

/// Finds the data block and its header on construction. Ambiguous input throws an Error that names
/// both readings.
class TableReader {
public:
    explicit TableReader(const Path& path, const TableOptions& options = {});
    /// Reads delimited `text`. `sourceName` is used in messages.
    TableReader(std::string_view text, std::string sourceName, const TableOptions& options);
    TableReader(TableReader&&) noexcept;
    TableReader& operator=(TableReader&&) noexcept;
    ~TableReader();

    const std::string& getSourceName() const { return sourceName_; }
    const std::vector<TableColumn>& getColumns() const;
    bool hasHeader() const;

    /// Rows above the header, settings beside the data, and a binary file's scalars as name, value.
    const std::vector<TextRow>& getMetadataRows() const;

    /// Up to `rowCount` rows from the start of the data, with one cell per column.
    std::vector<TextRow> getPreviewRows(std::size_t rowCount) const;

    /// `selector` is a 1-based column number, or a header with or without its unit, in any letter
    /// case. Throws an Error that lists the columns if none matches, or if several do.
    std::size_t getColumnIndex(std::string_view selector) const;

    /// Lists the columns for a message: 1 "time (s)", 2 "CH1".
    std::string formatColumnList() const;

    /// Streams the data, and stores only the requested columns. May be called repeatedly.
    Table read(const TableRequest& request, const Job& job = {}) const;

private:
    std::string sourceName_;
    std::unique_ptr<TableSource> source_;
};

} // namespace oscilab
