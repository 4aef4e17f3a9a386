#pragma once

#include "app/booth/exhibit.h"
#include "app/booth/race_training.h"

namespace oscilab::gui {

/// Exhibit in which the visitor drags 16 bars to their targets before the MLP converges to them.
class RaceExhibit : public Exhibit {
    Q_OBJECT

public:
    explicit RaceExhibit(BoardMonitor& boardMonitor);

    void resetState() override;
    void advanceTime(double seconds) override;
    std::vector<DemoCue> makeDemoCues() override;
    bool supportsBoard(const BoardInfo& design) const override;

    /// Text that names the winner; empty until the race has finished.
    QString getResultText() const;
    /// Positions of the visitor's targets, in widget coordinates.
    QPolygon getTargetPixels() const;

private:
    enum class State { Waiting, CountingDown, Racing, Won, Lost };

    void startRace();
    void dragBarsTo(QPointF point);
    void finishRace(State state);
    double getExamplesPerSecond() const;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void drawContent(QPainter& painter) override;
    void drawLane(QPainter& painter, const QRectF& panel, const QString& name,
                  const BarHeights& bars, double hue, bool isWinner) const;
    void drawCountdown(QPainter& painter) const;

    TouchButton* startButton_;
    State state_ = State::Waiting;
    double stateSeconds_ = 0; ///< since the last state change
    double raceSeconds_ = 0;  ///< elapsed race time
    int winCount_ = 0;
    BarHeights targets_{};
    BarHeights visitorBars_{};
    std::optional<QPointF> lastTouchPoint_;
    std::optional<RaceTrainingRun> trainingRun_;
    QString backendName_;
    RandomGenerator random_{1};
};

} // namespace oscilab::gui
