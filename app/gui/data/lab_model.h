#pragma once

#include "app/gui/shell/worker.h"
#include "core/experiment/experiment_runner.h"

#include <QObject>

#include <array>
#include <optional>

namespace oscilab::gui {

/// One experiment of any kind and its latest result, independent of widgets. Errors are reported by
/// the workers' jobFailed().
class LabModel : public QObject {
    Q_OBJECT

public:
    /// Computes nothing until the first startRun().
    explicit LabModel(const std::string& kind);

    /// Valid until settingsReplaced(). Call startRun() after modifying them.
    Settings getSettings() { return runner_->getSettings(); }
    std::vector<MetricDescriptor> getMetrics() const { return runner_->getMetrics(); }
    Experiment getExperiment() const { return runner_->toExperiment(); }

    /// Loads `experiment` on a worker thread, and then runs it.
    void openExperiment(const Experiment& experiment);
    void setBackend(const Backend& backend) { backend_ = backend; }
    void startRun();

    /// Empty before the first result, and after a failed run.
    const std::optional<ExperimentResult>& getResult() const { return result_; }

    /// Queues a save of the latest result's model.
    void saveModel(const Path& path);

    std::array<Worker*, 3> getWorkers() { return {&fileWorker_, &runWorker_, &saveWorker_}; }

signals:
    void settingsReplaced();
    void runStarted();
    void resultChanged();

private:
    RunnerFactory factory_;
    std::shared_ptr<ExperimentRunner> runner_;
    Backend backend_;
    RunOptions runOptions_{.includesModel = true};
    std::optional<ExperimentResult> result_;
    Worker fileWorker_;
    Worker runWorker_;
    Worker saveWorker_{Worker::Mode::Fifo};
};

} // namespace oscilab::gui
