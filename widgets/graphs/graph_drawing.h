#pragma once

#include "core/ising/graph.h"

#include <QColor>
#include <QRectF>

#include <memory>
#include <optional>

class QPainter;

namespace oscilab {

/// A graph with a phase at each vertex. A vertex's colour and its hand show the phase, and an edge
/// that lowers the objective is highlighted.
struct GraphDrawing {
    /// Sets each phase to the centre of its label.
    void setLabels(const ising::Labels& labels);
    ising::Labels getLabels() const;

    double getVertexRadius(const QRectF& area) const;
    QPointF mapToArea(ising::Point point, const QRectF& area) const;
    ising::Point mapFromArea(QPointF pixel, const QRectF& area) const;
    std::optional<int> findVertexAt(QPointF pixel, const QRectF& area) const;

    void paintGraph(QPainter& painter, const QRectF& area) const;

    std::shared_ptr<const ising::Graph> graph = std::make_shared<ising::Graph>();
    std::vector<ising::Point> positions;
    std::vector<std::uint8_t> phases; ///< a turn is 256; empty for no result
    int labelCount = 2;
    bool usesSigns = true; ///< a negative edge is satisfied by equal labels
};

/// A hue circle on which the two sides of a cut are orange and blue.
QColor getPhaseColour(int phase);

} // namespace oscilab
