#include "core/reservoir_lab/instrument/trace_file.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/table/units.h"
#include "core/reservoir_lab/instrument/trace_timing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <optional>
#include <ranges>
#include <utility>

namespace oscilab {
namespace {

constexpr double overRangeMagnitude = 1e37; // SCPI writes 9.9e37 for infinity

constexpr auto scopeRateRemedy = "Specify the oscilloscope's sample rate with --scope-rate.";

std::optional<double> parseSecondsPerUnit(std::string_view text)
{
    const std::optional<Unit> unit = parseUnit(text);
    return unit && unit->quantity == Quantity::Time ? std::optional(unit->scale) : std::nullopt;
}

bool namesTime(const TableColumn& column)
{
    const std::vector<std::string> words = splitIntoWords(column.name);
    const std::string name = joinText(words, "");
    return parseSecondsPerUnit(column.unit) ||
           (column.unit.empty() &&
            (name == "t" || name == "timestamp" || std::ranges::contains(words, "time")));
}

struct TraceColumns {
    std::optional<TableColumn> time; ///< may be an index
    TableColumn response;
    bool isTimeAssumed = false; ///< only its position suggests that it is the time
};

[[noreturn]] void throwAmbiguousTraceColumn(const TableReader& reader, std::string_view role,
                                            std::span<const TableColumn> columns,
                                            std::string_view option)
{
    throw Error(std::format("\"{}\" is ambiguous: the {} could be {}.", reader.getSourceName(),
                            role,
                            joinText(columns | std::views::take(12) |
                                         std::views::transform(&TableColumn::getLabel),
                                     " or ")),
                std::format("Select it by name or number with {}.", option));
}

TraceColumns selectTraceColumns(const TableReader& reader, const ScopeSettings& scope)
{
    const std::vector<TableColumn>& all = reader.getColumns();
    std::optional<TableColumn> response;
    if (!scope.column.empty() && scope.column != "0")
        response = all[reader.getColumnIndex(scope.column)];
    const auto listColumns = [&](const auto& predicate) {
        return all | std::views::filter([&](const TableColumn& column) {
                   return (!response || column.index != response->index) && predicate(column);
               }) |
               std::ranges::to<std::vector>();
    };
    const auto listColumnsOfType = [&](ColumnType type) {
        return listColumns([&](const TableColumn& column) { return column.type == type; });
    };
    std::vector<TableColumn> numbers = listColumnsOfType(ColumnType::Number);

    TraceColumns columns;
    const auto times = listColumns([](const TableColumn& column) {
        return column.type == ColumnType::Number && namesTime(column);
    });
    if (!scope.timeColumn.empty()) {
        columns.time = all[reader.getColumnIndex(scope.timeColumn)];
    } else if (times.size() > 1) {
        throwAmbiguousTraceColumn(reader, "time", times, "--time-column");
    } else if (times.size() == 1) {
        columns.time = times[0];
    } else if (numbers.size() > (response ? 0 : 1) && !parseUnit(numbers[0].unit) &&
               (!response || numbers[0].index < response->index)) {
        columns.time = numbers[0];
        columns.isTimeAssumed = true;
    } else if (const auto indices = listColumnsOfType(ColumnType::RowIndex); !indices.empty()) {
        columns.time = indices[0];
    } else if (const auto dates = listColumnsOfType(ColumnType::Date);
               dates.size() == 1 && scope.rateMsps == 0) {
        columns.time = dates[0];
    }
    if (columns.time)
        std::erase_if(numbers, [&](const TableColumn& column) {
            return column.index == columns.time->index;
        });
    if (!response && numbers.size() > 1)
        throwAmbiguousTraceColumn(reader, "response", numbers, "--column");
    if (!response && numbers.empty())
        throw Error(std::format("\"{}\" has no column of numbers for the response: it has {}.",
                                reader.getSourceName(), reader.formatColumnList()),
                    "Save the trace with units in the header only.");
    columns.response = response ? *response : numbers[0];
    return columns;
}

/// The sample interval in seconds that the file's metadata states.
std::optional<double> findSampleInterval(const TableReader& reader)
{
    static constexpr auto intervalNames = std::to_array<std::string_view>(
        {"increment", "xincrement", "xinc", "xincr", "sampleinterval", "samplinginterval",
         "sampleperiod", "samplingperiod", "tinterval", "deltat", "dt"});
    static constexpr auto rateNames =
        std::to_array<std::string_view>({"samplerate", "samplingrate", "samplingfrequency", "fs"});
    for (NamedValue& entry : parseNamedValues(reader.getMetadataRows())) {
        std::erase(entry.name, ' ');
        const bool isRate = std::ranges::contains(rateNames, entry.name);
        const std::optional<Unit> unit = parseUnit(entry.unit);
        if (entry.value > 0 && (isRate || std::ranges::contains(intervalNames, entry.name)) &&
            (unit || entry.unit.empty())) {
            const double value = entry.value * (unit ? unit->scale : 1);
            return isRate ? 1 / value : value;
        }
    }
    return std::nullopt;
}

/// Removes the rows that have no time or no sample. `times` may be empty, in which case a missing
/// sample within the trace repeats the previous one.
void removeMissingSamples(std::vector<double>& times, std::vector<double>& samples,
                          ImportReport& report)
{
    while (!samples.empty() && std::isnan(samples.back()))
        samples.pop_back();
    std::size_t count = 0;
    std::size_t heldCount = 0;
    for (std::size_t row = 0; row < samples.size(); ++row) {
        if (times.empty() && count > 0 && std::isnan(samples[row])) {
            samples[count] = samples[count - 1];
            ++count;
            ++heldCount;
        } else if (!std::isnan(samples[row]) && (times.empty() || std::isfinite(times[row]))) {
            if (!times.empty())
                times[count] = times[row];
            samples[count++] = samples[row];
        }
    }
    samples.resize(count);
    times.resize(times.empty() ? 0 : count);
    if (count < report.rowCount)
        report.skippedRows.push_back({"missing value", report.rowCount - count});
    if (heldCount > 0)
        report.notes.push_back(
            std::format("Missing samples that repeat the previous one: {}.", heldCount));
    report.rowCount = count;
}

/// Replaces over-range samples with the extremes of the others, and reports them.
void clampOverRange(std::vector<double>& samples, ImportReport& report)
{
    double minimum = overRangeMagnitude;
    double maximum = -overRangeMagnitude;
    for (const double sample : samples) {
        if (std::abs(sample) < overRangeMagnitude) {
            minimum = std::min(minimum, sample);
            maximum = std::max(maximum, sample);
        }
    }
    if (minimum >= maximum)
        throw Error(std::format("The response in \"{}\" is constant or entirely over range.",
                                report.sourceName),
                    "Check --column, and the oscilloscope's vertical range.");
    std::size_t overRangeCount = 0;
    for (double& sample : samples) {
        if (sample < minimum || sample > maximum) {
            ++overRangeCount;
            sample = std::clamp(sample, minimum, maximum);
        }
    }
    if (overRangeCount > 0)
        report.notes.push_back(
            std::format("Over-range samples: {} ({:.2g} %), clipped to the range of the others.",
                        overRangeCount, 100.0 * overRangeCount / samples.size()));
}

/// Completes "The time, column 1, ..." if `times` cannot be time stamps.
std::optional<std::string> findTimeDefect(const std::vector<double>& times)
{
    if (const auto next = std::ranges::is_sorted_until(times); next != times.end())
        return std::format("decreases from {} to {} at sample {}", next[-1], *next,
                           next - times.begin() + 1);
    if (!std::isnormal((times.back() - times.front()) / 1e12))
        return "does not increase";
    return std::nullopt;
}

/// `typicalStep` is in the unit of `time`.
double findSecondsPerUnit(const TableReader& reader, const TableColumn& time, double typicalStep,
                          double nodeSeconds, ImportReport& report)
{
    if (const auto seconds = parseSecondsPerUnit(time.unit))
        return *seconds;
    if (time.type == ColumnType::Date)
        return 1;
    if (time.type == ColumnType::RowIndex || std::abs(typicalStep - 1) < 1e-9)
        if (const auto interval = findSampleInterval(reader))
            return *interval;
    if (time.type == ColumnType::RowIndex)
        throw Error(std::format("\"{}\" numbers its samples, but states no sample interval.",
                                report.sourceName),
                    scopeRateRemedy);
    for (const std::string_view symbol : {"s", "ms", "us", "ns"}) {
        const double seconds = parseSecondsPerUnit(symbol).value_or(1);
        if (const double sampleCount = nodeSeconds / (typicalStep * seconds);
            sampleCount > 0.99 && sampleCount <= 990) {
            report.columns.back().unit = symbol;
            return seconds;
        }
    }
    throw Error(std::format("The time in \"{}\", {}, does not give 1 to 990 samples per node in s, "
                            "ms, us or ns.",
                            report.sourceName, time.getLabel()),
                "Specify --time-unit or --scope-rate.");
}

} // namespace

Settings describeSettings(ScopeSettings& settings)
{
    return concatSettings(
        {{{{"scope-rate", "Sample rate", "MS/s",
            "The oscilloscope's sample rate; 0 takes it from the file."},
           settings.rateMsps,
           0,
           1e6},
          {{"column", "Column", "",
            "The response column, by name or number, if there are several."},
           settings.column},
          {{"time-column", "Time column", "", "The time column, by name or number."},
           settings.timeColumn},
          {{"time-unit", "Time unit", "", "The unit of the time column, such as us."},
           settings.timeUnit}},
         describeSettings(settings.table),
         {{{"envelope", "Envelope", "",
            "The traces, but not the controls, contain the carrier oscillation: extract its "
            "amplitude."},
           settings.extractsEnvelope}}});
}

SampledTrace readTraceFile(const Path& path, const ScopeSettings& scope, double nodeSeconds,
                           const Job& job)
{
    if (!scope.timeUnit.empty() && (!parseSecondsPerUnit(scope.timeUnit) || scope.rateMsps > 0))
        throw UsageError(std::format("Invalid value \"{}\" for \"time-unit\".", scope.timeUnit),
                         "Specify s, ms, us, ns or ps, and only without --scope-rate.");
    TableOptions options = scope.table;
    options.isSeries = true;
    const TableReader reader(path, options);
    auto [time, response, isTimeAssumed] = selectTraceColumns(reader, scope);
    // The given rate, or else the file's, applies to a trace with no usable time column.
    const std::optional<double> interval =
        scope.rateMsps > 0 ? 1e-6 / scope.rateMsps : findSampleInterval(reader);
    if (!time && !interval)
        throw Error(
            std::format("\"{}\" has no time column, and states no sample interval.", path.string()),
            scopeRateRemedy);

    TableRequest request{{{response.index}}, MissingValues::Keep};
    if (time && !scope.timeUnit.empty())
        time->unit = scope.timeUnit;
    if (time)
        request.columns.push_back({.index = time->index, .unit = time->unit});
    Table table = reader.read(request, job);
    SampledTrace trace{std::move(table.columns[0].numbers), std::move(table.report)};
    ImportReport& report = trace.report;
    std::vector<double> times = time ? std::move(table.columns[1].numbers) : std::vector<double>();
    removeMissingSamples(times, trace.samples, report);
    if (trace.samples.size() < 2)
        throw Error(std::format("\"{}\" contains fewer than two samples.", path.string()),
                    "Save the complete trace.");

    if (const auto defect = time ? findTimeDefect(times) : std::nullopt; time && defect) {
        if (scope.rateMsps == 0)
            throw Error(std::format("The time in \"{}\", {}, {}.", path.string(), time->getLabel(),
                                    *defect),
                        "Save one acquisition per file, select another --time-column, or specify "
                        "--scope-rate.");
        if (isTimeAssumed && scope.column.empty())
            throwAmbiguousTraceColumn(reader, "response", std::array{*time, response}, "--column");
        report.unusedColumns.push_back(*std::exchange(time, std::nullopt));
        report.columns.pop_back();
    }
    clampOverRange(trace.samples, report);
    if (!time) {
        report.sampleRateHz = 1 / interval.value_or(1);
        return trace;
    }

    const tasks::TraceTiming timing = tasks::resampleUniformly(std::move(times), trace.samples);
    const double secondsPerUnit =
        scope.rateMsps > 0
            ? 1e-6 / scope.rateMsps / timing.typicalStep
            : findSecondsPerUnit(reader, *time, timing.typicalStep, nodeSeconds, report);
    report.sampleRateHz = 1 / (timing.step * secondsPerUnit);
    if (timing.isResampled)
        report.notes.push_back(
            std::format("The time steps are uneven, so the trace was resampled. "
                        "Steps over 1.5 times the median: {}; the longest is {:.3g} nodes.",
                        timing.gapCount, timing.maxStep * secondsPerUnit / nodeSeconds));
    std::ranges::reverse(report.columns); // the time first
    return trace;
}

} // namespace oscilab
