#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/experiment/sweep/sweep.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>

namespace oscilab {
namespace {

constexpr int maxSectionCount = 5;

/// Statistics over the seeds, for each pair of axis indices. NaN where too few runs have finished.
struct SeedStatistics {
    Matrix mean;
    Matrix deviation;
};

SeedStatistics computeSeedStatistics(const SweepPlan& plan, const SweepResults& results,
                                     std::size_t metricIndex)
{
    const Matrix nanMatrix = Matrix::Constant(plan.getAxisLength(0), plan.getAxisLength(1), NAN);
    SeedStatistics statistics{nanMatrix, nanMatrix};
    for (int cell = 0; cell < nanMatrix.size(); ++cell) {
        std::vector<double> values;
        for (auto run = results.lower_bound(cell * plan.getSeedCount());
             run != results.end() && run->first < (cell + 1) * plan.getSeedCount(); ++run)
            if (std::isfinite(run->second.values[metricIndex]))
                values.push_back(run->second.values[metricIndex]);
        const Eigen::Map<Eigen::ArrayXd> valueArray(values.data(), std::ssize(values));
        if (!values.empty())
            statistics.mean(cell) = static_cast<float>(valueArray.mean());
        if (values.size() > 1)
            statistics.deviation(cell) = static_cast<float>(std::sqrt(
                (valueArray - valueArray.mean()).square().sum() / (valueArray.size() - 1.0)));
    }
    return statistics;
}

std::size_t findMetricIndex(const SweepPlan& plan, const std::string& key)
{
    const auto found = std::ranges::find(plan.getMetrics(), key, &MetricDescriptor::key);
    return found == plan.getMetrics().end() ? 0 : found - plan.getMetrics().begin();
}

/// How the values of a sweep's axis are drawn.
struct AxisLayout {
    std::vector<int> order;                 ///< the index of each value, from left to right
    std::vector<double> positions;          ///< ascending, in that order
    std::vector<std::string> categoryNames; ///< empty for a numeric axis
    bool isLogarithmic = false;
};

/// The smallest gap between ascending `positions`, as a fraction of their range.
double computeMinGapFraction(const std::vector<double>& positions)
{
    const auto gaps = positions | std::views::pairwise_transform(
                                      [](double low, double high) { return high - low; });
    return std::ranges::min(gaps) / (positions.back() - positions.front());
}

std::vector<double> parseAxisNumbers(const SweepAxis& axis)
{
    std::vector<double> numbers;
    for (const std::string& value : axis.values) {
        const std::optional<double> number = parseNumber(value);
        if (!number)
            return {};
        numbers.push_back(*number);
    }
    return numbers;
}

AxisLayout makeAxisLayout(const SweepAxis& axis)
{
    AxisLayout layout{std::vector<int>(axis.values.size())};
    std::ranges::iota(layout.order, 0);
    const std::vector<double> numbers = parseAxisNumbers(axis);
    if (numbers.size() < 2) {
        layout.positions.assign(layout.order.begin(), layout.order.end());
        layout.categoryNames = axis.values;
        return layout;
    }
    std::ranges::sort(layout.order, {}, [&](int index) { return numbers[index]; });
    std::vector<double> logarithms;
    for (const int index : layout.order) {
        layout.positions.push_back(numbers[index]);
        logarithms.push_back(std::log(numbers[index]));
    }
    layout.isLogarithmic =
        layout.positions.front() > 0 && layout.positions.back() >= 5 * layout.positions.front() &&
        computeMinGapFraction(logarithms) > 1.5 * computeMinGapFraction(layout.positions);
    return layout;
}

int findNearestValueIndex(const SweepAxis& axis, double position, const AxisStyle& style)
{
    const AxisLayout layout = makeAxisLayout(axis);
    const std::vector<double> edges =
        computeCellEdges(layout.positions, layout.categoryNames.empty() &&
                                               style.isLogarithmic.value_or(layout.isLogarithmic));
    const auto innerEdges = std::span(edges).subspan(1, edges.size() - 2);
    return layout.order[std::ranges::upper_bound(innerEdges, position) - innerEdges.begin()];
}

Curve makeSection(const SweepPlan& plan, const AxisLayout& layout, std::string name,
                  const SeedStatistics& statistics, int column, Curve::Style style)
{
    Curve curve{std::move(name), layout.positions, {}, style};
    for (const int row : layout.order) {
        curve.y.push_back(statistics.mean(row, column));
        if (plan.getSeedCount() > 1)
            curve.errorBars.push_back(statistics.deviation(row, column));
    }
    return curve;
}

std::string formatSectionName(const std::string& value)
{
    const auto number = parseNumber(value);
    return !number || *number == std::round(*number) ? value : std::format("{:.4g}", *number);
}

/// One row per value: the number, or for categories the index into the label list of that name.
void addAxisArray(const SweepAxis& axis, const std::string& name, ExperimentResult& result)
{
    const std::vector<double> numbers = parseAxisNumbers(axis);
    Matrix& values = result.arrays[name];
    values.resize(std::ssize(axis.values), 1);
    for (Index i = 0; i < values.rows(); ++i)
        values(i) = numbers.empty() ? static_cast<float>(i) : static_cast<float>(numbers[i]);
    if (numbers.empty())
        result.labelLists[name] = axis.values;
}

std::string describeExtrema(const SweepPlan& plan, const Matrix& mean,
                            const MetricDescriptor& metric)
{
    const auto finiteMask = mean.array().isFinite();
    if (!finiteMask.any())
        return {};
    const auto describeMinimum = [&](const Matrix& sortKeys) {
        const auto cell = std::ranges::min_element(asSpan(sortKeys)) - asSpan(sortKeys).begin();
        const auto values = plan.getCoordinates(static_cast<int>(cell) * plan.getSeedCount());
        std::vector<std::string> positions;
        for (const SweepAxis& axis : plan.getAxes())
            positions.push_back(axis.key + " " + values[positions.size()]);
        return std::format("{} at {}", formatMetricValue(metric, mean(cell), 4),
                           joinText(positions, ", "));
    };
    return std::format(" {} runs from {} to {}.", metric.label,
                       describeMinimum(finiteMask.select(mean, HUGE_VALF)),
                       describeMinimum(finiteMask.select(-mean, HUGE_VALF)));
}

} // namespace

std::vector<Figure> makeSweepFigures(const SweepPlan& plan, const SweepResults& results,
                                     const std::string& metricKey)
{
    const std::size_t metricIndex = findMetricIndex(plan, metricKey);
    const MetricDescriptor& metric = plan.getMetrics()[metricIndex];
    const SeedStatistics statistics = computeSeedStatistics(plan, results, metricIndex);
    const AxisLayout x = makeAxisLayout(plan.getAxes()[0]);
    Figure sections{.title = "Sweep",
                    .xTitle = plan.getAxisTitle(0),
                    .yTitle = metric.label,
                    .xTickLabels = x.categoryNames,
                    .isXLogarithmic = x.isLogarithmic,
                    .isFraction = metric.isFraction};
    if (plan.getAxes().size() == 1) {
        sections.curves = {
            makeSection(plan, x, metric.label, statistics, 0, Curve::Style::Markers)};
        if (const std::size_t baselineIndex = findMetricIndex(plan, "baseline");
            metricIndex == 0 && baselineIndex > 0)
            sections.curves.push_back(makeSection(
                plan, x, "no reservoir", computeSeedStatistics(plan, results, baselineIndex), 0,
                Curve::Style::Reference));
        return {sections};
    }

    const AxisLayout y = makeAxisLayout(plan.getAxes()[1]);
    Figure map = sections;
    map.yTitle = plan.getAxisTitle(1);
    map.heatMap = statistics.mean(x.order, y.order);
    map.heatMapTitle = metric.label;
    map.yTickLabels = y.categoryNames;
    map.xPositions = x.positions;
    map.yPositions = y.positions;
    map.isYLogarithmic = y.isLogarithmic;

    sections.title = "Sections by " + plan.getAxisTitle(1);
    sections.legendTitle = plan.getAxisTitle(1);
    const int sectionCount = std::min(maxSectionCount, plan.getAxisLength(1));
    for (int section = 0; section < sectionCount; ++section) {
        const int column =
            y.order[section * (plan.getAxisLength(1) - 1) / std::max(sectionCount - 1, 1)];
        sections.curves.push_back(makeSection(plan, x,
                                              formatSectionName(plan.getAxes()[1].values[column]),
                                              statistics, column, Curve::Style::Markers));
    }
    return {map, sections};
}

int findNearestPoint(const SweepPlan& plan, double x, double y, const FigureStyle& style)
{
    const std::vector<SweepAxis>& axes = plan.getAxes();
    return plan.getPointIndex(findNearestValueIndex(axes[0], x, style.x),
                              axes.size() == 2 ? findNearestValueIndex(axes[1], y, style.y) : 0, 0);
}

SavedRun makeSweepRun(const SweepPlan& plan, const SweepResults& results,
                      const std::string& metricKey)
{
    const std::size_t metricIndex = findMetricIndex(plan, metricKey);
    const SeedStatistics statistics = computeSeedStatistics(plan, results, metricIndex);
    const auto successCount =
        std::ranges::count_if(results, [](const auto& run) { return run.second.error.empty(); });
    SavedRun run{plan.getExperiment(), {}, {}, plan.getEngineName(), OSCILAB_VERSION,
                 plan.getInputs()};
    run.experiment.sweep.metricKey = plan.getMetrics()[metricIndex].key;
    run.result.summary =
        std::format("{} of {} runs are done.{}", successCount, plan.getPointCount(),
                    describeExtrema(plan, statistics.mean, plan.getMetrics()[metricIndex]));
    if (const auto failed =
            std::ranges::find_if(results, [](const auto& r) { return !r.second.error.empty(); });
        failed != results.end())
        run.result.summary +=
            std::format(" {} failed, such as point {}: {}", std::ssize(results) - successCount,
                        failed->first, failed->second.error);
    run.result.figures = makeSweepFigures(plan, results, metricKey);
    run.result.arrays = {{"mean", statistics.mean}, {"deviation", statistics.deviation}};
    for (std::size_t axis = 0; axis < plan.getAxes().size(); ++axis)
        addAxisArray(plan.getAxes()[axis], std::format("axis-{}", axis + 1), run.result);
    return run;
}

} // namespace oscilab
