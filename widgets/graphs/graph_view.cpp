#include "widgets/graphs/graph_view.h"

#include "widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <utility>

namespace oscilab {
namespace {

void removeVertex(ising::Graph& graph, int vertex)
{
    std::erase_if(graph.edges, [vertex](const ising::Edge& edge) {
        return edge.from == vertex || edge.to == vertex;
    });
    for (ising::Edge& edge : graph.edges)
        for (int* end : {&edge.from, &edge.to})
            *end -= *end > vertex ? 1 : 0;
    graph.positions.erase(graph.positions.begin() + vertex);
    --graph.vertexCount;
}

void toggleEdge(ising::Graph& graph, int from, int to)
{
    if (std::erase_if(graph.edges, [=](const ising::Edge& edge) {
            return std::minmax(edge.from, edge.to) == std::minmax(from, to);
        }) == 0)
        graph.edges.push_back({from, to});
}

} // namespace

GraphView::GraphView()
{
    setMinimumSize(160, 160);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GraphView::setDrawing(GraphDrawing drawing)
{
    if (drawing.graph->vertexCount != drawing_.graph->vertexCount)
        draggedVertex_.reset();
    drawing_ = std::move(drawing);
    update();
}

void GraphView::setPhases(std::vector<std::uint8_t> phases)
{
    if (std::exchange(drawing_.phases, std::move(phases)) != drawing_.phases)
        update();
}

void GraphView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    drawing_.paintGraph(painter, rect());
    if (draggedVertex_) {
        painter.setPen(QPen(getTheme().accent, 2));
        painter.drawLine(drawing_.mapToArea(drawing_.positions[*draggedVertex_], rect()),
                         dragPosition_);
    }
}

void GraphView::mousePressEvent(QMouseEvent* event)
{
    if (maxVertexCount_ == 0)
        return;
    const std::optional<int> vertex = drawing_.findVertexAt(event->position(), rect());
    ising::Graph graph = *drawing_.graph;
    if (vertex && event->button() == Qt::RightButton) {
        removeVertex(graph, *vertex);
    } else if (vertex) {
        draggedVertex_ = vertex;
        dragPosition_ = event->position();
    } else if (event->button() == Qt::LeftButton && graph.vertexCount < maxVertexCount_) {
        ++graph.vertexCount;
        graph.positions.push_back(drawing_.mapFromArea(event->position(), rect()));
    }
    if (graph != *drawing_.graph)
        emit graphEdited(graph);
}

void GraphView::mouseMoveEvent(QMouseEvent* event)
{
    dragPosition_ = event->position();
    if (draggedVertex_)
        update();
}

void GraphView::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<int> from = std::exchange(draggedVertex_, std::nullopt);
    const std::optional<int> to = drawing_.findVertexAt(event->position(), rect());
    update();
    if (!from || to == from)
        return;
    ising::Graph graph = *drawing_.graph;
    if (to)
        toggleEdge(graph, *from, *to);
    else
        graph.positions[*from] = drawing_.mapFromArea(event->position(), rect());
    emit graphEdited(graph);
}

} // namespace oscilab
