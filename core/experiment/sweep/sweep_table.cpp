#include "core/experiment/sweep/sweep_table.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/experiment/migrations.h"
#include "core/io/csv.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

std::vector<std::string> makeSweepHeaders(const SweepPlan& plan)
{
    std::vector<std::string> headers{"point"};
    std::ranges::transform(plan.getAxes(), std::back_inserter(headers), &SweepAxis::key);
    headers.emplace_back("seed");
    std::ranges::transform(plan.getMetrics(), std::back_inserter(headers), &MetricDescriptor::key);
    headers.insert(headers.end(), {"error", "seconds", "experiment"});
    return headers;
}

std::string formatSweepRow(const SweepPlan& plan, int point, const PointResult& result)
{
    std::string row = std::format("{},{},", point, joinText(plan.getCoordinates(point), ","));
    // Ten digits, so that a spreadsheet saves them unchanged.
    for (const double value : result.values)
        row += std::isfinite(value) ? std::format("{:.10g},", value) : ",";
    if (!result.error.empty()) {
        std::string oneLine = result.error;
        std::ranges::replace(oneLine, '\n', ' ');
        row += formatCsvLine(std::array{oneLine});
        row.pop_back();
    }
    return row + std::format(",{:.4f},{}\n", result.seconds,
                             result.fingerprint.empty()
                                 ? plan.computePointFingerprint(*plan.makePointRunner(point))
                                 : result.fingerprint);
}

/// The same text for all the ways in which a spreadsheet may rewrite a value.
std::string normaliseCoordinate(const std::string& cell)
{
    const auto number = parseCellNumber(cell);
    return number ? std::format("{:.14g}", *number) : toLowerCase(cell);
}

bool isVersion1Row(const CsvRow& row)
{
    return !row.cells.back().starts_with("v2-");
}

/// Decides which point of a plan, if any, each row of a table is a run of. Every row has the
/// cells of makeSweepHeaders().
class SweepRowMatcher {
public:
    SweepRowMatcher(const SweepPlan& plan, std::span<const CsvRow> rows) : plan_(plan), rows_(rows)
    {
        for (const SweepAxis& axis : plan.getAxes()) {
            auto& indices = valueIndices_.emplace_back();
            for (const auto& [index, value] : std::views::enumerate(axis.values))
                indices.emplace(normaliseCoordinate(value), static_cast<int>(index));
        }
    }

    std::optional<int> findPoint(const CsvRow& row) const
    {
        std::array axisIndices{0, 0};
        for (std::size_t axis = 0; axis < valueIndices_.size(); ++axis) {
            const auto match = valueIndices_[axis].find(normaliseCoordinate(row.cells[axis + 1]));
            if (match == valueIndices_[axis].end())
                return std::nullopt;
            axisIndices[axis] = match->second;
        }
        const double seedIndex =
            parseCellNumber(row.cells[valueIndices_.size() + 1]).value_or(NAN) -
            plan_.getFirstSeed();
        if (seedIndex != std::round(seedIndex) || seedIndex < 0 ||
            seedIndex >= plan_.getSeedCount())
            return std::nullopt;
        return plan_.getPointIndex(axisIndices[0], axisIndices[1], static_cast<int>(seedIndex));
    }

    /// Computed once for all the seeds of `point`.
    const std::string& getFingerprint(int point)
    {
        std::string& fingerprint = fingerprints_[point / plan_.getSeedCount()];
        if (fingerprint.empty())
            fingerprint = plan_.computePointFingerprint(*plan_.makePointRunner(point));
        return fingerprint;
    }

    bool matchesFingerprint(const CsvRow& row, int point)
    {
        if (!isVersion1Row(row))
            return row.cells.back() == getFingerprint(point);
        if (!version1Fingerprint_) {
            version1Fingerprint_ = plan_.computeVersion1Fingerprint(plan_.getExperiment().sweep);
            if (version1Fingerprint_ != row.cells.back())
                version1Fingerprint_ = plan_.computeVersion1Fingerprint(inferSweep());
        }
        return !row.cells.back().empty() && version1Fingerprint_ == row.cells.back();
    }

private:
    /// The axis values and seed count of the sweep that wrote the table, if it was complete.
    SweepSpec inferSweep() const
    {
        SweepSpec sweep;
        for (const SweepAxis& axis : plan_.getAxes())
            sweep.axes.push_back({axis.key});
        for (const CsvRow& row : rows_) {
            const std::optional<int> point = findPoint(row);
            if (!point)
                return plan_.getExperiment().sweep;
            const std::vector<std::string> coordinates = plan_.getCoordinates(*point);
            for (auto [axis, value] : std::views::zip(sweep.axes, coordinates))
                if (!std::ranges::contains(axis.values, value))
                    axis.values.push_back(value);
            sweep.seedCount = std::max(sweep.seedCount, *point % plan_.getSeedCount() + 1);
        }
        return sweep;
    }

    const SweepPlan& plan_;
    std::span<const CsvRow> rows_;
    std::vector<std::map<std::string, int>> valueIndices_; ///< per axis, by normalised value
    std::map<int, std::string> fingerprints_;
    std::optional<std::string> version1Fingerprint_;
};

/// Removes a last line that does not end in a complete fingerprint.
void removeTruncatedRow(std::string& text, const SweepPlan& plan)
{
    constexpr std::size_t letterCount = 8;
    const std::size_t lastLineOffset = text.find_last_of("\r\n") + 1;
    std::string lastCell = text.substr(std::max(lastLineOffset, text.find_last_of(",;\t") + 1));
    std::erase_if(lastCell, [](char c) { return c == '"' || c == ' '; });
    const bool isComplete =
        lastCell.starts_with("v2-")
            ? lastCell.size() == letterCount + 3
            : lastCell.size() == letterCount &&
                  lastCell == plan.computeVersion1Fingerprint(plan.getExperiment().sweep);
    if (lastLineOffset > 0 && !isComplete)
        text.resize(lastLineOffset);
}

} // namespace

std::string formatSweepCsv(const SweepPlan& plan, const SweepResults& results)
{
    std::string text = formatCsvLine(makeSweepHeaders(plan));
    for (const auto& [point, result] : results)
        text += formatSweepRow(plan, point, result);
    return text;
}

SweepResults readSweepTable(const Path& path, const SweepPlan& plan, ForeignRowPolicy policy)
{
    const auto makeMismatchError = [&](std::string_view reason) {
        return Error(std::format("\"{}\" {}.", path.string(), reason),
                     "Move the file, or specify a different table.");
    };
    std::string text = readFile(path, 1 << 30);
    removeTruncatedRow(text, plan);

    std::vector<std::string> headers = makeSweepHeaders(plan);
    const std::vector<CsvRow> rows = parseCsv(text, path.string()).rows;
    // Metrics are only ever appended, so a table of an earlier release lacks the last ones.
    std::size_t metricCount = plan.getMetrics().size();
    for (; metricCount > 1 && !rows.empty() && rows[0].cells.size() < headers.size(); --metricCount)
        headers.erase(headers.end() - 4);
    if (policy == ForeignRowPolicy::Skip && (rows.empty() || rows[0].cells != headers))
        return {};
    if (rows.empty() || rows[0].cells != headers)
        throw makeMismatchError(std::format("does not start with this sweep's header row, {}",
                                            joinText(makeSweepHeaders(plan), ",")));
    const auto dataRows = std::span(rows).subspan(1);
    for (const CsvRow& row : dataRows)
        if (row.cells.size() != headers.size())
            throw makeMismatchError(std::format("has {} cells on line {}, but {} were expected",
                                                row.cells.size(), row.lineNumber, headers.size()));

    SweepRowMatcher matcher(plan, dataRows);
    const std::size_t errorColumn = headers.size() - 3;
    SweepResults results;
    for (const CsvRow& row : dataRows) {
        const std::optional<int> point = matcher.findPoint(row);
        if (!point || !matcher.matchesFingerprint(row, *point)) {
            if (policy == ForeignRowPolicy::Skip)
                continue;
            if (point)
                throw makeMismatchError(
                    std::format("has a result for different settings, files or engine on line {}",
                                row.lineNumber));
            throw Error(
                std::format("\"{}\" has axis values or a seed outside this sweep on line {}.",
                            path.string(), row.lineNumber),
                "To extend a sweep, keep all its values and seeds. Otherwise specify a "
                "different table.");
        }
        const auto parseNumberAt = [&](std::size_t column) {
            const auto number = parseCellNumber(row.cells[column]);
            if (!number && !row.cells[column].empty())
                throw makeMismatchError(
                    std::format("has no number on line {}, column {}", row.lineNumber, column + 1));
            return number.value_or(NAN);
        };
        PointResult result{{},
                           removeFormulaEscape(row.cells[errorColumn]),
                           parseNumberAt(errorColumn + 1),
                           matcher.getFingerprint(*point)};
        for (std::size_t c = errorColumn - metricCount; c < errorColumn; ++c)
            result.values.push_back(parseNumberAt(c));
        result.values.resize(plan.getMetrics().size(), NAN);
        // As a failed point, it keeps its values until the sweep is resumed, and is then run again.
        if (isVersion1Row(row) && result.error.empty())
            result.error = describeRevisedResult(plan.makePointRunner(*point)->toExperiment());
        results[*point] = std::move(result);
    }
    return results;
}

SweepTable::SweepTable(const SweepPlan& plan, const Path& path) : plan_(plan), file_(path)
{
    if (std::filesystem::file_size(path) > 0)
        results_ = readSweepTable(path, plan);
    writeSortedRows();
}

void SweepTable::appendResult(int point, const PointResult& result)
{
    file_.appendBytes(formatSweepRow(plan_, point, result));
    results_[point] = result;
}

void SweepTable::mergeResults(const SweepResults& otherResults)
{
    for (const auto& [point, result] : otherResults)
        if (result.error.empty() || !results_.contains(point))
            results_[point] = result;
}

void SweepTable::writeSortedRows()
{
    file_.replaceContents(formatSweepCsv(plan_, results_));
}

} // namespace oscilab
