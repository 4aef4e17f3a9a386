#pragma once

#include "app/gui/shell/worker.h"
#include "core/mlp/experiment.h"

namespace oscilab::gui {

/// The state and operations of the Learning page, independent of widgets. No method throws; errors
/// are reported by errorOccurred() or by a worker's jobFailed().
class LearningModel : public QObject {
    Q_OBJECT

public:
    /// Call startTraining() or discardTraining() after modifying a setting that affects training.
    MlpConfig& getConfig() { return config_; }
    const MlpConfig& getConfig() const { return config_; }
    /// The keys of the settings that have no effect on this page.
    std::vector<std::string> listInactiveKeys() const;
    /// The rule's learning rate, or else the preset's default for the network's shape.
    double getEffectiveLearningRate() const;
    void setBackend(const Backend& backend);

    void openWeights(const Path& path);
    /// Returns the config with `path` as its table, and that table's import settings reset.
    MlpConfig makeTableConfig(const Path& path) const;
    void setConfig(MlpConfig config);
    void closeFiles();
    void openExperiment(const Experiment& experiment);
    Experiment getExperiment() const { return toExperiment(config_); }

    /// Reloads the files, then trains the config's rule and its comparison rules.
    void startTraining();
    /// Cancels the training and clears its result.
    void discardTraining();
    /// True if the training failed, was cancelled or has not started.
    bool isTrainingInterrupted() const { return !isComplete_ && !trainingWorker_.isBusy(); }
    /// Partial while the training runs; null before its first progress report.
    const MlpResult* getResult() const { return result_.get(); }
    std::map<std::string, double> getMetricValues() const;

    /// Queues a save of the primary run's current weights. If that run has diverged, the save
    /// fails and `path` is unchanged.
    void saveWeights(const Path& path);

    Worker& getTrainingWorker() { return trainingWorker_; }
    Worker& getSaveWorker() { return saveWorker_; }

signals:
    /// The files, the backend or any number of settings changed, and the training was discarded.
    void configReplaced();
    /// The same backend was selected again, as after a link loss. Results remain valid.
    void backendReconnected();
    /// getResult() has a new, non-null value.
    void resultChanged();
    /// The first result of a training is available, and with it the network's shape.
    void trainingStarted();
    void errorOccurred(const QString& cause, const QString& remedy);
    void noticeRaised(const QString& cause, const QString& remedy);

private:
    void notifyConfigReplaced();
    void setResult(const std::shared_ptr<const MlpResult>& result);

    MlpConfig config_;
    Backend backend_;
    MlpConfig trainedConfig_; ///< the source of result_
    std::shared_ptr<const MlpResult> result_;
    bool isComplete_ = false;

    Worker trainingWorker_;
    Worker saveWorker_{Worker::Mode::Fifo};
};

} // namespace oscilab::gui
