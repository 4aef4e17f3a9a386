#include "core/io/table/table_source.h"

#include "core/base/memory.h"

#include <algorithm>
#include <format>
#include <memory>

namespace oscilab {

ByteStreamFactory makeFileStreamFactory(const Path& path)
{
    return [path]() -> ByteStream {
        return [path, file = std::make_shared<std::ifstream>(openInputFile(path))](
                   std::span<char> buffer) {
            if (file->read(buffer.data(), std::ssize(buffer)).bad())
                throw Error(std::format("Cannot read all bytes of \"{}\".", path.string()),
                            "Check the disk, and that no other process is writing the file.");
            return static_cast<std::size_t>(file->gcount());
        };
    };
}

ByteStreamFactory makeMemoryStreamFactory(std::string bytes)
{
    return [shared = std::make_shared<const std::string>(std::move(bytes))]() -> ByteStream {
        return [shared, offset = std::size_t{0}](std::span<char> buffer) mutable {
            const std::size_t byteCount = shared->copy(buffer.data(), buffer.size(), offset);
            offset += byteCount;
            return byteCount;
        };
    };
}

void recordSkippedRow(ImportReport& report, std::string_view reason, std::size_t lineNumber)
{
    const auto entry = std::ranges::find(report.skippedRows, reason, &SkippedRows::reason);
    if (entry == report.skippedRows.end())
        report.skippedRows.push_back({std::string(reason), 1, lineNumber});
    else
        ++entry->rowCount;
}

std::size_t computeMaxRowCount(const TableRequest& request)
{
    std::size_t rowBytes = request.recordsLineNumbers ? sizeof(std::size_t) : 0;
    for (const ColumnRequest& column : request.columns)
        rowBytes += column.isText ? sizeof(std::string) : sizeof(double);
    const double maxBytes =
        std::min<double>(maxTableValueCount * sizeof(double), getMemoryLimitBytes() / 2);
    return std::min(request.maxRowCount,
                    static_cast<std::size_t>(maxBytes) / std::max(rowBytes, sizeof(double)));
}

Error makeRowLimitError(std::string_view sourceName, std::size_t maxRowCount)
{
    return {std::format("\"{}\" exceeds the limit of {} rows.", sourceName, maxRowCount),
            "Downsample the table, or split the file."};
}

Error makeSizeLimitError(std::string_view sourceName, std::size_t maxBytes)
{
    return {std::format("\"{}\" exceeds the limit of {} MiB of decompressed data.", sourceName,
                        maxBytes >> 20),
            "Split the file, or save the table as CSV or .npy."};
}

std::string quoteCell(std::string_view cell)
{
    constexpr std::size_t maxLength = 60;
    std::size_t length = std::min(cell.size(), maxLength);
    while (length > 0 && length < cell.size() && (cell[length] & 0xC0) == 0x80)
        --length;
    std::string text(cell.substr(0, length));
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return std::format("\"{}{}\"", text, length < cell.size() ? "..." : "");
}

} // namespace oscilab
