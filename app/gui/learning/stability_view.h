#pragma once

#include "app/gui/learning/async_analysis_view.h"

namespace oscilab {
class Card;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

/// Heat map of learning rate against delay; each cell is a complete training run.
class StabilityView : public AsyncAnalysisView {
    Q_OBJECT

public:
    explicit StabilityView(const MlpConfig& config);

    bool dependsOnSetting(std::string_view key) const override;

signals:
    /// Emitted when a cell is clicked.
    void cellSelected(int delay, double learningRate);

private:
    AnalysisTask prepareAnalysis() override;

    mlp::StabilityMap map_;
    Plot* plot_;
    Card* card_;
};

} // namespace oscilab::gui
