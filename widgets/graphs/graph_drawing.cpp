#include "widgets/graphs/graph_drawing.h"

#include "core/ising/kernels.h"
#include "widgets/theme.h"

#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>

namespace oscilab {
namespace {

constexpr std::size_t maxDrawnEdgeCount = 1500; // more would hide the vertices, and slow each frame
constexpr double minDetailedRadius = 4;

QRectF getInnerRect(const QRectF& area)
{
    const double margin = std::min(area.width(), area.height()) / 16;
    return area.adjusted(margin, margin, -margin, -margin);
}

} // namespace

QColor getPhaseColour(int phase)
{
    static const auto colours = [] {
        std::array<QColor, 256> table;
        for (int index = 0; index < 256; ++index)
            table[index] = QColor::fromHsv((index * 360 / 256 + 302) % 360, 190, 240).toRgb();
        return table;
    }();
    return colours[phase];
}

void GraphDrawing::setLabels(const ising::Labels& labels)
{
    phases.resize(labels.size());
    std::ranges::transform(labels, phases.begin(), [this](int label) {
        return ising::toCentrePhase(label, labelCount) >> 8;
    });
}

ising::Labels GraphDrawing::getLabels() const
{
    ising::Labels labels(phases.size());
    std::ranges::transform(phases, labels.begin(), [this](int phase) {
        return ising::toLabel(static_cast<std::int16_t>(phase << 8 | 128), labelCount);
    });
    return labels;
}

double GraphDrawing::getVertexRadius(const QRectF& area) const
{
    const double side = std::min(area.width(), area.height());
    const double fillFraction = graph->edges.size() > maxDrawnEdgeCount ? 0.4 : 0.2;
    return std::clamp(fillFraction * side / std::sqrt(std::max(graph->vertexCount, 1)), 0.7,
                      std::max(side / 20, 1.0));
}

QPointF GraphDrawing::mapToArea(ising::Point point, const QRectF& area) const
{
    const QRectF inner = getInnerRect(area);
    return inner.topLeft() + QPointF(point.x * inner.width(), point.y * inner.height());
}

ising::Point GraphDrawing::mapFromArea(QPointF pixel, const QRectF& area) const
{
    const QRectF inner = getInnerRect(area);
    return {static_cast<float>(std::clamp((pixel.x() - inner.left()) / inner.width(), 0.0, 1.0)),
            static_cast<float>(std::clamp((pixel.y() - inner.top()) / inner.height(), 0.0, 1.0))};
}

std::optional<int> GraphDrawing::findVertexAt(QPointF pixel, const QRectF& area) const
{
    const auto getDistance = [&](ising::Point point) {
        return QLineF(mapToArea(point, area), pixel).length();
    };
    const auto nearest = std::ranges::min_element(positions, {}, getDistance);
    if (nearest == positions.end() || getDistance(*nearest) > 1.4 * getVertexRadius(area) + 2)
        return std::nullopt;
    return static_cast<int>(nearest - positions.begin());
}

void GraphDrawing::paintGraph(QPainter& painter, const QRectF& area) const
{
    const double radius = getVertexRadius(area);
    const bool isDetailed = radius >= minDetailedRadius;
    painter.setRenderHint(QPainter::Antialiasing, isDetailed && graph->edges.size() <= 400);
    if (graph->edges.size() <= maxDrawnEdgeCount) {
        const ising::Labels labels = getLabels();
        std::array<QList<QLineF>, 2> lines; // satisfied, and not
        for (const auto& [from, to, weight] : graph->edges) {
            const bool isUnsatisfied =
                !labels.empty() && (labels[from] == labels[to]) != (usesSigns && weight < 0);
            lines[isUnsatisfied ? 1 : 0]
                << QLineF(mapToArea(positions[from], area), mapToArea(positions[to], area));
        }
        const double width = graph->edges.size() <= 60 ? radius / 8 : 1;
        painter.setPen(QPen(applyAlpha(getTheme().muted, 0.6), width));
        painter.drawLines(lines[0]);
        painter.setPen(QPen(getTheme().danger, width,
                            graph->edges.size() <= 60 ? Qt::DashLine : Qt::SolidLine));
        painter.drawLines(lines[1]);
    }
    painter.setRenderHint(QPainter::Antialiasing, isDetailed);
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const QPointF centre = mapToArea(positions[vertex], area);
        const QColor colour = phases.empty() ? getTheme().muted : getPhaseColour(phases[vertex]);
        if (!isDetailed) {
            painter.fillRect(
                QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius), colour);
            continue;
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawEllipse(centre, radius, radius);
        if (phases.empty() || radius < 2 * minDetailedRadius)
            continue;
        painter.setPen(QPen(Qt::black, radius / 5, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(
            QLineF::fromPolar(0.75 * radius, phases[vertex] * 360.0 / 256).translated(centre));
    }
}

} // namespace oscilab
