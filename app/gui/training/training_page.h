#pragma once

#include "app/gui/shell/page.h"
#include "app/gui/sound/audio_player.h"
#include "app/gui/training/training_model.h"

class QPushButton;

namespace oscilab {
class SettingsForm;
}

namespace oscilab::gui {

class ClipBrowser;
class RecorderCard;
class ResultsPanel;

/// Page for building a data set, training and comparing models, and listing misclassified clips.
class TrainingPage : public Page {
    Q_OBJECT

public:
    explicit TrainingPage(SpeechSession& session);

    TrainingModel& getModel() { return model_; }

    /// `path` is a data set directory or a manifest.
    void openFile(const Path& path) override;
    void setBackend(const Backend& backend) override;
    QString describeUnsavedWork() const override;
    bool saveUnsavedWork() override;
    Experiment getExperiment() const override;
    void openExperiment(const Experiment& experiment) override;
    QString describeUnserialisedState() const override;
    std::map<std::string, double> getMetricValues() const override;

    /// Starts prompted recording into `directory`, whose clips become the data set.
    void startRecordingSession(const Path& directory);

private:
    void addToolbarButtons();
    QWidget* makeSettingsSidebar();
    void connectModelSignals();
    void refreshForms();
    void updateModelButtons();
    void previewDataSet(const Path& path, bool isDirectory);
    void showDataSet();
    void showRunWarnings(const TrainingModel::RunPointer& run);
    bool confirmDiscardEdits();

    /// These two return false if the user cancels.
    bool promptToSaveClipList();
    bool promptToSaveModel(const TrainingModel::RunPointer& run);

    SpeechSession& session_;
    TrainingModel model_;

    ClipBrowser* browser_;
    RecorderCard* recorder_;
    ResultsPanel* results_;
    std::vector<SettingsForm*> forms_;
    std::vector<QPushButton*> jobButtons_;   ///< disabled while a job runs
    std::vector<QPushButton*> modelButtons_; ///< disabled unless the selected run has a model
    AudioPlayer player_;
};

} // namespace oscilab::gui
