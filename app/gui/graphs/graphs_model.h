#pragma once

#include "app/gui/shell/worker.h"
#include "core/ising/experiment.h"

#include <QObject>

namespace oscilab::gui {

/// The state and operations of the Graphs page, independent of widgets. Errors are reported by the
/// worker's jobFailed().
class GraphsModel : public QObject {
    Q_OBJECT

public:
    /// A result and its inputs, which lag behind getConfig() while a slider is dragged.
    struct CompletedRun {
        GraphConfig config;
        std::string backendName;
        GraphResult result;
        std::shared_ptr<const std::vector<ising::Point>> positions;
    };

    /// Computes nothing until the first startRun().
    GraphsModel();

    /// Call startRun() after modifying the config.
    GraphConfig& getConfig() { return config_; }
    const GraphConfig& getConfig() const { return config_; }
    void startRun();

    /// Selects the solver that `backend` runs by default.
    void setBackend(const Backend& backend);

    /// An empty `path` returns to the generated or drawn graph.
    void openGraph(const Path& path);
    void setDrawnGraph(const ising::Graph& graph);

    /// Throws an Error for an invalid experiment.
    void openExperiment(const Experiment& experiment);

    /// Null before the first result, and after a failed run.
    std::shared_ptr<const CompletedRun> getLatestRun() const { return latestRun_; }
    std::map<std::string, double> getMetricValues() const;
    Worker& getWorker() { return worker_; }

signals:
    void runStarted();
    void resultChanged();

private:
    void setLatestRun(std::shared_ptr<const CompletedRun> completedRun);

    GraphConfig config_;
    Backend backend_;
    RunOptions runOptions_;
    std::shared_ptr<const CompletedRun> latestRun_;
    Worker worker_;
};

} // namespace oscilab::gui
