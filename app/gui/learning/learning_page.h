#pragma once

#include "app/gui/learning/learning_model.h"
#include "app/gui/shell/page.h"
#include "widgets/view_tabs.h"

class QLabel;
class QPushButton;

namespace oscilab {
class SettingsForm;
}

namespace oscilab::gui {

class AnalysisView;
class TrainingView;

/// Page for the MLP with delayed weight updates: training, stability map, pipeline model and
/// reproduction of the paper.
class LearningPage : public Page {
    Q_OBJECT

public:
    LearningPage();
    ~LearningPage() override;

    LearningModel& getModel() { return model_; }

    /// Opens `path` as initial weights if it is a .safetensors file, and otherwise as a training
    /// table.
    void openFile(const Path& path) override;
    void setBackend(const Backend& backend) override;
    Experiment getExperiment() const override;
    void openExperiment(const Experiment& experiment) override;
    std::map<std::string, double> getMetricValues() const override;

private:
    QWidget* makeSettingsColumn();
    void addActions();
    /// Previews the targets file of `initialConfig` if it has one, and otherwise its table.
    void previewTable(const MlpConfig& initialConfig);
    void onSettingChanged(const QString& key);
    void restartAllViews();
    void restartInterruptedViews();
    void refreshControls();

    LearningModel model_;
    double displayedLearningRate_ = 0; ///< effective rate, including a preset's default
    ViewTabs* tabs_;
    TrainingView* trainingView_;
    std::vector<AnalysisView*> views_;
    std::vector<SettingsForm*> forms_;
    QLabel* filesLabel_;
    QPushButton* closeFilesButton_;
};

} // namespace oscilab::gui
