#pragma once

#include "app/gui/learning/async_analysis_view.h"

namespace oscilab {
class Plot;
}

namespace oscilab::gui {

/// Shows the paper's figures 9 and 10, and its published NMSE values next to the reproduced ones.
class PaperStudyView : public AsyncAnalysisView {
    Q_OBJECT

public:
    explicit PaperStudyView(const MlpConfig& config);

    bool dependsOnSetting(std::string_view key) const override { return key == "seed"; }

private:
    AnalysisTask prepareAnalysis() override;
    void showResult(const mlp::PaperStudy& study);

    Plot* figure9_;
    Plot* figure10_;
    QTableWidget* table_;
};

} // namespace oscilab::gui
