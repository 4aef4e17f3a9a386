#pragma once

#include "core/base/job.h"
#include "core/io/table/table.h"

#include <string>
#include <vector>

namespace oscilab::cli {

/// Returns a Job that reports progress on standard error: one updating line on a terminal,
/// otherwise one line per stage.
Job makeConsoleJob();

/// Removes the progress line from a terminal.
void clearProgress();

/// Writes `text` to standard error, and ignores a failure: a log must not end a job.
void printDiagnostic(std::string_view text);

/// Writes `text` to standard output and flushes it. Throws an Error on failure; a broken pipe
/// raises SIGPIPE instead, as in other programs of a pipeline.
void printOutput(std::string_view text);

/// Prints `message` as one line on standard error.
void printWarning(std::string_view message);

/// Prints `report` on standard error, unless no file was imported.
void printImportReport(const ImportReport& report);

/// Formats `rows` in columns: the first is left-aligned and the others are right-aligned.
std::string formatTable(const std::vector<std::vector<std::string>>& rows);

/// Formats 0.953 as "95.3 %".
std::string formatPercent(double fraction);

} // namespace oscilab::cli
