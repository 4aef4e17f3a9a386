#pragma once

#include "app/gui/shell/worker.h"
#include "core/onn/capacity_studies.h"

#include <QWidget>

namespace oscilab {
class Card;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

class OnnModel;

/// Plots recall rate against load and against corruption for all four rules. Measures when first
/// shown and whenever a setting changes.
class CurvesView : public QWidget {
    Q_OBJECT

public:
    explicit CurvesView(const OnnModel& model);

    Worker& getWorker() { return worker_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void measureCurves();

    const OnnModel& model_;
    onn::CapacitySettings settings_{.patternCount = 20, .trialCount = 1000, .drawCount = 8};
    std::weak_ptr<const void> measuredEngine_; ///< the engine that produced the displayed curves
    Plot* loadPlot_;
    Plot* corruptionPlot_;
    Card* loadCard_;
    Card* corruptionCard_;
    Worker worker_;
};

} // namespace oscilab::gui
