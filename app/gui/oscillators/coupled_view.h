#pragma once

#include "app/gui/shell/worker.h"
#include "core/onn/coupled_oscillators.h"

#include <QWidget>

class QLabel;

namespace oscilab {
class PhaseWheel;
class PlaybackBar;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

/// The sine waves and the phase differences of a few coupled oscillators, which lock or slip.
class CoupledView : public QWidget {
    Q_OBJECT

public:
    CoupledView();

    Worker& getWorker() { return worker_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void startSimulation();
    void showRun(const onn::CoupledSettings& settings);
    void showCurrentFrame();

    onn::CoupledSettings settings_;
    onn::CoupledRun run_;
    QLabel* headline_;
    QLabel* detail_;
    PhaseWheel* wheel_;
    PlaybackBar* playback_;
    Plot* wavePlot_;
    Plot* differencePlot_;
    Worker worker_;
};

} // namespace oscilab::gui
