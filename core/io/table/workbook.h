#pragma once

#include "core/io/table/zip_archive.h"

#include <string>

namespace oscilab {

constexpr auto workbookEntryName = "xl/workbook.xml";

/// Converts a worksheet of an .xlsx file to CSV, with one line per row and ISO 8601 dates.
/// If `sheetName` is empty, it is the only sheet that has a table.
std::string convertWorksheetToCsv(const ZipArchive& archive, const std::string& sheetName,
                                  const std::string& sourceName);

} // namespace oscilab
