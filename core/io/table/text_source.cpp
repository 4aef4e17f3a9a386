#include "core/io/table/text_source.h"

#include "core/io/table/array_source.h"
#include "core/io/table/decimal_marks.h"
#include "core/io/table/row_parser.h"
#include "core/io/table/text_decoder.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace oscilab {
namespace {

constexpr std::size_t textChunkBytes = 1 << 17;
constexpr std::size_t maxRowBytes = 32 << 20;
constexpr std::ptrdiff_t minSampleLineCount = 8;

class TextSource : public TableSource {
public:
    TextSource(DelimitedText text, std::string sourceName, const TableOptions& options)
        : text_(std::move(text)), sourceName_(std::move(sourceName)), encoding_(options.encoding)
    {
        TextDecoder decoder(text_.openStream(), encoding_, sourceName_);
        std::string sample;
        const auto countLines = [&] {
            return std::max(std::ranges::count(sample, '\n'), std::ranges::count(sample, '\r'));
        };
        std::ptrdiff_t lineCount = 0;
        do {
            const std::size_t offset = sample.size();
            isSampleComplete_ = !decoder.appendChunk(sample, textChunkBytes, 1);
            if (sample.find_first_of("\r\n", offset) != sample.npos)
                lineCount = countLines();
        } while (!isSampleComplete_ && lineCount < minSampleLineCount &&
                 sample.size() < maxRowBytes);
        const std::string_view lines = isSampleComplete_ ? sample : getCompleteLines(sample);
        if (lines.empty())
            checkRowLength(sample, 1);
        layout_ =
            detectLayout({lines, text_.delimiter, sourceName_, 1, isSampleComplete_}, options);
        decimalMarks_ = detectDecimalMarks(layout_);
        columns = layout_.columns;
        metadataRows = std::move(layout_.metadataRows);
    }

    /// True for one or two rows of numbers with more columns than rows, and no header.
    bool isWide() const
    {
        return isSampleComplete_ && layout_.dataRows.size() <= 2 && columns.size() > 2 &&
               std::ranges::all_of(columns, [](const TableColumn& column) {
                   return column.header.empty() && column.type == ColumnType::Number;
               });
    }

    std::vector<TextRow> getPreviewRows(std::size_t rowCount) const override
    {
        std::vector<TextRow> rows;
        for (const ScannedRow& row :
             layout_.dataRows | std::views::take(std::min(rowCount, layout_.dataRows.size())))
            rows.emplace_back(row.cells).resize(columns.size());
        return rows;
    }

    void readRows(const TableRequest& request, Table& table, const Job& job) const override
    {
        TextDecoder decoder(text_.openStream(), encoding_, sourceName_);
        RowParser parser(layout_, decimalMarks_, request, table);
        RowScanner scanner{{}, layout_.delimiter, sourceName_, 1, false};
        std::string buffer;
        for (bool isReserved = false; !scanner.isFinal;) {
            checkRowLength(buffer, scanner.lineNumber);
            // The chunk grows with an incomplete row, so that rescanning it takes linear time.
            scanner.isFinal = !decoder.appendChunk(buffer, std::max(textChunkBytes, buffer.size()),
                                                   scanner.lineNumber);
            scanner.text = scanner.isFinal ? buffer : getCompleteLines(buffer);
            parser.parseRows(scanner);
            buffer.erase(0, scanner.text.data() - buffer.data());

            const double fraction = std::min(1.0, static_cast<double>(decoder.getReadByteCount()) /
                                                      static_cast<double>(text_.byteCount + 1));
            if (!scanner.isFinal && fraction > 0.02 && !std::exchange(isReserved, true))
                parser.reserveRows(static_cast<std::size_t>(
                    1.15 * static_cast<double>(table.report.rowCount) / fraction));
            job.reportProgress("Reading", fraction);
        }
        parser.finishTable();
    }

private:
    void checkRowLength(std::string_view row, std::size_t lineNumber) const
    {
        if (row.size() >= maxRowBytes)
            throw Error(std::format("\"{}\", line {} exceeds the limit of {} MiB for a row.",
                                    sourceName_, lineNumber, maxRowBytes >> 20),
                        "Save one sample per row, and check for an unterminated quoted cell.");
    }

    DelimitedText text_;
    std::string sourceName_;
    std::string encoding_;
    bool isSampleComplete_ = false;
    TableLayout layout_;
    std::vector<char> decimalMarks_;
};

} // namespace

std::unique_ptr<TableSource> openTextSource(DelimitedText text, const std::string& sourceName,
                                            const TableOptions& options)
{
    auto source = std::make_unique<TextSource>(std::move(text), sourceName, options);
    if (!options.isSeries || !source->isWide())
        return source;

    TableRequest request{.missingValues = MissingValues::Keep};
    for (const TableColumn& column : source->columns)
        request.columns.push_back({column.index});
    Table table{.columns = std::vector<ColumnData>(request.columns.size()), .report = {sourceName}};
    source->readRows(request, table, {});
    std::vector<double> values;
    for (const ColumnData& column : table.columns)
        values.append_range(column.numbers);
    // The file's columns are the rows of this array.
    auto transposed = openArraySource(
        {{.shape = {table.columns.size(), table.report.rowCount},
          .readValues = [values = std::move(values)](const ValueSink& sink) { sink(values); }}},
        sourceName, {});
    transposed->metadataRows = std::move(source->metadataRows);
    return transposed;
}

} // namespace oscilab
