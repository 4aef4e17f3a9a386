#include "core/io/table/table.h"

#include "core/base/text.h"
#include "core/io/table/array_source.h"
#include "core/io/table/cell_parser.h"
#include "core/io/table/row_scanner.h"
#include "core/io/table/text_source.h"
#include "core/io/table/workbook.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <utility>

namespace oscilab {
namespace {

std::unique_ptr<TableSource> openMemoryText(std::string text, char delimiter,
                                            const std::string& sourceName,
                                            const TableOptions& options)
{
    const std::size_t byteCount = text.size();
    return openTextSource({makeMemoryStreamFactory(std::move(text)), byteCount, delimiter},
                          sourceName, options);
}

Error makeUnsupportedTableError(const Path& path, std::string_view format)
{
    return {
        std::format("\"{}\" is {}, which is not a supported table format.", path.string(), format),
        "Extract it, or save it as CSV, .xlsx, .npy, .npz, .mat or HDF5."};
}

std::unique_ptr<TableSource> openArchiveSource(const Path& path, TableOptions options)
{
    const ZipArchive archive(path);
    const std::string sourceName = path.string();
    if (std::ranges::contains(archive.getEntryNames(), workbookEntryName)) {
        options.encoding.clear();
        return openMemoryText(convertWorksheetToCsv(archive, options.sheet, sourceName), ',',
                              sourceName, options);
    }
    std::vector<StoredArray> arrays;
    for (const std::string& name : archive.getEntryNames()) {
        if (constexpr std::string_view suffix = ".npy"; name.ends_with(suffix)) {
            StoredArray& array =
                arrays.emplace_back(openNpyArray(archive.makeStreamFactory(name), sourceName));
            array.name = name.substr(0, name.size() - suffix.size());
            array.mayBeCompressed = true;
        }
    }
    if (arrays.empty())
        throw makeUnsupportedTableError(path, "a ZIP archive or an OpenDocument file");
    return openArraySource(std::move(arrays), sourceName, options);
}

std::unique_ptr<TableSource> openFileSource(const Path& path, const TableOptions& options)
{
    const std::string sourceName = path.string();
    std::error_code errorCode;
    if (is_other(status(path, errorCode))) // a pipe cannot be read twice
        throw Error(std::format("\"{}\" is not a regular file.", sourceName),
                    "Save its contents to a file first.");
    const ByteStreamFactory openStream = makeFileStreamFactory(path);
    std::string signature(128, '\0');
    signature.resize(openStream()(signature));
    const std::string extension = getLowercaseExtension(path);

    if (signature.starts_with("PK\3\4"))
        return openArchiveSource(path, options);
    if (signature.starts_with("\x93NUMPY") || extension == ".npy")
        return openArraySource({openNpyArray(openStream, sourceName)}, sourceName, options);
    // Version 4 has no signature, and MATLAB also saves text as .mat.
    if (signature.contains('\0') && (signature.starts_with("MATLAB") || extension == ".mat"))
        return openArraySource(listMatArrays(path), sourceName, options);
    if (signature.starts_with("\x89HDF") || extension == ".h5" || extension == ".hdf5")
        return openArraySource(listHdf5Arrays(path), sourceName, options);
    if (signature.starts_with("\xD0\xCF\x11\xE0"))
        throw makeUnsupportedTableError(path, "an .xls or password-protected workbook");
    if (signature.starts_with("\x1F\x8B"))
        throw makeUnsupportedTableError(path, "a gzip file");
    if (!options.sheet.empty())
        throw Error(std::format("\"{}\" is text, so it has no sheet {}.", sourceName,
                                quoteCell(options.sheet)),
                    "Omit --sheet.");
    return openTextSource({openStream, file_size(path, errorCode)}, sourceName, options);
}

} // namespace

Setting makeEncodingSetting(std::string& encoding)
{
    return {{"encoding", "Encoding", "",
             "The encoding of a text table that is neither UTF-8 nor UTF-16, such as windows-1252.",
             true},
            encoding};
}

Settings describeSettings(TableOptions& options)
{
    return {makeEncodingSetting(options.encoding),
            {{"sheet", "Sheet", "",
              "The worksheet of a workbook, or the comma-separated arrays of a .npz, .mat or HDF5 "
              "file.",
              true},
             options.sheet}};
}

std::string_view toString(ColumnType type)
{
    constexpr std::array names{"number", "date", "text", "index", "empty"};
    return names.at(std::to_underlying(type));
}

std::string TableColumn::getLabel() const
{
    return header.empty() ? std::format("column {}", index + 1) : quoteCell(header);
}

TableReader::TableReader(const Path& path, const TableOptions& options)
    : sourceName_(path.string()), source_(openFileSource(path, options))
{
}

TableReader::TableReader(std::string_view text, std::string sourceName, const TableOptions& options)
    : sourceName_(std::move(sourceName)),
      source_(openMemoryText(std::string(text), 0, sourceName_, options))
{
}

TableReader::TableReader(TableReader&&) noexcept = default;
TableReader& TableReader::operator=(TableReader&&) noexcept = default;
TableReader::~TableReader() = default;

const std::vector<TableColumn>& TableReader::getColumns() const
{
    return source_->columns;
}

bool TableReader::hasHeader() const
{
    return !std::ranges::all_of(getColumns(), &std::string::empty, &TableColumn::header);
}

const std::vector<TextRow>& TableReader::getMetadataRows() const
{
    return source_->metadataRows;
}

std::vector<TextRow> TableReader::getPreviewRows(std::size_t rowCount) const
{
    return source_->getPreviewRows(rowCount);
}

std::size_t TableReader::getColumnIndex(std::string_view selector) const
{
    selector = trimSpaces(selector);
    if (const auto number = parsePlainInteger(selector);
        number && *number >= 1 && *number <= std::ssize(getColumns()))
        return *number - 1;
    // The most exact match decides: the header before the name, and then the same in lower case.
    for (const bool ignoresCase : {false, true}) {
        const auto normalise = [&](std::string_view text) {
            return ignoresCase ? toLowerCase(std::string(text)) : std::string(text);
        };
        for (const auto field : {&TableColumn::header, &TableColumn::name}) {
            std::vector<std::size_t> numbers;
            for (const TableColumn& column : getColumns())
                if (!selector.empty() && normalise(column.*field) == normalise(selector))
                    numbers.push_back(column.index + 1);
            if (numbers.size() == 1)
                return numbers[0] - 1;
            if (numbers.size() > 1)
                throw Error(std::format("{} is ambiguous in \"{}\": it names columns {} and {}.",
                                        quoteCell(selector), sourceName_, numbers[0], numbers[1]),
                            "Select the column by its number.");
        }
    }
    throw Error(std::format("\"{}\" has no column {}.", sourceName_, quoteCell(selector)),
                std::format("Select one by name or number: {}.", formatColumnList()));
}

std::string TableReader::formatColumnList() const
{
    constexpr std::size_t maxListedCount = 24;
    std::vector<std::string> labels;
    for (const TableColumn& column : getColumns() | std::views::take(maxListedCount))
        labels.push_back(std::format("{} {}", column.index + 1,
                                     column.header.empty()
                                         ? std::format("({})", toString(column.type))
                                         : column.getLabel()));
    if (getColumns().size() > maxListedCount)
        labels.push_back(std::format("up to {}", getColumns().size()));
    return joinText(labels, ", ");
}

Table TableReader::read(const TableRequest& request, const Job& job) const
{
    Table table{.columns = std::vector<ColumnData>(request.columns.size()),
                .report = {sourceName_}};
    std::vector<bool> isUsed(getColumns().size());
    for (const ColumnRequest& column : request.columns) {
        table.report.columns.push_back(getColumns().at(column.index));
        if (!column.unit.empty())
            table.report.columns.back().unit = column.unit;
        isUsed[column.index] = true;
    }
    for (const TableColumn& column : getColumns())
        if (!isUsed[column.index] && (column.type != ColumnType::Empty || !column.header.empty()))
            table.report.unusedColumns.push_back(column);
    source_->readRows(request, table, job);
    if (table.report.rowCount == 0)
        throw Error(std::format("\"{}\" contains no complete data rows.", sourceName_),
                    "Fill in the missing values, or select other columns.");
    return table;
}

} // namespace oscilab
