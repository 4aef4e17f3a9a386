#pragma once

#include "app/gui/learning/async_analysis_view.h"

namespace oscilab {
class Card;
class PipelineDiagram;
class PlaybackBar;
class ScheduleChart;
} // namespace oscilab

namespace oscilab::gui {

/// Shows the network's hardware pipeline: an animation of the examples in flight, the resource
/// cost, and the net gain of each delay.
class PipelineView : public AsyncAnalysisView {
    Q_OBJECT

public:
    explicit PipelineView(const MlpConfig& config);

    bool dependsOnSetting(std::string_view key) const override
    {
        return key != "curve" && key != "compare";
    }

private:
    AnalysisTask prepareAnalysis() override;
    void showPipeline(const mlp::NetworkShape& shape);

    double lastClock_ = 1;
    PipelineDiagram* diagram_;
    Card* diagramCard_;
    PlaybackBar* playback_;
    ScheduleChart* schedule_;
    Card* scheduleCard_;
    QTableWidget* metricsTable_;
    QTableWidget* gainsTable_;
};

} // namespace oscilab::gui
