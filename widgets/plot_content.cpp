#include "widgets/plot_content.h"

#include "core/base/numbers.h"
#include "core/io/csv.h"
#include "core/plot/figure.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace oscilab {
namespace {

/// Accumulates the minimum and maximum of the values that a scale can display.
class ExtentAccumulator {
public:
    explicit ExtentAccumulator(bool isLogarithmic) : isLogarithmic_(isLogarithmic) {}

    void includeValue(double value)
    {
        if (!std::isfinite(value) || (isLogarithmic_ && value <= 0))
            return;
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
    }

    /// Pads the ends by fractions of the length. The result is never empty, because an axis needs
    /// a non-empty range.
    Interval getPaddedInterval(double lowFraction, double highFraction) const
    {
        if (low_ > high_)
            return isLogarithmic_ ? Interval{1, 10} : Interval{};
        if (low_ == high_)
            return isLogarithmic_ ? Interval{low_ / 2, high_ * 2}
                                  : Interval{low_ - 0.5, high_ + 0.5};
        return {interpolateOnScale({low_, high_}, -lowFraction, isLogarithmic_),
                interpolateOnScale({low_, high_}, 1 + highFraction, isLogarithmic_)};
    }

private:
    bool isLogarithmic_;
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
};

/// A limit that is not positive turns a figure's own logarithmic scale into a linear one.
bool resolveLogScale(const AxisStyle& style, bool isLogarithmicByDefault)
{
    return style.isLogarithmic.value_or(isLogarithmicByDefault && style.minimum.value_or(1) > 0 &&
                                        style.maximum.value_or(1) > 0);
}

/// If a single limit excludes all the data, the other end keeps the length of `fitted`.
Interval applyAxisLimits(Interval fitted, const AxisStyle& style, bool isLogarithmic)
{
    const Interval limited{style.minimum.value_or(fitted.low), style.maximum.value_or(fitted.high)};
    if (limited.low < limited.high || (!style.minimum && !style.maximum))
        return limited;
    const double ratio = fitted.high / fitted.low;
    const double length = fitted.high - fitted.low;
    return style.minimum
               ? Interval{limited.low, isLogarithmic ? limited.low * ratio : limited.low + length}
               : Interval{isLogarithmic ? limited.high / ratio : limited.high - length,
                          limited.high};
}

std::vector<double> computeMapEdges(const std::vector<double>& positions, Interval extent,
                                    Index cellCount, bool isLogarithmic)
{
    if (!positions.empty())
        return computeCellEdges(positions, isLogarithmic);
    std::vector<double> edges(cellCount + 1);
    for (Index i = 0; i <= cellCount; ++i)
        edges[i] = std::lerp(extent.low, extent.high,
                             static_cast<double>(i) / std::max<Index>(cellCount, 1));
    return edges;
}

double getCellCentre(Index cellIndex, const std::vector<double>& positions, Interval extent,
                     Index cellCount)
{
    return positions.empty() ? std::lerp(extent.low, extent.high, (cellIndex + 0.5) / cellCount)
                             : positions[cellIndex];
}

std::string escapeCsvCell(const QString& text)
{
    std::string cell = formatCsvLine(std::array{text.toStdString()});
    cell.pop_back();
    return cell;
}

/// Returns the entry of `names` at `position`, or `position` as a number if there is none.
std::string formatAxisCell(double position, const QStringList& names)
{
    const QString name = names.value(std::lround(position));
    if (name.isEmpty())
        return std::format("{:.10g}", position);
    return parseNumber(name.toStdString()) ? name.toStdString() : escapeCsvCell(name);
}

} // namespace

Index findCellIndex(const std::vector<double>& edges, double position)
{
    const auto upperEdge = std::ranges::upper_bound(edges, position);
    return upperEdge == edges.end() ? -1 : upperEdge - edges.begin() - 1;
}

double interpolateOnScale(Interval interval, double fraction, bool isLogarithmic)
{
    return isLogarithmic ? interval.low * std::pow(interval.high / interval.low, fraction)
                         : std::lerp(interval.low, interval.high, fraction);
}

double Trace::getX(std::size_t index) const
{
    return positions.empty() ? start + step * static_cast<double>(index) : positions[index];
}

std::size_t Trace::findLowerBound(double x) const
{
    if (!positions.empty())
        return std::ranges::lower_bound(positions, x) - positions.begin();
    return static_cast<std::size_t>(
        std::clamp(std::ceil((x - start) / step), 0.0, static_cast<double>(values.size())));
}

bool PlotContent::usesLogX() const
{
    return xNames.isEmpty() && resolveLogScale(style.x, isXLogarithmic);
}

bool PlotContent::usesLogY() const
{
    return yNames.isEmpty() && resolveLogScale(style.y, isYLogarithmic);
}

std::vector<double> PlotContent::computeXEdges(const HeatMap& map) const
{
    return computeMapEdges(map.xPositions, map.x, map.values.rows(), usesLogX());
}

std::vector<double> PlotContent::computeYEdges(const HeatMap& map) const
{
    return computeMapEdges(map.yPositions, map.y, map.values.cols(), usesLogY());
}

Interval PlotContent::getXExtent() const
{
    const bool isLogarithmic = usesLogX();
    if (xRange && (!isLogarithmic || xRange->low > 0))
        return applyAxisLimits(*xRange, style.x, isLogarithmic);
    ExtentAccumulator extent(isLogarithmic);
    for (const Trace& trace : traces) {
        std::size_t first = isLogarithmic ? trace.findLowerBound(0) : 0;
        while (isLogarithmic && first < trace.values.size() && trace.getX(first) <= 0)
            ++first;
        if (first < trace.values.size()) {
            extent.includeValue(trace.getX(first));
            extent.includeValue(trace.getX(trace.values.size() - 1));
        }
    }
    for (const HeatMap& map : maps)
        for (const double edge : computeXEdges(map))
            extent.includeValue(edge);
    const double margin = hasXMargin ? 0.02 : 0;
    return applyAxisLimits(extent.getPaddedInterval(margin, margin), style.x, isLogarithmic);
}

Interval PlotContent::getYExtent() const
{
    const bool isLogarithmic = usesLogY();
    if (yRange && (!isLogarithmic || yRange->low > 0))
        return applyAxisLimits(*yRange, style.y, isLogarithmic);
    ExtentAccumulator extent(isLogarithmic);
    for (const Trace& trace : traces) {
        for (const float value : trace.values)
            extent.includeValue(trace.baseline + trace.gain * value);
        for (std::size_t i = 0; i < trace.errors.size(); ++i) {
            extent.includeValue(trace.values[i] - trace.errors[i]);
            extent.includeValue(trace.values[i] + trace.errors[i]);
        }
    }
    for (const HeatMap& map : maps)
        for (const double edge : computeYEdges(map))
            extent.includeValue(edge);
    const double margin = traces.empty() ? 0 : 0.08;
    return applyAxisLimits(extent.getPaddedInterval(margin, margin + (hasLegendMargin ? 0.09 : 0)),
                           style.y, isLogarithmic);
}

Interval PlotContent::getColourRange(const HeatMap& map) const
{
    if (!usesLogColour())
        return applyAxisLimits(map.range, style.colour, false);
    ExtentAccumulator extent(true);
    for (const float value : asSpan(map.values))
        extent.includeValue(value);
    return applyAxisLimits(extent.getPaddedInterval(0, 0), style.colour, true);
}

QStringList PlotContent::formatReadout(double x, double y) const
{
    QStringList lines;
    const auto appendLine = [&](const QString& name, float value) {
        lines << QString("%1: %2").arg(name, QString::number(value, 'g', 4));
    };
    for (const HeatMap& map : maps) {
        const Index i = findCellIndex(computeXEdges(map), x);
        const Index j = findCellIndex(computeYEdges(map), y);
        if (i >= 0 && j >= 0)
            appendLine(map.name, map.values(i, j));
    }

    // For stacked traces, report only those whose baseline is nearest to `y`.
    const auto nearest = std::ranges::min_element(
        traces, {}, [y](const Trace& t) { return std::abs(t.baseline - y); });
    for (const Trace& trace : traces) {
        std::size_t index = trace.findLowerBound(x);
        if (trace.baseline != nearest->baseline || index == trace.values.size() ||
            x < trace.getX(0))
            continue;
        if (index > 0 && (trace.style == Trace::Style::Steps ||
                          x - trace.getX(index - 1) < trace.getX(index) - x))
            --index;
        if (!trace.name.isEmpty())
            appendLine(trace.name, trace.values[index]);
    }
    return lines;
}

std::string PlotContent::toCsv(const QString& xTitle, const QString& yTitle) const
{
    const bool hasErrors = std::ranges::any_of(traces, [](auto& t) { return !t.errors.empty(); });
    std::string text =
        std::format("series,{},{}{}\n", escapeCsvCell(xTitle.isEmpty() ? "x" : xTitle),
                    escapeCsvCell(yTitle.isEmpty() ? "y" : yTitle),
                    !maps.empty() ? ",value"
                    : hasErrors   ? ",error"
                                  : "");
    auto out = std::back_inserter(text);
    for (const Trace& trace : traces) {
        const std::string name = escapeCsvCell(trace.name);
        for (std::size_t i = 0; i < trace.values.size(); ++i)
            std::format_to(out, "{},{},{}{}{}\n", name, formatAxisCell(trace.getX(i), xNames),
                           formatNumber(trace.values[i]), maps.empty() && !hasErrors ? "" : ",",
                           trace.errors.empty() ? "" : formatNumber(trace.errors[i]));
    }
    for (const HeatMap& map : maps) {
        const std::string name = escapeCsvCell(map.name);
        for (Index i = 0; i < map.values.rows(); ++i)
            for (Index j = 0; j < map.values.cols(); ++j)
                std::format_to(
                    out, "{},{},{},{}\n", name,
                    formatAxisCell(getCellCentre(i, map.xPositions, map.x, map.values.rows()),
                                   xNames),
                    formatAxisCell(getCellCentre(j, map.yPositions, map.y, map.values.cols()),
                                   yNames),
                    formatNumber(map.values(i, j)));
    }
    return text;
}

} // namespace oscilab
