#include "core/mlp/column_selection.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/unicode.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace oscilab::mlp {
namespace {

constexpr std::size_t sampledRowCount = 1000;

enum class TextKind { Numbers, Classes, Identifiers };

/// Text that is mostly numbers is read as numbers, so that an invalid cell is an error rather than
/// a class.
TextKind classifyText(const std::vector<TextRow>& rows, std::size_t columnIndex)
{
    std::set<std::string> distinct;
    std::size_t filledCount = 0;
    std::size_t numberCount = 0;
    for (const TextRow& row : rows) {
        if (std::string cell = row[columnIndex]; !cell.empty()) {
            distinct.insert(cell);
            std::ranges::replace(cell, ',', '.');
            numberCount += parseNumber(cell) ? 1 : 0;
            ++filledCount;
        }
    }
    if (2 * filledCount <= rows.size())
        return TextKind::Identifiers;
    if (2 * numberCount > filledCount)
        return TextKind::Numbers;
    return distinct.size() > 1 && 2 * distinct.size() <= filledCount ? TextKind::Classes
                                                                     : TextKind::Identifiers;
}

bool hasHeaderText(const TableReader& reader, const std::string& text)
{
    return std::ranges::contains(reader.getColumns(), text, &TableColumn::header);
}

} // namespace

ColumnRequests listUsableColumns(const TableReader& reader, bool includesIndices)
{
    const std::vector<TextRow> rows = reader.getPreviewRows(sampledRowCount);
    ColumnRequests requests;
    for (const TableColumn& column : reader.getColumns()) {
        if (column.type == ColumnType::Number ||
            (column.type == ColumnType::RowIndex && includesIndices))
            requests.push_back({column.index});
        else if (column.type == ColumnType::Text)
            if (const TextKind kind = classifyText(rows, column.index);
                kind != TextKind::Identifiers)
                requests.push_back({column.index, kind == TextKind::Classes});
    }
    return requests;
}

ColumnRequests selectColumns(const TableReader& reader, const std::string& selectors)
{
    const std::vector<TextRow> rows = reader.getPreviewRows(sampledRowCount);
    ColumnRequests requests;
    for (const auto part : std::views::split(selectors, ',')) {
        std::string selector(std::from_range, part);
        selector.erase(selector.find_last_not_of(' ') + 1)
            .erase(0, selector.find_first_not_of(' '));
        const std::size_t dash = selector.find('-');
        const bool isRange = dash != std::string::npos &&
                             selector.find_first_not_of("0123456789-") == std::string::npos &&
                             !hasHeaderText(reader, selector);
        const std::size_t first =
            reader.getColumnIndex(isRange ? selector.substr(0, dash) : selector);
        const std::size_t last = isRange ? reader.getColumnIndex(selector.substr(dash + 1)) : first;
        if (last < first)
            throw Error(std::format("The column range {} is descending.", selector),
                        "Give the lower number first.");
        for (std::size_t index = first; index <= last; ++index) {
            if (std::ranges::contains(requests, index, &ColumnRequest::index))
                throw Error(std::format("\"{}\" selects {} twice.", selectors,
                                        reader.getColumns()[index].getLabel()),
                            "List each column once.");
            requests.push_back({index, reader.getColumns()[index].type == ColumnType::Text &&
                                           classifyText(rows, index) != TextKind::Numbers});
        }
    }
    return requests;
}

std::optional<ColumnRequests> matchColumnsByName(const TableReader& reader,
                                                 std::span<const ColumnEncoding> encodings)
{
    std::set<std::string> keys;
    for (const ColumnEncoding& encoding : encodings)
        keys.insert(foldCase(encoding.name));
    if (!reader.hasHeader() || keys.empty() || keys.contains("") || keys.size() < encodings.size())
        return std::nullopt;

    ColumnRequests requests;
    for (const ColumnEncoding& encoding : encodings) {
        const auto hasName = [key = foldCase(encoding.name)](const TableColumn& column) {
            return foldCase(column.name) == key;
        };
        const auto& columns = reader.getColumns();
        if (const auto matchCount = std::ranges::count_if(columns, hasName); matchCount != 1)
            throw Error(
                std::format("The network was trained on a column \"{}\", but \"{}\" has {} of that "
                            "name among {}.",
                            encoding.name, reader.getSourceName(),
                            matchCount == 0 ? "none" : "several", reader.formatColumnList()),
                "Rename the columns, or list the inputs in the network's order with --columns.");
        const TableColumn& column = *std::ranges::find_if(columns, hasName);
        if (!column.unit.empty() && !encoding.unit.empty() && column.unit != encoding.unit)
            throw Error(
                std::format("The network was trained on \"{}\" in {}, but \"{}\" has it in {}.",
                            encoding.name, encoding.unit, reader.getSourceName(), column.unit),
                "Convert the column, or select it with --columns to use its values unchanged.");
        requests.push_back({column.index, !encoding.classes.empty()});
    }
    return requests;
}

} // namespace oscilab::mlp
