#include "app/cli/console.h"

#include "core/io/file_descriptor.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <format>
#include <mutex>

namespace oscilab::cli {
namespace {

bool isStderrTerminal()
{
    static const bool isTerminal = ::isatty(STDERR_FILENO) != 0;
    return isTerminal;
}

/// Width of `text` in code points, not UTF-8 bytes.
std::size_t getDisplayWidth(const std::string& text)
{
    return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

} // namespace

Job makeConsoleJob()
{
    return {[](std::string_view stage, double fraction) {
        static std::mutex mutex;
        static std::string lastLine;
        const std::string line = isStderrTerminal()
                                     ? std::format("\r\033[K{} {:.0f} %", stage, 100 * fraction)
                                     : std::format("{}\n", stage);
        const std::scoped_lock lock(mutex);
        if (line != lastLine)
            printDiagnostic(lastLine = line);
    }};
}

void clearProgress()
{
    if (isStderrTerminal())
        printDiagnostic("\r\033[K");
}

void printDiagnostic(std::string_view text)
{
    writeAllBytes(STDERR_FILENO, text);
}

void printOutput(std::string_view text)
{
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
        return;
    if (errno == EPIPE) {
        std::signal(SIGPIPE, SIG_DFL);
        std::raise(SIGPIPE);
    }
    throw Error("The result could not be written to standard output.",
                "Redirect it to a writable file with free space.");
}

void printWarning(std::string_view message)
{
    clearProgress();
    printDiagnostic(std::format("oscilab-cli: {}\n", message));
}

void printImportReport(const ImportReport& report)
{
    if (!report.sourceName.empty())
        printWarning(formatImportReport(report));
}

std::string formatTable(const std::vector<std::vector<std::string>>& rows)
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t c = 0; c < row.size(); ++c)
            widths[c] = std::max(widths[c], getDisplayWidth(row[c]));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < row.size(); ++c) {
            const std::string padding(widths[c] - getDisplayWidth(row[c]), ' ');
            text += c == 0 ? row[c] + padding : "  " + padding + row[c];
        }
        text += '\n';
    }
    return text;
}

std::string formatPercent(double fraction)
{
    return std::format("{:.1f} %", 100 * fraction);
}

} // namespace oscilab::cli
