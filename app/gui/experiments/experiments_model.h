#pragma once

#include "app/gui/shell/run_comparison.h"
#include "app/gui/shell/worker.h"
#include "core/experiment/sweep/sweep.h"

#include <QTimer>

#include <array>
#include <deque>

namespace oscilab {
class Report;
}

namespace oscilab::gui {

/// The state and the jobs of the Experiments page: one sweep, and a list of stored runs. The
/// sweep's table is in the user's data directory, so finished points are never rerun.
class ExperimentsModel : public QObject {
    Q_OBJECT

public:
    struct StoredRun {
        std::shared_ptr<const SavedRun> run;
        RunSettings settings;
        bool isSaved = false; ///< a file contains `run`
    };

    ExperimentsModel();

    std::array<Worker*, 4> getWorkers()
    {
        return {&baseWorker_, &sweepWorker_, &runWorker_, &saveWorker_};
    }

    /// Pauses the sweep.
    void setBackend(const Backend& backend);

    /// Validates `base`, makes it the experiment to sweep and calls `onLoaded`. Another kind of
    /// experiment clears the sweep.
    void loadBaseExperiment(const Experiment& base,
                            std::function<void(ExperimentRunner&, bool isSameKind)> onLoaded);
    const Experiment& getBaseExperiment() const { return base_; }

    void startSweep(const Experiment& experiment);
    void pauseSweep() { sweepWorker_.cancelJobs(); }
    bool isSweepRunning() const { return sweepWorker_.isBusy(); }
    /// Null until a sweep has started.
    const SweepPlan* getSweepPlan() const { return plan_.get(); }
    /// The results so far, with the figures of `metricKey`; nullopt until a sweep has started.
    std::optional<SavedRun> getSweepRun(const std::string& metricKey) const;

    const std::vector<StoredRun>& getStoredRuns() const { return storedRuns_; }
    int countUnsavedRuns() const;
    // These three append to the stored runs, in call order. A run with no title is given one.
    void storeRun(SavedRun run);
    void runAndStoreExperiment(const Experiment& experiment);
    void openRuns(const std::vector<Path>& paths);
    /// Repeats `run`, appends the result to the stored runs, and emits runRepeated().
    void repeatRun(const std::shared_ptr<const SavedRun>& run);
    /// Marks the run as unsaved.
    void setRunFigureStyle(std::size_t index, const std::string& figureName,
                           const FigureStyle& style);
    /// A new title marks the run as unsaved.
    void renameRun(std::size_t index, const std::string& title);
    void removeRun(std::size_t index);

    // All saves share one FIFO worker.
    void saveRun(std::shared_ptr<const SavedRun> run, const Path& path);
    /// Writes to a new subdirectory of `parentDirectory`. Repeats `run` if it has no arrays.
    void saveArrays(std::shared_ptr<const SavedRun> run, const Path& parentDirectory,
                    const std::string& extension);
    /// `renderReport` is called on the GUI thread, because it draws figures with widgets.
    void saveReport(std::vector<SavedRun> runs, const Path& path,
                    std::function<Report(const RunComparison&)> renderReport);
    /// Throws an Error if no sweep has started.
    void saveSweepTable(const Path& path);

signals:
    void sweepRunningChanged(bool running);
    void sweepCleared();
    /// Followed by sweepResultsChanged().
    void sweepPlanChanged();
    void sweepResultsChanged();
    /// The new run is the last of getStoredRuns().
    void runStored();
    void runsOpened();
    /// `report` says how the repeated run differs from the original.
    void runRepeated(const QString& report);
    void arraysSaved(const oscilab::Path& outputDirectory);

private:
    /// Results completed by the sweep threads that the GUI thread has not yet collected.
    struct PendingResults {
        std::mutex mutex;
        std::shared_ptr<const SweepPlan> plan;
        SweepResults results;
    };

    using RunProducer = std::move_only_function<std::vector<SavedRun>(const Job&)>;
    struct RunRequest {
        RunProducer produceRuns;
        bool isFromFile = false;
        bool hasResult = false; ///< an unsaved result that waits behind a longer run
        std::shared_ptr<const SavedRun> original; ///< set if the request repeats it
    };

    void clearSweep();
    void collectSweepResults();
    void enqueueRunRequest(RunRequest request);
    void startNextRunRequest();

    Backend backend_;
    Experiment base_;
    std::shared_ptr<PendingResults> pending_ = std::make_shared<PendingResults>();
    std::shared_ptr<const SweepPlan> plan_;
    SweepResults results_;
    QTimer pollTimer_;

    std::vector<StoredRun> storedRuns_;
    /// Queued here and not on a FIFO worker, because a long run must remain cancellable.
    std::deque<RunRequest> runRequests_;

    Worker baseWorker_;
    Worker sweepWorker_;
    Worker runWorker_;
    Worker saveWorker_{Worker::Mode::Fifo};
};

} // namespace oscilab::gui
