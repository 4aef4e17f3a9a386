#pragma once

#include "app/gui/oscillators/charts.h"

class QLabel;

namespace oscilab {
class Card;
class GridView;
class PhaseWheel;
class PlaybackBar;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

/// The views of the model's latest trial, synchronised to one playback time. The caller adds the
/// panels to a layout, which takes ownership of them.
class RecallPanels : public QObject {
    Q_OBJECT

public:
    RecallPanels(OnnModel& model, QObject* parent);

    Card* recallCard;
    Card* wheelCard;
    PlaybackBar* playback;
    Card* waveformCard;
    Card* convergenceCard;
    Card* weightCard;

private:
    void showTrial();
    void showEmptyState();
    void showCurrentFrame();
    void showSummary(const RecallSummary& summary);

    OnnModel& model_;
    std::shared_ptr<const RecallTrial> trial_;
    RecallSummary summary_;
    GridView* gridView_;
    QLabel* headline_;
    QLabel* detail_;
    PhaseWheel* phaseWheel_;
    Plot* waveformPlot_;
    Plot* overlapPlot_;
    Plot* energyPlot_;
    Plot* weightPlot_;
};

} // namespace oscilab::gui
