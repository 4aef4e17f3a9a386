#include "core/io/table/array_source.h"

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/io/table/row_scanner.h"
#include "core/io/table/units.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace oscilab {
namespace {

constexpr std::size_t maxScalarCount = 256;

/// In floating point, because a corrupt shape may overflow an integer.
double countValues(const StoredArray& array)
{
    return std::ranges::contains(array.shape, 0U)
               ? 0
               : std::ranges::fold_left(array.shape, 1.0, std::multiplies());
}

std::string formatArrayList(std::span<const StoredArray> arrays)
{
    return joinText(arrays | std::views::take(20) | std::views::transform([](const auto& array) {
                        return std::format("{} ({})", quoteCell(array.name),
                                           joinText(array.shape, " x "));
                    }),
                    ", ");
}

std::string_view getBaseName(std::string_view name)
{
    return name.substr(name.find_last_of("/.") + 1);
}

class ArraySource : public TableSource {
public:
    ArraySource(std::vector<StoredArray> arrays, std::string sourceName,
                const TableOptions& options)
        : sourceName_(std::move(sourceName))
    {
        for (StoredArray& array : arrays) {
            if (array.unsupportedReason.empty() && array.shape.size() > 2)
                array.unsupportedReason = std::format("has {} dimensions", array.shape.size());
            if (array.unsupportedReason.empty() && countValues(array) == 0)
                array.unsupportedReason = "contains no values";
        }
        selectArrays(arrays, options.sheet);
        for (StoredArray& array : arrays_) {
            checkArray(array);
            array.shape.resize(2, 1);
            // MATLAB has no one-dimensional arrays, so a vector is often one row.
            const std::size_t maxRowCount = options.isSeries ? 2 : arrays_.size() > 1 ? 1 : 0;
            if (array.shape[0] <= maxRowCount && array.shape[1] > array.shape[0]) {
                std::swap(array.shape[0], array.shape[1]);
                array.isColumnMajor = !array.isColumnMajor;
            }
        }
        const auto isMatrix = [](const StoredArray& array) { return array.shape[1] > 1; };
        const auto hasOtherRowCount = [&](const StoredArray& array) {
            return array.shape[0] != arrays_[0].shape[0];
        };
        if (std::ranges::any_of(arrays_, hasOtherRowCount) ||
            (options.sheet.empty() && std::ranges::count_if(arrays_, isMatrix) > 1))
            throw Error(
                std::format("\"{}\" has several tables: {}.", sourceName_,
                            formatArrayList(arrays_)),
                "Select one with --sheet NAME, or several of equal length with --sheet A,B.");
        for (const StoredArray& array : arrays_)
            addColumns(array);
    }

    std::vector<TextRow> getPreviewRows(std::size_t rowCount) const override
    {
        rowCount = std::min(rowCount, arrays_[0].shape[0]);
        std::vector<ColumnRequest> requests;
        requests.reserve(columns.size());
        for (const TableColumn& column : columns)
            requests.push_back({column.index});
        std::vector<ColumnData> data(columns.size());
        readColumns(requests, rowCount, data, {});
        std::vector<TextRow> rows(rowCount);
        for (const ColumnData& column : data)
            for (std::size_t row = 0; row < rowCount; ++row)
                rows[row].push_back(formatNumber(column.numbers[row]));
        return rows;
    }

    void readRows(const TableRequest& request, Table& table, const Job& job) const override
    {
        const std::size_t rowCount = arrays_[0].shape[0];
        if (const std::size_t maxRowCount = computeMaxRowCount(request); rowCount > maxRowCount)
            throw makeRowLimitError(sourceName_, maxRowCount);
        readColumns(request.columns, rowCount, table.columns, job);
        table.report.notes = notes_;

        std::size_t& keptRowCount = table.report.rowCount;
        for (std::size_t row = 0; row < rowCount; ++row) {
            if (request.missingValues != MissingValues::Keep && !checkRow(request, table, row)) {
                recordSkippedRow(table.report, "missing value", row + 1);
                continue;
            }
            for (ColumnData& column : table.columns)
                column.numbers[keptRowCount] = column.numbers[row];
            if (request.recordsLineNumbers)
                table.lineNumbers.push_back(row + 1);
            ++keptRowCount;
        }
        for (auto&& [column, data] : std::views::zip(request.columns, table.columns)) {
            data.numbers.resize(keptRowCount);
            if (column.isText)
                for (const double value : std::exchange(data.numbers, {}))
                    data.texts.push_back(formatNumber(value));
        }
    }

private:
    void selectArrays(const std::vector<StoredArray>& arrays, std::string_view names)
    {
        for (const auto range : std::views::split(names, ',')) {
            std::string_view name = trimSpaces(std::string_view(range));
            name.remove_prefix(name.starts_with('/') ? 1 : 0);
            const auto array = std::ranges::find(arrays, name, &StoredArray::name);
            if (array == arrays.end())
                throw Error(std::format("\"{}\" has no array {}.", sourceName_, quoteCell(name)),
                            std::format("Select from {}.", formatArrayList(arrays)));
            arrays_.push_back(*array);
        }
        for (const StoredArray& array : arrays) {
            if (arrays.size() > 1 && !array.unsupportedReason.empty()) {
                if (names.empty())
                    notes_.push_back(std::format("The array {} {}, and was not read.",
                                                 quoteCell(array.name), array.unsupportedReason));
            } else if (arrays.size() > 1 && countValues(array) == 1) {
                if (metadataRows.size() < maxScalarCount)
                    addScalar(array);
            } else if (names.empty()) {
                arrays_.push_back(array);
            }
        }
        if (arrays_.empty())
            throw Error(std::format("\"{}\" contains no table of real numbers.", sourceName_),
                        notes_.empty() ? "Save a vector or a matrix in it." : notes_[0]);
    }

    void addScalar(const StoredArray& array)
    {
        array.readValues([&](std::span<const double> values) {
            metadataRows.push_back(
                {std::string(getBaseName(array.name)), formatNumber(values[0]), array.unit});
            return false;
        });
    }

    void checkArray(const StoredArray& array) const
    {
        if (!array.unsupportedReason.empty())
            throw Error(std::format("\"{}\"{} {}.", sourceName_,
                                    array.name.empty() ? "" : ": " + quoteCell(array.name),
                                    array.unsupportedReason),
                        "Save a one- or two-dimensional array of real numbers.");
        if (array.mayBeCompressed && countValues(array) * sizeof(double) > maxDecompressedBytes)
            throw makeSizeLimitError(sourceName_, maxDecompressedBytes);
    }

    void addColumns(const StoredArray& array)
    {
        const std::size_t columnCount = array.shape[1];
        if (columnCount > maxTableColumnCount - columns.size())
            throw Error(std::format("\"{}\" exceeds the limit of {} columns.", sourceName_,
                                    maxTableColumnCount),
                        "Save the table with one sample per row.");
        // A single matrix has no column names, whatever its variable is called.
        const bool isNamed = !array.name.empty() && (columnCount == 1 || arrays_.size() > 1);
        for (std::size_t index = 0; index < columnCount; ++index) {
            TableColumn& column = columns.emplace_back(parseColumnHeader(
                columns.size(), columnCount == 1 ? getBaseName(array.name) : "", array.unit));
            if (isNamed)
                column.header = array.name;
            if (isNamed && columnCount > 1)
                column.name = column.header += std::format(":{}", index + 1);
            if (columnCount == 1 && (toLowerCase(column.name) == "index" || column.name == "axis1"))
                column.type = ColumnType::RowIndex; // as pandas names it
        }
    }

    /// Reads the first `rowCount` rows, in one pass over each array that has a requested column.
    void readColumns(std::span<const ColumnRequest> requests, std::size_t rowCount,
                     std::span<ColumnData> data, const Job& job) const
    {
        std::size_t firstColumn = 0;
        for (const StoredArray& array : arrays_) {
            const std::size_t columnCount = array.shape[1];
            std::vector<std::vector<std::vector<double>*>> outputs(columnCount);
            std::size_t remainingCount = 0;
            for (auto&& [request, column] : std::views::zip(requests, data)) {
                if (request.index >= firstColumn && request.index - firstColumn < columnCount) {
                    column.numbers.reserve(rowCount + 1); // a caller may append a total
                    outputs[request.index - firstColumn].push_back(&column.numbers);
                    remainingCount += rowCount;
                }
            }
            firstColumn += columnCount;
            if (remainingCount == 0)
                continue;
            std::size_t row = 0;
            std::size_t column = 0;
            std::size_t& inner = array.isColumnMajor ? row : column;
            std::size_t& outer = array.isColumnMajor ? column : row;
            const std::size_t innerCount = array.shape[array.isColumnMajor ? 0 : 1];
            array.readValues([&](std::span<const double> values) {
                job.throwIfCancelled();
                for (const double value : values) {
                    if (row < rowCount && column < columnCount) {
                        for (std::vector<double>* output : outputs[column])
                            output->push_back(value);
                        remainingCount -= outputs[column].size();
                    }
                    if (++inner == innerCount) {
                        inner = 0;
                        ++outer;
                    }
                }
                return remainingCount > 0;
            });
            if (remainingCount > 0)
                throw Error(std::format("\"{}\" is truncated.", sourceName_),
                            "Save or copy it again.");
        }
    }

    /// Returns false, or throws for MissingValues::Reject, if `row` has a non-finite number.
    bool checkRow(const TableRequest& request, const Table& table, std::size_t row) const
    {
        for (const auto& [column, data] : std::views::zip(request.columns, table.columns)) {
            if (column.isText || std::isfinite(data.numbers[row]))
                continue;
            if (request.missingValues == MissingValues::SkipRow)
                return false;
            throw Error(std::format("\"{}\", row {}, column {}: {} is not a finite number.",
                                    sourceName_, row + 1, column.index + 1, data.numbers[row]),
                        "Replace NaN and infinity, or remove the row.");
        }
        return true;
    }

    std::string sourceName_;
    std::vector<StoredArray> arrays_; ///< the selected ones, each with two dimensions
    std::vector<std::string> notes_;
};

} // namespace

std::unique_ptr<TableSource> openArraySource(std::vector<StoredArray> arrays,
                                             const std::string& sourceName,
                                             const TableOptions& options)
{
    return std::make_unique<ArraySource>(std::move(arrays), sourceName, options);
}

} // namespace oscilab
