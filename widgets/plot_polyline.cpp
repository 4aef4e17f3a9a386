#include "widgets/plot_polyline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace oscilab {
namespace {

/// Liang-Barsky: the range of t in [0, 1] for which start + t * direction is inside `area`.
std::optional<std::pair<double, double>> clipSegment(QPointF start, QPointF direction,
                                                     const QRectF& area)
{
    double entry = 0;
    double exit = 1;
    for (const auto& [approach, distance] : {std::pair{-direction.x(), start.x() - area.left()},
                                             {direction.x(), area.right() - start.x()},
                                             {-direction.y(), start.y() - area.top()},
                                             {direction.y(), area.bottom() - start.y()}}) {
        if (approach < 0)
            entry = std::max(entry, distance / approach);
        else if (approach > 0)
            exit = std::min(exit, distance / approach);
        else if (distance < 0)
            return std::nullopt;
    }
    return entry <= exit ? std::optional(std::pair{entry, exit}) : std::nullopt;
}

} // namespace

QPolygonF reduceToColumns(const QPolygonF& points, double columnWidth)
{
    if (points.isEmpty() || static_cast<double>(points.size()) <=
                                4 * (points.last().x() - points.first().x()) / columnWidth)
        return points;
    QPolygonF reduced;
    for (auto first = points.begin(); first != points.end();) {
        const double right = (std::floor(first->x() / columnWidth) + 1) * columnWidth;
        const auto end = std::find_if(first + 1, points.end(),
                                      [&](const QPointF& point) { return point.x() >= right; });
        const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &QPointF::y);
        std::array retained{first, lowest, highest, end - 1};
        std::ranges::sort(retained);
        for (std::size_t i = 0; i < retained.size(); ++i)
            if (i == 0 || retained[i] != retained[i - 1])
                reduced << *retained[i];
        first = end;
    }
    return reduced;
}

std::vector<QPolygonF> clipPolyline(const QPolygonF& points, const QRectF& area)
{
    std::vector<QPolygonF> parts;
    bool isContinuing = false;
    for (qsizetype i = 1; i < points.size(); ++i) {
        const QPointF start = points[i - 1];
        const QPointF direction = points[i] - start;
        const auto range = clipSegment(start, direction, area);
        if (range && !isContinuing)
            parts.emplace_back() << start + range->first * direction;
        if (range)
            parts.back() << start + range->second * direction;
        isContinuing = range && range->second == 1;
    }
    return parts;
}

} // namespace oscilab
