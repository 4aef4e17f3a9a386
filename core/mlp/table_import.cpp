#include "core/mlp/table_import.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/mlp/column_selection.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace oscilab::mlp {
namespace {

constexpr std::size_t minExampleCount = 10;

Table readColumns(const TableReader& reader, const ColumnRequests& columns,
                  MissingValues missingValues)
{
    constexpr double bytesPerCell = 24; // float64 with growth slack, and two float32 copies
    const double maxRowCount =
        getMemoryLimitBytes() / (bytesPerCell * static_cast<double>(columns.size() + 1));
    return reader.read({columns, missingValues, static_cast<std::size_t>(maxRowCount), true});
}

std::string formatColumnLabels(const ImportReport& report)
{
    constexpr std::size_t maxListedCount = 12;
    const std::vector<TableColumn>& columns = report.columns;
    if (columns.size() > maxListedCount)
        return std::format("{} columns, from {} to {}", columns.size(), columns.front().getLabel(),
                           columns.back().getLabel());
    return joinText(columns | std::views::transform(&TableColumn::getLabel), ", ");
}

/// For weights without usable column names. Indices count as inputs only if the column count
/// requires it.
ColumnRequests selectByPosition(const TableReader& reader, std::size_t expectedCount)
{
    ColumnRequests columns = listUsableColumns(reader, false);
    return columns.size() < expectedCount ? listUsableColumns(reader, true) : columns;
}

/// Makes each column's type that of its encoding. Throws an Error if their counts differ.
void applyEncodingTypes(const TableReader& reader, ColumnRequests& columns,
                        std::span<const ColumnEncoding> encodings, std::string_view role)
{
    if (columns.size() != encodings.size())
        throw Error(
            std::format("\"{}\" has {} {} columns, but the network expects {} {}s.",
                        reader.getSourceName(), columns.size(), role, encodings.size(), role),
            std::format("Select them among {} with --columns, and any targets with --predict.",
                        reader.formatColumnList()));
    for (auto [column, encoding] : std::views::zip(columns, encodings))
        column.isText = !encoding.classes.empty();
}

/// The schema of `network`, or identity encodings if it has none.
TableSchema getSchema(const Perceptron& network)
{
    const NetworkShape shape = network.getShape();
    return network.schema ? *network.schema
                          : TableSchema{std::vector<ColumnEncoding>(shape.front()),
                                        std::vector<ColumnEncoding>(shape.back())};
}

ColumnRequests selectTargets(const TableReader& reader, const TrainingSettings& settings,
                             const ColumnRequests& selectedInputs)
{
    const bool isSeparateFile = !settings.targetTablePath.empty();
    ColumnRequests columns =
        isSeparateFile ? selectByPosition(reader, 1) : listUsableColumns(reader, true);
    if (isSeparateFile)
        return columns;
    std::erase_if(columns, [&](const ColumnRequest& column) {
        return std::ranges::contains(selectedInputs, column.index, &ColumnRequest::index);
    });
    if (std::ssize(columns) < settings.targetColumnCount + (selectedInputs.empty() ? 1 : 0))
        throw Error(std::format("\"{}\" has {} usable columns among {}, so \"target-columns\" = {} "
                                "leaves no input columns.",
                                reader.getSourceName(), columns.size(), reader.formatColumnList(),
                                settings.targetColumnCount),
                    "Select the inputs with --columns and the targets with --predict, or provide "
                    "the targets in a separate file.");
    for (const TableColumn& column : reader.getColumns() | std::views::drop(columns.back().index))
        if (column.type == ColumnType::Empty && !column.header.empty())
            throw Error(
                std::format("\"{}\" is ambiguous: the target could be {}, which is empty, or {}.",
                            reader.getSourceName(), column.getLabel(),
                            reader.getColumns()[columns.back().index].getLabel()),
                "Select the targets with --predict.");
    return {columns.end() - settings.targetColumnCount, columns.end()};
}

/// `targetReader` may be `reader`.
std::pair<ColumnRequests, ColumnRequests> selectInputsAndTargets(const TableReader& reader,
                                                                 const TableReader& targetReader,
                                                                 const TrainingSettings& settings,
                                                                 const Perceptron* initialNetwork)
{
    const TableSchema schema = initialNetwork ? getSchema(*initialNetwork) : TableSchema();
    const auto selectByName = [](const TableReader& source, const std::string& selectors,
                                 const std::vector<ColumnEncoding>& encodings) {
        return selectors.empty() ? matchColumnsByName(source, encodings).value_or(ColumnRequests())
                                 : selectColumns(source, selectors);
    };
    ColumnRequests inputs = selectByName(reader, settings.inputColumns, schema.inputs);
    ColumnRequests targets = selectByName(targetReader, settings.targetColumns, schema.targets);
    if (targets.empty())
        targets = selectTargets(targetReader, settings, inputs);
    const auto isTarget = [&](const ColumnRequest& column) {
        return &reader == &targetReader &&
               std::ranges::contains(targets, column.index, &ColumnRequest::index);
    };
    if (const auto shared = std::ranges::find_if(inputs, isTarget); shared != inputs.end())
        throw Error(std::format("{} is both an input and a target.",
                                reader.getColumns()[shared->index].getLabel()),
                    "Remove it from --columns or from --predict.");
    if (inputs.empty()) {
        inputs = selectByPosition(reader, initialNetwork && &reader == &targetReader
                                              ? schema.inputs.size() + targets.size()
                                              : schema.inputs.size());
        std::erase_if(inputs, isTarget);
    }
    if (inputs.empty() || targets.empty()) {
        const TableReader& source = inputs.empty() ? reader : targetReader;
        throw Error(
            std::format(
                "\"{}\" has no {} column among {}: dates, indices and identifiers are left out.",
                source.getSourceName(), inputs.empty() ? "input" : "target",
                source.formatColumnList()),
            "Select the inputs with --columns and the targets with --predict.");
    }
    if (initialNetwork) {
        applyEncodingTypes(reader, inputs, schema.inputs, "input");
        applyEncodingTypes(targetReader, targets, schema.targets, "target");
    }
    return {inputs, targets};
}

/// Removes the rows in which either table has a missing value, and reports them in `inputs`.
void removeIncompleteRows(Table& inputs, Table& targets)
{
    std::vector<bool> isIncomplete(inputs.report.rowCount);
    for (const Table* table : {&inputs, &targets}) {
        for (const ColumnData& column : table->columns) {
            for (const auto [row, number] : std::views::enumerate(column.numbers))
                isIncomplete[row] = isIncomplete[row] || !std::isfinite(number);
            for (const auto [row, text] : std::views::enumerate(column.texts))
                isIncomplete[row] = isIncomplete[row] || text.empty();
        }
    }
    const auto removedCount = static_cast<std::size_t>(std::ranges::count(isIncomplete, true));
    if (removedCount == 0)
        return;
    inputs.report.skippedRows.push_back(
        {"missing value", removedCount,
         inputs.lineNumbers[std::ranges::find(isIncomplete, true) - isIncomplete.begin()]});
    const auto removeRows = [&](auto& cells) {
        std::erase_if(cells, [&](const auto& cell) { return isIncomplete[&cell - cells.data()]; });
    };
    for (Table* table : {&inputs, &targets}) {
        table->report.rowCount -= removedCount;
        for (ColumnData& column : table->columns) {
            removeRows(column.numbers);
            removeRows(column.texts);
        }
    }
}

/// Moves the columns from `firstIndex` into a new table with the same rows.
Table splitOffColumns(Table& table, std::size_t firstIndex)
{
    Table tail{.report = table.report};
    tail.columns.assign_range(table.columns | std::views::drop(firstIndex) | std::views::as_rvalue);
    tail.report.columns.assign_range(table.report.columns | std::views::drop(firstIndex));
    table.columns.resize(firstIndex);
    table.report.columns.resize(firstIndex);
    return tail;
}

std::vector<ColumnEncoding> fitEncodings(const Table& table, bool keepsNumbers)
{
    std::vector<ColumnEncoding> encodings;
    for (const auto& [column, data] : std::views::zip(table.report.columns, table.columns))
        encodings.push_back(fitEncoding(column, data, keepsNumbers));
    return encodings;
}

void checkLayerWidths(const Path& path, Index inputCount, Index targetCount)
{
    if (std::max(inputCount, targetCount) > maxLayerWidth)
        throw Error(
            std::format("\"{}\" has {} input columns and {} target columns.", path.string(),
                        inputCount, targetCount),
            std::format(
                "The limit is {} of each, with one example per row and one column per class.",
                maxLayerWidth));
}

} // namespace

ImportedExamples importExamples(const TrainingSettings& settings, const Perceptron* initialNetwork)
{
    if (settings.tablePath.empty())
        throw Error("\"task\" is table, but no table file is specified.",
                    "Specify a table with one example per row.");
    const TableReader reader(settings.tablePath, settings.tableOptions);
    std::optional<TableReader> targetReader;
    if (!settings.targetTablePath.empty())
        targetReader.emplace(settings.targetTablePath,
                             TableOptions{settings.tableOptions.encoding, settings.targetSheet});
    auto [columns, targetColumns] = selectInputsAndTargets(
        reader, targetReader ? *targetReader : reader, settings, initialNetwork);
    const std::size_t inputCount = columns.size();
    checkLayerWidths(settings.tablePath, std::ssize(columns), std::ssize(targetColumns));

    if (!targetReader)
        columns.append_range(targetColumns);
    Table inputs = readColumns(reader, columns, MissingValues::Keep);
    Table targets = targetReader ? readColumns(*targetReader, targetColumns, MissingValues::Keep)
                                 : splitOffColumns(inputs, inputCount);
    if (targets.report.rowCount != inputs.report.rowCount)
        throw Error(std::format("\"{}\" has {} rows, but \"{}\" has {}.",
                                settings.tablePath.string(), inputs.report.rowCount,
                                settings.targetTablePath.string(), targets.report.rowCount),
                    "Provide one row of targets for each row of inputs.");
    removeIncompleteRows(inputs, targets);
    if (inputs.report.rowCount < minExampleCount)
        throw Error(std::format("\"{}\" has only {} rows with no missing value.",
                                settings.tablePath.string(), inputs.report.rowCount),
                    std::format("Provide at least {} rows, since a fifth of them are held out.",
                                minExampleCount));

    const auto schema = std::make_shared<const TableSchema>(
        initialNetwork ? getSchema(*initialNetwork)
                       : TableSchema{fitEncodings(inputs, false),
                                     fitEncodings(targets, settings.outputActivation ==
                                                               OutputActivation::Sigmoid)});
    checkLayerWidths(settings.tablePath, getEncodedWidth(schema->inputs),
                     getEncodedWidth(schema->targets));
    ImportedExamples examples{encodeColumns(inputs, schema->inputs),
                              encodeColumns(targets, schema->targets),
                              schema,
                              {inputs.report}};
    if (targetReader)
        examples.reports.push_back(targets.report);
    else
        examples.reports[0].columns.append_range(targets.report.columns);
    std::vector<std::string>& notes = examples.reports.back().notes;
    notes.push_back(std::format("Inputs: {}. Targets: {}.", formatColumnLabels(inputs.report),
                                formatColumnLabels(targets.report)));
    for (const auto& [table, encodings] :
         {std::pair{&inputs, &schema->inputs}, {&targets, &schema->targets}})
        for (const auto& [column, encoding] : std::views::zip(table->report.columns, *encodings))
            if (!encoding.classes.empty())
                notes.push_back(std::format("{} has {} classes: {}{}.", column.getLabel(),
                                            encoding.classes.size(),
                                            joinText(encoding.classes | std::views::take(12), ", "),
                                            encoding.classes.size() > 12 ? ", …" : ""));
    return examples;
}

ImportedInputs importInputs(const Path& path, const TableOptions& options,
                            const std::string& selectors, const Perceptron& network)
{
    const TableReader reader(path, options);
    const std::vector<ColumnEncoding> encodings = getSchema(network).inputs;
    const auto selected = selectors.empty() ? matchColumnsByName(reader, encodings)
                                            : selectColumns(reader, selectors);
    ColumnRequests columns = selected ? *selected : selectByPosition(reader, encodings.size());
    applyEncodingTypes(reader, columns, encodings, "input");
    Table table = readColumns(reader, columns, MissingValues::Reject);
    if (selectors.empty())
        table.report.notes.emplace_back(selected
                                            ? "Columns are matched to the inputs by name."
                                            : "Columns are matched to the inputs by position.");
    return {encodeColumns(table, encodings), table.report};
}

} // namespace oscilab::mlp
