#pragma once

#include "app/booth/exhibit.h"
#include "app/booth/glow.h"
#include "core/base/random.h"
#include "core/onn/trajectory.h"

namespace oscilab::gui {

class GlowPad;

/// Exhibit in which the visitor draws and corrupts a pattern, and the oscillator network recalls
/// it.
class DrawingExhibit : public Exhibit {
    Q_OBJECT

public:
    explicit DrawingExhibit(BoardMonitor& boardMonitor);

    void resetState() override;
    void advanceTime(double seconds) override;
    std::vector<DemoCue> makeDemoCues() override;
    bool supportsBoard(const BoardInfo& boardInfo) const override;

    /// Status message for the latest state change.
    const QString& getMessage() const { return message_; }

private:
    enum class State { Drawing, Corrupted, Recalling, Recalled };

    void restartWithImage(const onn::Phases& image);
    void corruptDrawing();
    void recallDrawing();

    void setState(State state, const QString& message);

    void drawContent(QPainter& painter) override;
    void drawStoredPatterns(QPainter& painter) const;
    void drawWaveforms(QPainter& painter);

    GlowPad* pad_;
    TouchButton* clearButton_;
    TouchButton* corruptButton_;
    TouchButton* recallButton_;

    onn::Grid grid_;
    std::vector<onn::StoredPattern> builtInPatterns_;
    onn::Pattern original_; ///< pattern before corruption; empty until then
    onn::Phases cue_;
    State state_ = State::Drawing;
    QString message_;
    QString resultMessage_; ///< displayed after the recall animation
    QString backendName_;
    std::optional<onn::Trajectory> trajectory_; ///< while it plays
    double playbackPeriods_ = 0;
    RandomGenerator random_{1};
    double time_ = 0;
    int demoCount_ = 0;
    GlowLayer waveformLayer_;
};

} // namespace oscilab::gui
