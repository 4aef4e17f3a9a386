#pragma once

#include "app/gui/shell/worker.h"
#include "app/gui/speech/speech_session.h"
#include "app/gui/training/clip_table.h"
#include "app/gui/training/training_run.h"
#include "core/speech/example_clips.h"

#include <array>

namespace oscilab::gui {

/// The Training page's state and jobs: the settings, an editable clip list, and every run so far.
class TrainingModel : public QObject {
    Q_OBJECT

public:
    using RunPointer = std::shared_ptr<const TrainingRun>;

    explicit TrainingModel(SpeechSession& session) : session_(session) {}

    /// Forms bind to its fields, whose addresses never change. An edit applies to the next run.
    SpeechTrainingConfig& getConfig() { return config_; }
    const SpeechTrainingConfig& getConfig() const { return config_; }
    /// The clips of all of the config's `dataPaths`, with the user's edits.
    ClipTableModel& getClipTable() { return clips_; }
    void setBackend(const Backend& backend) { backend_ = backend; }

    std::array<Worker*, 3> getWorkers() { return {&loadWorker_, &saveWorker_, &trainingWorker_}; }
    const Worker& getTrainingWorker() const { return trainingWorker_; }

    /// Opens the built-in data set, and trains on it.
    void openExample();
    /// `path` is a directory or a manifest. Resets `credits` and `other`, which describe the
    /// previous data set.
    void openDataSet(const Path& path, const speech::DataSetSettings& settings = {});
    /// Of the data set as it was opened, without later edits.
    const speech::DataSetReport& getDataSetReport() const { return dataSetReport_; }
    /// Like openDataSet(), but `directory` may be empty, and receives later saveRecording() clips.
    void openRecordingDirectory(const Path& directory);
    /// Assigns the setting `curve`.
    void openCurve(const Path& path, const Json& values = Json::object());
    /// Replaces the config and the clip list, and trains.
    void openExperiment(const Experiment& experiment);
    /// Empty unless the data set was opened with openRecordingDirectory().
    const Path& getRecordingDirectory() const { return recordingDirectory_; }

    /// Tests the settings, then trains on all included clips.
    void startTraining();
    void startThesisTable();
    /// Adapts the session's model to the included clips, and makes the result the session's model.
    void startAdaptation();

    /// Null before the first run. A new run is selected when it is added.
    const RunPointer& getSelectedRun() const { return selectedRun_; }
    /// `index` counts the runs in the order of runAdded().
    void selectRun(std::size_t index);
    /// Of the selected run; empty if it was not tested.
    std::map<std::string, double> getMetricValues() const;
    /// Makes the model of `trainingRun`, which must have one, the session's model.
    void activateModel(const RunPointer& trainingRun);

    bool hasUnsavedClipEdits() const { return clips_.hasUnsavedEdits(); }
    /// The latest run that fitted a model to the user's clips, until that model is saved; else
    /// null.
    const RunPointer& getUnsavedRun() const { return unsavedRun_; }

    /// Queues a manifest of the included clips, which then becomes the config's data set.
    void saveClipList(const Path& path);
    /// Queues the model of `trainingRun`, which must have one.
    void saveModel(const Path& path, const RunPointer& trainingRun);
    /// Queues a clip for getRecordingDirectory(), and adds it to the clip list once it is written.
    void saveRecording(const std::string& word, const std::string& speaker,
                       const AudioBuffer& sound);

signals:
    /// The config was changed other than through getConfig().
    void configChanged();
    void dataSetOpened();
    void recordingSaved(const oscilab::speech::Clip& clip, const oscilab::AudioBuffer& sound);
    /// A training, adaptation or thesis table job was submitted.
    void jobStarted();
    void runAdded(const oscilab::gui::TrainingModel::RunPointer& trainingRun);
    void selectedRunChanged();
    /// Follows the runAdded() of an adaptation.
    void modelAdapted();

private:
    /// Lists the clips of `dataPaths`, or of the example if it is empty, then calls `onOpened`.
    void loadDataSet(std::vector<Path> dataPaths, const speech::DataSetSettings& settings,
                     std::function<void()> onOpened);
    void setDataSet(std::vector<Path> dataPaths, speech::ClipListing listing,
                    const Path& recordingDirectory = {});
    void replaceDataImport(const speech::DataSetSettings& settings);
    void updateSplitStrategy();
    RunPointer addRun(TrainingRun trainingRun);

    SpeechSession& session_;
    SpeechTrainingConfig config_;
    Backend backend_;
    /// Owns the extracted example files, which a running job or a saved manifest may refer to.
    std::shared_ptr<const speech::ClipSource> exampleSource_;
    ClipTableModel clips_;
    std::vector<speech::Clip> backgroundClips_;
    speech::DataSetReport dataSetReport_;
    Path recordingDirectory_;
    std::vector<RunPointer> runs_;
    RunPointer selectedRun_;
    RunPointer unsavedRun_;

    Worker loadWorker_;
    Worker saveWorker_{Worker::Mode::Fifo};
    Worker trainingWorker_;
};

} // namespace oscilab::gui
