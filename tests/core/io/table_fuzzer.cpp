// Fuzz target: reads arbitrary bytes as a table in any format. docs/architecture.md says how to
// run it under libFuzzer.
#include "core/base/error.h"
#include "core/io/table/table.h"
#include "core/io/table/units.h"
#include "core/io/temporary_directory.h"

#include <cstdint>
#include <cstdlib>
#include <fstream>

namespace oscilab::testing {
namespace {

void readEveryColumn(const TableReader& reader)
{
    reader.getPreviewRows(4);
    parseNamedValues(reader.getMetadataRows());
    TableRequest request{.missingValues = MissingValues::SkipRow, .maxRowCount = 1 << 16};
    for (const TableColumn& column : reader.getColumns())
        if (column.type != ColumnType::Empty && request.columns.size() < 64)
            request.columns.push_back({column.index, column.type == ColumnType::Text});
    const Table table = reader.read(request);
    formatImportReport(table.report);
    for (const ColumnData& column : table.columns)
        if (column.numbers.size() + column.texts.size() != table.report.rowCount)
            std::abort();
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const TemporaryDirectory directory;
    const Path path = directory.getPath() / "table";
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
    TableOptions options{.isSeries = size % 2 == 1};
    if (size % 5 == 0)
        options.isHeaderRow = [](const TextRow& row) { return row[0] == "file"; };
    try {
        readEveryColumn(TableReader(path, options));
    } catch (const Error&) { // any other exception is a defect
    }
    return 0;
}

} // namespace oscilab::testing
