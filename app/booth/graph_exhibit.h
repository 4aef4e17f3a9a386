#pragma once

#include "app/booth/exhibit.h"
#include "core/ising/solver.h"
#include "widgets/graphs/graph_drawing.h"

namespace oscilab::gui {

/// Exhibit in which the visitor splits a small graph by touch, and oscillators then try the same
/// graph.
class GraphExhibit : public Exhibit {
    Q_OBJECT

public:
    explicit GraphExhibit(BoardMonitor& boardMonitor);

    void resetState() override;
    void advanceTime(double seconds) override;
    std::vector<DemoCue> makeDemoCues() override;
    bool supportsBoard(const BoardInfo& boardInfo) const override;

    const QString& getMessage() const { return message_; }
    const GraphDrawing& getVisitorDrawing() const { return visitor_; }
    const GraphDrawing& getOscillatorDrawing() const { return oscillators_; }

    /// In widget coordinates.
    QPoint getVertexPosition(int vertex) const;

private:
    void mousePressEvent(QMouseEvent* event) override;
    void drawContent(QPainter& painter) override;
    void flipVertex(int vertex);
    void startOscillators();
    void showComparison();

    TouchButton* solveButton_;
    GraphDrawing visitor_;
    GraphDrawing oscillators_;
    std::optional<ising::Solution> solution_; ///< while it plays
    double playbackFraction_ = 0;
    QString message_;
    QString backendName_;
    int seed_ = 0;
};

} // namespace oscilab::gui
