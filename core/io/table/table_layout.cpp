#include "core/io/table/table_layout.h"

#include "core/base/text.h"
#include "core/io/table/cell_parser.h"
#include "core/io/table/table_source.h"
#include "core/io/table/units.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

namespace oscilab {
namespace {

bool isNumberCell(std::string_view cell)
{
    return classifyCell(cell) == CellKind::Number;
}

/// True if the last lines of `text` are mostly numbers between spaces, as numpy.savetxt writes.
bool isSpaceDelimited(std::string_view text, char otherDelimiter)
{
    constexpr std::ptrdiff_t maxLineCount = 64;
    std::ptrdiff_t balance = 0;
    for (std::ptrdiff_t weight = maxLineCount; weight > 0 && !text.empty();) {
        const std::size_t lineOffset = text.find_last_of("\r\n") + 1;
        const std::string_view line = trimSpaces(text.substr(lineOffset));
        text = text.substr(0, std::max<std::size_t>(lineOffset, 1) - 1);
        if (line.empty() || line.starts_with('#'))
            continue;
        std::size_t tokenCount = 0;
        std::size_t numberCount = 0;
        bool hasOtherDelimiter = false;
        for (const auto range : std::views::split(line, ' ') | std::views::take(4096)) {
            const std::string_view token(range);
            const bool isNumber = isNumberCell(token) && !token.ends_with(',');
            tokenCount += token.empty() ? 0 : 1;
            numberCount += isNumber ? 1 : 0;
            hasOtherDelimiter |= !isNumber && token.contains(otherDelimiter);
        }
        const bool hasSpaces = tokenCount > 1 && numberCount > 0 && !hasOtherDelimiter;
        if (hasSpaces || numberCount > 0 || hasOtherDelimiter)
            balance += hasSpaces ? weight : -weight;
        --weight;
    }
    return balance > 0;
}

/// Rejoins "input" and "(mV)" in a header that was split at spaces.
void joinBracketedUnits(TextRow& cells)
{
    TextRow joined;
    for (std::string& cell : cells) {
        if (!joined.empty() && cell.find_first_of("([") == 0 &&
            joined.back().find_first_of("([") == std::string::npos)
            joined.back() += ' ' + cell;
        else
            joined.push_back(std::move(cell));
    }
    cells = std::move(joined);
}

/// True if `cells` are integers that increase by 1.
bool areConsecutiveIntegers(std::span<const std::string> cells)
{
    std::optional<std::int64_t> previous;
    for (const std::string& cell : cells) {
        const auto value = parsePlainInteger(cell);
        if (!value || *value < 0 || (previous && *value - 1 != *previous))
            return false;
        previous = value;
    }
    return previous.has_value();
}

/// True if `row` is an integer, or a number such as -3,25 or 1,5e-3 that was split at its comma.
bool mayBeSingleNumber(const ScannedRow& row)
{
    return row.cells.size() <= 2 && parsePlainInteger(row.cells[0]) &&
           parseDecimal(joinText(row.cells, "."), '.');
}

/// True if `row` cannot be two integers: an integer has no leading zero, and zero has no sign.
bool mustBeSingleNumber(const ScannedRow& row)
{
    return row.cells.size() == 2 &&
           (row.cells[0] == "-0" || (row.cells[1].size() > 1 && row.cells[1][0] == '0' &&
                                     row.cells[1].find_first_of("eE") != 1));
}

class LayoutDetector {
public:
    LayoutDetector(RowScanner sample, const TableOptions& options)
        : options_(options), sourceName_(sample.sourceName)
    {
        layout_.delimiter = sample.delimiter;
        layout_.isTextTable = options.isHeaderRow != nullptr;
        for (ScannedRow row; sample.scanRow(row);)
            if (!row.cells.empty())
                (layout_.isCommentRow(row) ? comments_ : rows_).push_back(row);
        if (!rows_.empty() && !layout_.isTextTable && findValueColumns())
            findNumericBlock();
        else if (!rows_.empty())
            findTextBlock();
        if (firstDataIndex_ >= rows_.size())
            throw Error(std::format("\"{}\" contains no data rows.", sourceName_),
                        "Specify a file with a table in it.");
    }

    /// Lines such as 1,5 are either two integers or one number with a decimal comma.
    bool isSingleColumnWithDecimalCommas() const
    {
        auto rows = std::span(rows_).subspan(firstDataIndex_) |
                    std::views::filter([&](const auto& row) { return !layout_.isFooterRow(row); });
        const auto isPair = [](const ScannedRow& row) { return row.cells.size() == 2; };
        if (layout_.delimiter != ',' || layout_.isTextTable || names_.size() > 1 ||
            !std::ranges::all_of(rows, mayBeSingleNumber) || std::ranges::none_of(rows, isPair))
            return false;
        const TextRow above = firstDataIndex_ > 0 ? rows_[firstDataIndex_ - 1].cells : TextRow();
        // A column name with an optional unit, as opposed to a title.
        const bool hasSingleName =
            above.size() == 1 &&
            (!above[0].contains(' ') || above[0].ends_with(')') || above[0].ends_with(']'));
        if (hasSingleName || std::ranges::any_of(rows, mustBeSingleNumber))
            return true;
        if (std::ranges::all_of(rows, isPair))
            throw Error(std::format("\"{}\", line {}: {} is ambiguous: two integers, or one number "
                                    "with a decimal comma.",
                                    sourceName_, rows.front().lineNumber,
                                    quoteCell(joinText(rows.front().cells, ","))),
                        "Add a header line: x,y for two columns, or x for one.");
        return false;
    }

    TableLayout buildLayout() &&
    {
        rejectAmbiguousFirstRow();
        const std::size_t firstLineNumber = rows_[firstDataIndex_].lineNumber;
        for (const ScannedRow& row : rows_ | std::views::take(metadataRowCount_))
            layout_.metadataRows.push_back(row.cells);
        for (const ScannedRow& row : comments_)
            if (row.lineNumber < firstLineNumber)
                layout_.metadataRows.push_back(row.cells);
        rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(firstDataIndex_));
        layout_.dataRows = std::move(rows_);
        buildColumns();
        return std::move(layout_);
    }

private:
    struct KindCounts {
        std::size_t valueCount = 0; ///< numbers and dates, valid or not
        std::size_t nonFiniteCount = 0;
        std::size_t textCount = 0;
    };

    /// Finds the dominant pattern of numeric cells, and its first row. The weight of a row grows
    /// with its position and with its count of numbers, because metadata precedes the data and is
    /// mostly text.
    bool findValueColumns()
    {
        struct Pattern {
            double weight = 0;
            std::size_t firstRowIndex = 0;
        };
        std::map<std::string, Pattern> patterns;
        for (std::size_t index = 0; index < rows_.size(); ++index) {
            std::string mask;
            for (const std::string& cell : rows_[index].cells) {
                const CellKind kind = classifyCell(cell);
                mask += kind == CellKind::Empty || kind == CellKind::Text ? '0' : '1';
            }
            if (const auto count = static_cast<double>(std::ranges::count(mask, '1')); count > 0)
                patterns.try_emplace(mask, 0, index).first->second.weight +=
                    count * std::min(count, 3.0) * static_cast<double>(index + 1);
        }
        if (patterns.empty())
            return false;
        const auto& [mask, pattern] = *std::ranges::max_element(
            patterns, {}, [](const auto& entry) { return entry.second.weight; });
        for (const char bit : mask)
            layout_.isValueColumn.push_back(bit == '1');
        width_ = mask.size();
        valueWidth_ = mask.rfind('1') + 1;
        firstDataIndex_ = pattern.firstRowIndex;
        return true;
    }

    KindCounts countValueColumnKinds(const TextRow& cells) const
    {
        KindCounts counts;
        for (std::size_t index = 0; index < std::min(cells.size(), valueWidth_); ++index) {
            const CellKind kind = classifyCell(cells[index]);
            if (layout_.isValueColumn[index] && kind != CellKind::Empty)
                ++(kind == CellKind::Text        ? counts.textCount
                   : kind == CellKind::NonFinite ? counts.nonFiniteCount
                                                 : counts.valueCount);
        }
        return counts;
    }

    /// True for "Time,1,2" and for pandas' ",0,1,2".
    bool isNumberedHeader(const TextRow& cells) const
    {
        return cells.size() == width_ && width_ > 1 && (cells[1] == "0" || cells[1] == "1") &&
               (cells[0].empty() || ((layout_.isValueColumn[0] || options_.isSeries) &&
                                     classifyCell(cells[0]) == CellKind::Text)) &&
               areConsecutiveIntegers(std::span(cells).subspan(1));
    }

    /// True if `row`, directly above the data, is a data row with missing or invalid cells.
    bool extendsBlock(const ScannedRow& row) const
    {
        const auto [valueCount, nonFiniteCount, textCount] = countValueColumnKinds(row.cells);
        if (width_ > 1 && row.cells.size() == 1 && classifyCell(row.cells[0]) == CellKind::Date)
            return false;
        if (textCount == 0)
            return valueCount + nonFiniteCount > 0;
        if (valueCount == 0 || row.cells.size() != width_ || isNumberedHeader(row.cells))
            return false;
        // An instrument's last setting may be as wide as its data: "Sample Interval,4e-10".
        return !options_.isSeries || !startsWithWord(row.cells[0]);
    }

    /// Returns `cells` if they can be the names of the columns.
    std::optional<TextRow> toColumnNames(TextRow cells) const
    {
        if (layout_.delimiter == ' ' && cells.size() > width_)
            joinBracketedUnits(cells);
        const KindCounts counts = countValueColumnKinds(cells);
        // A setting above a single column, such as "Sample Interval,437,ns", has a number beside
        // it.
        const bool isAligned =
            std::ranges::none_of(cells | std::views::drop(width_), isNumberCell) &&
            cells.size() >= valueWidth_ && (layout_.delimiter != ' ' || cells.size() == width_);
        if (isAligned &&
            ((counts.textCount > 0 && counts.valueCount == 0) || isNumberedHeader(cells)))
            return cells;
        return std::nullopt;
    }

    bool isUnitRow(const TextRow& cells) const
    {
        for (std::size_t index = 0; index < std::min(cells.size(), valueWidth_); ++index)
            if (layout_.isValueColumn[index] && !cells[index].empty() && !isUnitCell(cells[index]))
                return false;
        return countValueColumnKinds(cells).textCount > 0;
    }

    void findNumericBlock()
    {
        while (firstDataIndex_ > 0 && extendsBlock(rows_[firstDataIndex_ - 1]))
            --firstDataIndex_;
        metadataRowCount_ = firstDataIndex_;
        const auto acceptHeader = [&](std::size_t rowCount) {
            const auto names = rowCount <= firstDataIndex_
                                   ? toColumnNames(rows_[firstDataIndex_ - rowCount].cells)
                                   : std::nullopt;
            if (!names)
                return false;
            names_ = *names;
            metadataRowCount_ -= rowCount;
            for (std::size_t index = metadataRowCount_; index < firstDataIndex_; ++index)
                layout_.headerRows.push_back(rows_[index].cells);
            return true;
        };
        if (firstDataIndex_ > 1 && isUnitRow(rows_[firstDataIndex_ - 1].cells) && acceptHeader(2))
            units_ = rows_[firstDataIndex_ - 1].cells;
        else if (acceptHeader(1) || acceptCommentHeader() || acceptHeaderWithoutRowNames())
            return;
        else if (isNumberedHeader(rows_[firstDataIndex_].cells))
            names_ = rows_[firstDataIndex_++].cells;
    }

    /// numpy.savetxt writes the header as a comment.
    bool acceptCommentHeader()
    {
        const auto comment = std::ranges::find(comments_, rows_[firstDataIndex_].lineNumber - 1,
                                               &ScannedRow::lineNumber);
        if (comment == comments_.end())
            return false;
        TextRow cells = comment->cells;
        cells[0] = std::string(trimSpaces(std::string_view(cells[0]).substr(1)));
        if (cells[0].empty() && layout_.delimiter == ' ')
            cells.erase(cells.begin());
        const auto names = toColumnNames(std::move(cells));
        if (!names || (*names)[0].ends_with(':') || (*names)[0].contains(": "))
            return false;
        names_ = *names;
        comments_.erase(comment);
        return true;
    }

    /// R's write.table omits the name of the column of row numbers.
    bool acceptHeaderWithoutRowNames()
    {
        if (firstDataIndex_ == 0 || width_ < 3)
            return false;
        TextRow cells = rows_[firstDataIndex_ - 1].cells;
        const ScannedRow& firstRow = rows_[firstDataIndex_];
        if (std::ranges::any_of(cells, isNumberCell))
            return false;
        if (layout_.delimiter == ',' && 2 * cells.size() == firstRow.cells.size() &&
            std::ranges::all_of(firstRow.cells, [](const std::string& cell) {
                return parsePlainInteger(cell).has_value();
            }))
            throw Error(std::format("\"{}\", line {} is ambiguous: {} integers, or {} numbers with "
                                    "decimal commas.",
                                    sourceName_, firstRow.lineNumber, 2 * cells.size(),
                                    cells.size()),
                        "Name every column, or use semicolons as delimiters.");
        if (cells.size() + 1 != width_ || firstRow.cells[0] != "1" ||
            firstDataIndex_ + 1 == rows_.size() || rows_[firstDataIndex_ + 1].cells[0] != "2")
            return false;
        cells.insert(cells.begin(), "");
        names_ = std::move(cells);
        --metadataRowCount_;
        return true;
    }

    void findTextBlock()
    {
        auto header = rows_.end();
        if (options_.isHeaderRow)
            header = std::ranges::find_if(rows_, options_.isHeaderRow, &ScannedRow::cells);
        // Titles have one cell.
        auto firstRow =
            std::ranges::find_if(rows_, [](const ScannedRow& row) { return row.cells.size() > 1; });
        if (firstRow == rows_.end())
            firstRow = rows_.begin();
        if (!options_.isHeaderRow)
            header = firstRow;
        const bool hasHeader = header != rows_.end();
        metadataRowCount_ = (hasHeader ? header : firstRow) - rows_.begin();
        firstDataIndex_ = metadataRowCount_ + (hasHeader ? 1 : 0);
        if (hasHeader) {
            names_ = header->cells;
            layout_.headerRows = {names_};
        }
        for (const ScannedRow& row : rows_ | std::views::drop(metadataRowCount_))
            width_ = std::max(width_, row.cells.size());
    }

    /// pandas numbers unnamed columns from 0, and such a header is a valid data row.
    void rejectAmbiguousFirstRow() const
    {
        if (!names_.empty() || valueWidth_ < 2 || firstDataIndex_ + 1 == rows_.size())
            return;
        const ScannedRow& row = rows_[firstDataIndex_];
        const std::size_t offset = layout_.isValueColumn[0] ? 0 : 1;
        const auto cells = std::span(row.cells).subspan(offset);
        const auto laterRows = std::span(rows_).subspan(firstDataIndex_ + 1);
        if (cells.size() < 2 || !areConsecutiveIntegers(cells) ||
            std::ranges::contains(laterRows, row.cells, &ScannedRow::cells))
            return;
        const bool precedesFractions = std::ranges::all_of(
            laterRows[0].cells | std::views::drop(offset),
            [](const auto& cell) { return isNumberCell(cell) && !parsePlainInteger(cell); });
        if (precedesFractions || (cells[0] == "0" && cells.size() > 2))
            throw Error(std::format("\"{}\", line {}: {} is ambiguous: a header that numbers the "
                                    "columns, or a data row.",
                                    sourceName_, row.lineNumber,
                                    quoteCell(joinText(row.cells, {&layout_.delimiter, 1}))),
                        "Replace it with column names if it is a header, or add a row of names "
                        "above it.");
    }

    void buildColumns()
    {
        std::size_t columnCount = width_;
        for (const ScannedRow& row : layout_.dataRows)
            columnCount = std::max(columnCount, std::min(names_.size(), row.untrimmedCellCount));
        layout_.isValueColumn.resize(columnCount);
        // Rigol writes "Start,Increment" beside the names, and their values beside the units.
        for (std::size_t index = width_; index < std::min(names_.size(), units_.size()); ++index)
            if (isNumberCell(units_[index]))
                layout_.metadataRows.push_back({names_[index], std::exchange(units_[index], {})});
        names_.resize(columnCount);
        units_.resize(columnCount);

        std::vector<std::vector<std::string_view>> cellsByColumn(columnCount);
        std::size_t rowCount = 0;
        for (const ScannedRow& row : layout_.dataRows) {
            if (layout_.isFooterRow(row))
                continue;
            ++rowCount;
            for (std::size_t index = 0; index < std::min(row.cells.size(), columnCount); ++index)
                if (!row.cells[index].empty())
                    cellsByColumn[index].push_back(row.cells[index]);
        }
        std::vector<bool> isSparse;
        for (std::size_t index = 0; index < columnCount; ++index) {
            TableColumn& column = layout_.columns.emplace_back(
                parseColumnHeader(index, names_[index], units_[index]));
            column.type = layout_.isTextTable ? ColumnType::Text
                                              : inferColumnType(column, cellsByColumn[index]);
            isSparse.push_back(!layout_.isTextTable && column.header.empty() &&
                               !layout_.isValueColumn[index] &&
                               2 * cellsByColumn[index].size() < rowCount);
        }
        extractSettingsBesideData(isSparse);
    }

    ColumnType inferColumnType(const TableColumn& column,
                               std::span<const std::string_view> cells) const
    {
        std::map<CellKind, std::size_t> counts;
        for (const std::string_view cell : cells)
            ++counts[classifyCell(cell)];
        if (cells.empty())
            return ColumnType::Empty;
        if (counts[CellKind::Date] > counts[CellKind::Number] + counts[CellKind::Text])
            return ColumnType::Date;
        // A few invalid cells are errors in a column of numbers.
        if (counts[CellKind::Text] > counts[CellKind::Number] &&
            !layout_.isValueColumn[column.index])
            return ColumnType::Text;
        const bool isUnnamedFirst =
            column.index == 0 && column.header.empty() && names_.size() > 1 && !names_[1].empty();
        const bool hasIndexName =
            isUnnamedFirst || isIndexName(column.name) || toLowerCase(column.unit) == "sequence";
        const auto isInteger = [](std::string_view cell) {
            return parsePlainInteger(cell).has_value();
        };
        // pandas keeps repeated labels after concat().
        return hasIndexName && std::ranges::all_of(cells, isInteger) &&
                       (isUnnamedFirst ||
                        std::set(cells.begin(), cells.end()).size() == cells.size())
                   ? ColumnType::RowIndex
                   : ColumnType::Number;
    }

    /// Tektronix writes names and values of settings in unnamed columns of the first data rows.
    void extractSettingsBesideData(const std::vector<bool>& isSparse)
    {
        if (std::ranges::none_of(layout_.columns, [&](const TableColumn& column) {
                return isSparse[column.index] && column.type == ColumnType::Text;
            }))
            return;
        for (TableColumn& column : layout_.columns)
            if (isSparse[column.index] && column.type != ColumnType::Empty)
                column.type = ColumnType::Text;
        for (const ScannedRow& row : layout_.dataRows) {
            TextRow setting;
            for (std::size_t index = 0; index < std::min(row.cells.size(), isSparse.size());
                 ++index)
                if (isSparse[index] && !row.cells[index].empty())
                    setting.push_back(row.cells[index]);
            if (!setting.empty())
                layout_.metadataRows.push_back(std::move(setting));
        }
    }

    const TableOptions& options_;
    std::string_view sourceName_;
    TableLayout layout_;
    std::vector<ScannedRow> rows_; ///< neither empty nor comments
    std::vector<ScannedRow> comments_;
    std::size_t width_ = 0;      ///< the cell count of a typical data row
    std::size_t valueWidth_ = 0; ///< the same, up to its last number
    std::size_t metadataRowCount_ = 0;
    std::size_t firstDataIndex_ = 0;
    TextRow names_;
    TextRow units_;
};

} // namespace

bool TableLayout::isCommentRow(const ScannedRow& row) const
{
    const std::string& cell = row.cells[0];
    if (isTextTable) // a file name may start with #
        return cell.starts_with("# ") || (cell.starts_with('#') && row.cells.size() == 1);
    return cell.starts_with('#') && !parseNonFinite(cell);
}

bool TableLayout::isFooterRow(const ScannedRow& row) const
{
    static constexpr auto summaryNames = std::to_array<std::string_view>(
        {"total", "totals", "grand total", "sum", "mean", "average"});
    const auto cell = std::ranges::find_if_not(row.cells, &std::string::empty);
    const auto index = static_cast<std::size_t>(cell - row.cells.begin());
    if (cell == row.cells.end() || !(startsWithWord(*cell) || cell->starts_with("\u03C4")))
        return false;
    if (isTextTable)
        return false;
    return (index < isValueColumn.size() && isValueColumn[index]) ||
           (row.untrimmedCellCount == 1 && isValueColumn.size() > 1) ||
           std::ranges::contains(summaryNames, toLowerCase(*cell));
}

TableLayout detectLayout(RowScanner sample, const TableOptions& options)
{
    if (sample.delimiter != 0)
        return LayoutDetector(sample, options).buildLayout();
    sample.delimiter = detectDelimiter(sample.text);
    if (!options.isHeaderRow && isSpaceDelimited(sample.text, sample.delimiter))
        sample.delimiter = ' ';
    LayoutDetector detector(sample, options);
    if (!detector.isSingleColumnWithDecimalCommas())
        return std::move(detector).buildLayout();
    sample.delimiter = ';';
    return LayoutDetector(sample, options).buildLayout();
}

bool isIndexName(std::string_view name)
{
    static constexpr auto names = std::to_array<std::string_view>(
        {"index", "idx", "id", "no", "nr", "row", "unnamed", "sample", "sequence", "point"});
    const std::vector<std::string> words = splitIntoWords(name);
    if (words.size() == 2)
        return words[1] == "id" || words[1] == "no" || words[1] == "index" ||
               (words[1] == "number" && std::ranges::contains(names, words[0]));
    return words.size() == 1 && std::ranges::contains(names, words[0]);
}

} // namespace oscilab
