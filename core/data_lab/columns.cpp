#include "core/data_lab/columns.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/io/csv.h"
#include "core/io/numeric_table.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

namespace oscilab::data {
namespace {

constexpr std::size_t inspectedRowCount = 50;

std::vector<double> parsePreviewColumn(const std::vector<TextRow>& rows, std::size_t column)
{
    std::vector<double> values;
    for (const TextRow& row : rows)
        if (const std::optional<double> value = parseCellNumber(row[column]))
            values.push_back(*value);
    return values;
}

/// By its name or, as the first of several columns with no header, by its equal steps.
bool isTimeAxis(const TableReader& reader, const TableColumn& column,
                const std::vector<double>& values)
{
    constexpr std::array timeNames{"t",      "time",  "timestamp", "seconds", "step",
                                   "sample", "index", "frame",     "year",    "month",
                                   "day",    "date",  "zeit",      "temps"};
    if (reader.getColumns().size() == 1 || values.size() < 3 || !std::ranges::is_sorted(values))
        return false;
    if (std::ranges::contains(timeNames, toLowerCase(column.name)) || column.unit == "s")
        return true;
    const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    return column.index == 0 && step > 0 &&
           std::ranges::all_of(values | std::views::pairwise, [step](const auto& pair) {
               return std::abs(std::get<1>(pair) - std::get<0>(pair) - step) < 1e-3 * step;
           });
}

} // namespace

std::vector<std::size_t> parseColumnList(const TableReader& reader, const std::string& list)
{
    const auto isHeader = [&](std::string_view text) {
        return std::ranges::contains(reader.getColumns(), text, &TableColumn::header);
    };
    if (!list.empty() && isHeader(list)) // which may contain a comma
        return {reader.getColumnIndex(list)};
    const auto columnCount = static_cast<int>(reader.getColumns().size());
    std::vector<std::size_t> indices;
    for (const auto range : list | std::views::split(',')) {
        const std::string_view item(range);
        const std::size_t dash = item.find('-');
        const auto first = parseInteger(item.substr(0, dash), 1, columnCount);
        const auto last = parseInteger(item.substr(dash + 1), first.value_or(1), columnCount);
        if (dash != item.npos && first && last && !isHeader(item))
            indices.append_range(std::views::iota(*first - 1, *last));
        else
            indices.push_back(reader.getColumnIndex(item));
    }
    return indices;
}

std::vector<std::size_t> findSignalColumns(const TableReader& reader,
                                           std::span<const std::size_t> excluded)
{
    const std::vector<TextRow> rows = reader.getPreviewRows(inspectedRowCount);
    std::vector<std::size_t> indices;
    for (const TableColumn& column : reader.getColumns()) {
        const std::vector<double> values = parsePreviewColumn(rows, column.index);
        if (column.type == ColumnType::Number && !std::ranges::contains(excluded, column.index) &&
            !values.empty() && !isTimeAxis(reader, column, values))
            indices.push_back(column.index);
    }
    if (indices.empty())
        throw Error(
            std::format("\"{}\" has no {}column of measurements.", reader.getSourceName(),
                        excluded.empty() ? "" : "other "),
            std::format("Select columns by name or number: {}.", reader.formatColumnList()));
    return indices;
}

ColumnGroups readColumnGroups(const TableReader& reader,
                              const std::vector<std::vector<std::size_t>>& groups, const Job& job)
{
    TableRequest request;
    for (const std::size_t index : groups | std::views::join)
        if (!std::ranges::contains(request.columns, index, &ColumnRequest::index))
            request.columns.push_back({index});
    const Table table = reader.read(request, job);
    const Index rowCount = std::ssize(table.columns[0].numbers);
    ColumnGroups result{.report = table.report};
    for (const std::vector<std::size_t>& group : groups) {
        NamedColumns& columns = result.groups.emplace_back();
        columns.values.resize(rowCount, std::ssize(group));
        for (const std::size_t index : group) {
            const auto position = std::ranges::find(request.columns, index, &ColumnRequest::index) -
                                  request.columns.begin();
            columns.values.col(std::ssize(columns.names)) =
                Eigen::Map<const Eigen::VectorXd>(table.columns[position].numbers.data(), rowCount);
            const std::string& header = reader.getColumns()[index].header;
            columns.names.push_back(header.empty() ? std::to_string(index + 1) : header);
        }
    }
    return result;
}

ColumnScaling ColumnScaling::fitToRows(const Eigen::Ref<const Samples>& rows)
{
    ColumnScaling scaling{rows.colwise().mean()};
    scaling.deviations = (rows.rowwise() - scaling.means).array().square().colwise().mean().sqrt();
    if (!scaling.deviations.allFinite())
        throw Error("The values are too large to standardise.", "Scale them to below 1e150.");
    scaling.deviations = (scaling.deviations.array() > 1e-14 * scaling.means.array().abs())
                             .select(scaling.deviations, 1);
    return scaling;
}

Matrix ColumnScaling::scaleRows(const Samples& rows) const
{
    return ((rows.rowwise() - means).array().rowwise() / deviations.array()).cast<float>();
}

Samples ColumnScaling::unscaleRows(const Matrix& rows) const
{
    return (rows.cast<double>().array().rowwise() * deviations.array()).rowwise() + means.array();
}

void writeColumns(const Path& path, const NamedColumns& columns)
{
    if (getLowercaseExtension(path) != ".csv")
        return writeNumericTable(path, columns.values.cast<float>());
    // Column numbers would read as a row of data.
    const bool hasHeader = !std::ranges::all_of(
        columns.names, [](const std::string& name) { return parseNumber(name).has_value(); });
    std::string text = hasHeader ? formatCsvLine(columns.names) : "";
    for (const auto row : columns.values.rowwise())
        for (Index column = 0; column < row.size(); ++column)
            std::format_to(std::back_inserter(text), "{:.12g}{}", row[column],
                           column + 1 == row.size() ? '\n' : ',');
    writeFile(path, text);
}

} // namespace oscilab::data
