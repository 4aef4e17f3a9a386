#include "core/experiment/repeat_comparison.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

/// A saved run stores every non-finite value as null.
bool areResultsEqual(double first, double second)
{
    if (!std::isfinite(first) || !std::isfinite(second))
        return std::isfinite(first) == std::isfinite(second);
    return std::abs(first - second) <= 1e-6 * std::max(std::abs(first), std::abs(second));
}

std::vector<std::string> describeMetricChanges(const SavedRun& stored, const SavedRun& repeated)
{
    std::vector<std::string> changes;
    for (const MetricDescriptor& storedMetric : stored.metrics) {
        const auto match =
            std::ranges::find(repeated.metrics, storedMetric.key, &MetricDescriptor::key);
        const MetricDescriptor& metric = match == repeated.metrics.end() ? storedMetric : *match;
        const auto findValue = [&](const SavedRun& run) -> double {
            return run.result.values.contains(metric.key) ? run.result.values.at(metric.key) : NAN;
        };
        const auto formatValue = [](const MetricDescriptor& descriptor, double value) {
            return std::isfinite(value) ? formatMetricValue(descriptor, value, 7) : "undefined";
        };
        const bool isSameQuantity = storedMetric.label == metric.label;
        if (!areResultsEqual(findValue(stored), findValue(repeated)))
            changes.push_back(
                std::format("{} was {}, and {}is now {}.", storedMetric.label,
                            formatValue(isSameQuantity ? metric : storedMetric, findValue(stored)),
                            isSameQuantity ? "" : metric.label + " ",
                            formatValue(metric, findValue(repeated))));
    }
    return changes;
}

std::vector<float> listSweepMeans(const SavedRun& run)
{
    if (run.result.figures.empty())
        return {};
    const Figure& figure = run.result.figures.front();
    return figure.curves.empty() ? asSpan(figure.heatMap) | std::ranges::to<std::vector<float>>()
                                 : figure.curves.front().y;
}

std::vector<std::string> describeSweepChanges(const SavedRun& stored, const SavedRun& repeated)
{
    if (stored.experiment.sweep == repeated.experiment.sweep &&
        std::ranges::equal(listSweepMeans(stored), listSweepMeans(repeated), areResultsEqual))
        return {};
    return {"The saved sweep's summary was: " + stored.result.summary};
}

void addSettingChanges(const Json& stored, const Json& repeated, std::vector<std::string>& changes)
{
    // A key that the saved run lacks was added to Oscilab later.
    for (const auto& item : stored.items())
        if (repeated.contains(item.key()) &&
            formatJsonValue(item.value()) != formatJsonValue(repeated[item.key()]) &&
            item.value() != repeated[item.key()])
            changes.push_back(std::format("The setting {} was {}, and is now {}.", item.key(),
                                          formatJsonValue(item.value()),
                                          formatJsonValue(repeated[item.key()])));
}

} // namespace

RepeatComparison compareRepeat(const SavedRun& stored, const SavedRun& repeated)
{
    RepeatComparison comparison{stored.experiment.sweep.axes.empty()
                                    ? describeMetricChanges(stored, repeated)
                                    : describeSweepChanges(stored, repeated)};
    comparison.lacksInputHashes =
        stored.inputs.empty() &&
        std::ranges::any_of(repeated.inputs, [&](const InputRecord& input) {
            return stored.experiment.files.contains(input.role);
        });
    if (!comparison.lacksInputHashes)
        comparison.inputChanges = describeInputChanges(stored.inputs, repeated.inputs);

    std::vector<std::string>& changes = comparison.settingChanges;
    addSettingChanges(stored.experiment.settings, repeated.experiment.settings, changes);
    if (stored.experiment.content != repeated.experiment.content)
        changes.emplace_back("The drawn content has changed.");
    if (stored.experiment.sweep != repeated.experiment.sweep)
        changes.emplace_back("The sweep's axes, seeds or metric have changed.");
    if (stored.engine != repeated.engine)
        changes.push_back(
            std::format("The engine was {}, and is now {}.", stored.engine, repeated.engine));
    if (stored.version != repeated.version)
        changes.push_back(std::format("The Oscilab version was {}, and is now {}.", stored.version,
                                      repeated.version));
    return comparison;
}

std::string RepeatComparison::formatReport() const
{
    std::vector<std::string> lines{resultChanges.empty()
                                       ? "The result matches the saved run."
                                       : "The result differs from the saved run."};
    for (const auto* changes : {&resultChanges, &inputChanges, &settingChanges})
        lines.append_range(*changes);
    if (lacksInputHashes)
        lines.emplace_back("The saved run has no hashes of its inputs, which may have changed.");
    else if (!resultChanges.empty() && inputChanges.empty() && settingChanges.empty())
        lines.emplace_back("Its inputs and settings are unchanged, so the cause is the CPU type "
                           "or the build of Oscilab.");
    return joinText(lines, "\n");
}

} // namespace oscilab
