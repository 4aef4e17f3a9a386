#pragma once

#include "widgets/graphs/graph_drawing.h"

#include <QWidget>

namespace oscilab {

/// Displays a GraphDrawing. While it is editable, a click adds a vertex, a drag between two
/// vertices adds or removes their edge, a drag to empty space moves a vertex, and a right click
/// removes one.
class GraphView : public QWidget {
    Q_OBJECT

public:
    GraphView();

    void setDrawing(GraphDrawing drawing);
    const GraphDrawing& getDrawing() const { return drawing_; }
    void setPhases(std::vector<std::uint8_t> phases);

    /// Editing stops at `maxVertexCount` vertices; 0 disables it.
    void setEditLimit(int maxVertexCount) { maxVertexCount_ = maxVertexCount; }

signals:
    void graphEdited(const oscilab::ising::Graph& graph);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    GraphDrawing drawing_;
    int maxVertexCount_ = 0;
    std::optional<int> draggedVertex_;
    QPointF dragPosition_;
};

} // namespace oscilab
