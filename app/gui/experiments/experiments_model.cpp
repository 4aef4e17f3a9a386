#include "app/gui/experiments/experiments_model.h"

#include "core/base/error.h"
#include "core/catalog/catalog.h"
#include "core/catalog/measured_run.h"
#include "core/experiment/repeat_comparison.h"
#include "widgets/report.h"

#include <QDir>
#include <QStandardPaths>

#include <ranges>

namespace oscilab::gui {
namespace {

constexpr int sweepPollIntervalMs = 100;

QDir getSweepDirectory()
{
    return {QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) +
            "/sweeps/" OSCILAB_VERSION};
}

/// Shared by the tables of all sweeps of one kind over the same settings.
QString getTablePrefix(const SweepPlan& plan)
{
    std::string prefix = plan.getExperiment().kind + '.';
    for (const SweepAxis& axis : plan.getAxes())
        prefix += axis.key + '.';
    return QString::fromStdString(prefix);
}

/// Adds the points that recent sweeps, with other axis values or seeds, share with `plan`.
void importSharedPoints(const SweepPlan& plan, SweepTable& table, const Job& job)
{
    constexpr int maxTableCount = 20;
    if (std::ssize(table.getResults()) == plan.getPointCount())
        return;
    for (const QFileInfo& file :
         getSweepDirectory()
             .entryInfoList({getTablePrefix(plan) + "v*.csv"}, QDir::Files, QDir::Time)
             .mid(0, maxTableCount)) {
        job.throwIfCancelled();
        try {
            table.mergeResults(
                readSweepTable(file.filePath().toStdString(), plan, ForeignRowPolicy::Skip));
        } catch (const Error&) {
            continue; // the points of an empty or corrupt table are run again
        }
    }
}

/// Opens the table for `plan`. If another window has it locked, uses a file with a numeric suffix.
SweepTable openCachedTable(const SweepPlan& plan)
{
    const QDir directory = getSweepDirectory();
    directory.mkpath(".");
    const std::string stem =
        directory.filePath(getTablePrefix(plan)).toStdString() + plan.computeFingerprint();
    for (int copyNumber = 1;; ++copyNumber) {
        try {
            return {plan,
                    stem + (copyNumber == 1 ? "" : "-" + std::to_string(copyNumber)) + ".csv"};
        } catch (const FileLockedError&) {
            continue;
        }
    }
}

/// Returns a path that does not exist, because the fixed array file names could overwrite files.
Path chooseArrayDirectory(const Path& parentDirectory)
{
    Path outputDirectory = parentDirectory / "arrays";
    for (int suffix = 2; exists(outputDirectory); ++suffix)
        outputDirectory = parentDirectory / ("arrays-" + std::to_string(suffix));
    return outputDirectory;
}

SavedRun computeRepeat(const SavedRun& run, const Backend& backend, const Job& job)
{
    if (isMeasuredRun(run))
        return repeatMeasurement(run, job);
    if (!run.experiment.sweep.axes.empty())
        throw Error(
            ExperimentsModel::tr("This run is a sweep.").toStdString(),
            ExperimentsModel::tr("Load it, then run or export it on the Sweep tab.").toStdString());
    return runExperiment(run.experiment, backend, job);
}

/// Repeats a run from a file, which contains no arrays.
SavedRun recomputeArrays(const SavedRun& run, const Backend& backend, const Job& job)
{
    if (run.engine != backend.getName() && !isMeasuredRun(run))
        throw Error(ExperimentsModel::tr(
                        "This run used the engine \"%1\", and its file contains no arrays.")
                        .arg(QString::fromStdString(run.engine))
                        .toStdString(),
                    ExperimentsModel::tr("Rerun it on that engine, with --arrays or on this page.")
                        .toStdString());
    SavedRun repeated = computeRepeat(run, backend, job);
    if (const RepeatComparison comparison = compareRepeat(run, repeated);
        !comparison.resultChanges.empty() || !comparison.inputChanges.empty())
        throw Error(comparison.formatReport(),
                    ExperimentsModel::tr("Repeat the run, and export the arrays of the new one.")
                        .toStdString());
    return repeated;
}

} // namespace

ExperimentsModel::ExperimentsModel()
{
    pollTimer_.setInterval(sweepPollIntervalMs);
    connect(&pollTimer_, &QTimer::timeout, this, &ExperimentsModel::collectSweepResults);
    connect(&sweepWorker_, &Worker::busyChanged, this, [this](bool busy) {
        if (busy) {
            pollTimer_.start();
        } else {
            pollTimer_.stop();
            collectSweepResults();
        }
        emit sweepRunningChanged(busy);
    });
    connect(&runWorker_, &Worker::busyChanged, this, &ExperimentsModel::startNextRunRequest);
}

void ExperimentsModel::setBackend(const Backend& backend)
{
    backend_ = backend;
    pauseSweep();
}

void ExperimentsModel::loadBaseExperiment(const Experiment& base,
                                          std::function<void(ExperimentRunner&, bool)> onLoaded)
{
    baseWorker_.cancelJobs();
    baseWorker_.runJob([base](const Job&) { return makeRunner(base); },
                       [this, base, onLoaded = std::move(onLoaded)](
                           const std::unique_ptr<ExperimentRunner>& runner) {
                           const bool isSameKind = std::exchange(base_, base).kind == base.kind;
                           if (!isSameKind)
                               clearSweep();
                           onLoaded(*runner, isSameKind);
                       });
}

void ExperimentsModel::startSweep(const Experiment& experiment)
{
    pauseSweep();
    pending_ = std::make_shared<PendingResults>();
    sweepWorker_.runJob([pending = pending_, experiment, backend = backend_](const Job& job) {
        const auto plan =
            std::make_shared<const SweepPlan>(makeSweepPlan(experiment, backend.getName()));
        plan->getInputs(job);
        SweepTable table = openCachedTable(*plan);
        importSharedPoints(*plan, table, job);
        {
            const std::scoped_lock lock(pending->mutex);
            pending->plan = plan;
            pending->results = table.getResults();
        }
        runSweep(*plan, plan->computeRunOrder(), table, backend, job,
                 [&](int pointIndex, const PointResult& result) {
                     const std::scoped_lock lock(pending->mutex);
                     pending->results[pointIndex] = result;
                 });
    });
}

void ExperimentsModel::clearSweep()
{
    pauseSweep();
    pending_ = std::make_shared<PendingResults>();
    plan_.reset();
    results_.clear();
    emit sweepCleared();
}

void ExperimentsModel::collectSweepResults()
{
    std::unique_lock lock(pending_->mutex);
    const auto plan = pending_->plan;
    SweepResults newResults = std::exchange(pending_->results, {});
    lock.unlock();
    if (!plan || (plan == plan_ && newResults.empty()))
        return;
    if (std::exchange(plan_, plan) != plan) {
        results_.clear();
        emit sweepPlanChanged();
    }
    for (auto& [pointIndex, result] : newResults)
        results_[pointIndex] = std::move(result);
    emit sweepResultsChanged();
}

std::optional<SavedRun> ExperimentsModel::getSweepRun(const std::string& metricKey) const
{
    if (!plan_)
        return std::nullopt;
    return makeSweepRun(*plan_, results_, metricKey);
}

int ExperimentsModel::countUnsavedRuns() const
{
    return static_cast<int>(std::ranges::count(storedRuns_, false, &StoredRun::isSaved) +
                            std::ranges::count(runRequests_, true, &RunRequest::hasResult));
}

void ExperimentsModel::storeRun(SavedRun run)
{
    enqueueRunRequest(
        {.produceRuns = [run = std::move(run)](const Job&) { return std::vector{run}; },
         .hasResult = true});
}

void ExperimentsModel::runAndStoreExperiment(const Experiment& experiment)
{
    enqueueRunRequest({[experiment, backend = backend_](const Job& job) {
        return std::vector{runExperiment(experiment, backend, job)};
    }});
}

void ExperimentsModel::openRuns(const std::vector<Path>& paths)
{
    enqueueRunRequest({.produceRuns =
                           [paths](const Job&) {
                               return paths | std::views::transform(loadRun) |
                                      std::ranges::to<std::vector>();
                           },
                       .isFromFile = true});
}

void ExperimentsModel::repeatRun(const std::shared_ptr<const SavedRun>& run)
{
    enqueueRunRequest({.produceRuns =
                           [run, backend = backend_](const Job& job) {
                               SavedRun repeated = computeRepeat(*run, backend, job);
                               repeated.experiment.title =
                                   run->experiment.title + tr(", repeated").toStdString();
                               return std::vector{std::move(repeated)};
                           },
                       .original = run});
}

void ExperimentsModel::enqueueRunRequest(RunRequest request)
{
    runRequests_.push_back(std::move(request));
    startNextRunRequest();
}

void ExperimentsModel::startNextRunRequest()
{
    if (runWorker_.isBusy() || runRequests_.empty())
        return;
    RunRequest request = std::move(runRequests_.front());
    runRequests_.pop_front();
    runWorker_.runJob(
        [produceRuns = std::move(request.produceRuns)](const Job& job) mutable {
            return compareRuns(produceRuns(job));
        },
        [this, isFromFile = request.isFromFile, original = request.original](RunComparison loaded) {
            for (auto [run, settings] : std::views::zip(loaded.runs, loaded.settings)) {
                if (run.experiment.title.empty())
                    run.experiment.title =
                        run.experiment.kind + " " + std::to_string(storedRuns_.size() + 1);
                storedRuns_.push_back(
                    {std::make_shared<SavedRun>(std::move(run)), std::move(settings), isFromFile});
                emit runStored();
            }
            if (isFromFile)
                emit runsOpened();
            if (original)
                emit runRepeated(QString::fromStdString(
                    compareRepeat(*original, *storedRuns_.back().run).formatReport()));
        });
}

void ExperimentsModel::renameRun(std::size_t index, const std::string& title)
{
    StoredRun& storedRun = storedRuns_.at(index);
    if (storedRun.run->experiment.title == title)
        return;
    // A copy, because a queued save may be reading the original.
    auto renamedRun = std::make_shared<SavedRun>(*storedRun.run);
    renamedRun->experiment.title = title;
    storedRun.run = std::move(renamedRun);
    storedRun.isSaved = false;
}

void ExperimentsModel::setRunFigureStyle(std::size_t index, const std::string& figureName,
                                         const FigureStyle& style)
{
    StoredRun& storedRun = storedRuns_.at(index);
    auto styledRun = std::make_shared<SavedRun>(*storedRun.run); // as in renameRun()
    if (style == FigureStyle())
        styledRun->experiment.figureStyles.erase(figureName);
    else
        styledRun->experiment.figureStyles[figureName] = style;
    storedRun.run = std::move(styledRun);
    storedRun.isSaved = false;
}

void ExperimentsModel::removeRun(std::size_t index)
{
    storedRuns_.erase(storedRuns_.begin() + static_cast<std::ptrdiff_t>(index));
}

void ExperimentsModel::saveRun(std::shared_ptr<const SavedRun> run, const Path& path)
{
    saveWorker_.runJob(
        [run = std::move(run), path](const Job&) {
            oscilab::saveRun(path, *run);
            return run;
        },
        [this](const std::shared_ptr<const SavedRun>& savedRun) {
            for (StoredRun& storedRun : storedRuns_)
                storedRun.isSaved |= storedRun.run == savedRun;
        });
}

void ExperimentsModel::saveArrays(std::shared_ptr<const SavedRun> run, const Path& parentDirectory,
                                  const std::string& extension)
{
    saveWorker_.runJob(
        [run = std::move(run), parentDirectory, extension, backend = backend_](const Job& job) {
            Path outputDirectory = chooseArrayDirectory(parentDirectory);
            if (run->result.arrays.empty())
                oscilab::saveArrays(outputDirectory, recomputeArrays(*run, backend, job),
                                    extension);
            else
                oscilab::saveArrays(outputDirectory, *run, extension);
            return outputDirectory;
        },
        [this](const Path& outputDirectory) { emit arraysSaved(outputDirectory); });
}

void ExperimentsModel::saveReport(std::vector<SavedRun> runs, const Path& path,
                                  std::function<Report(const RunComparison&)> renderReport)
{
    saveWorker_.runJob(
        [runs = std::move(runs)](const Job&) mutable { return compareRuns(std::move(runs)); },
        [this, path, renderReport = std::move(renderReport)](const RunComparison& comparison) {
            saveWorker_.runJob(
                [path, report = renderReport(comparison)](const Job&) { report.saveToFile(path); });
        });
}

void ExperimentsModel::saveSweepTable(const Path& path)
{
    if (!plan_)
        throw Error(tr("There is no sweep to export.").toStdString(),
                    tr("Run a sweep first.").toStdString());
    saveWorker_.runJob([path, plan = plan_, results = results_](const Job&) {
        checkOutputPath(path, plan->getExperiment().getInputPaths());
        writeFile(path, formatSweepCsv(*plan, results));
    });
}

} // namespace oscilab::gui
