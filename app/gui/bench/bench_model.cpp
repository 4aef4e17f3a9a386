#include "app/gui/bench/bench_model.h"

#include "core/catalog/catalog.h"
#include "core/catalog/measured_run.h"

namespace oscilab::gui {
namespace {

SavedRun importBenchTraces(const DeviceFitConfig& config, const Job& job)
{
    if (!config.drivePath.empty()) {
        const MeasurementSource source{
            loadDriveManifest(config.drivePath), config.tracePaths, {}, config.scope};
        if (source.manifest.purpose == DrivePurpose::ModelPass)
            throw Error("This drive is a pass of a speech model.",
                        "Import it with oscilab-cli reservoir import-trace.");
        if (source.manifest.purpose == DrivePurpose::Task) {
            SavedRun run = importTraces(source.manifest, source.traces, {}, source.scope, job).run;
            recordMeasurement(run, source, job);
            return run;
        }
    }
    return runExperiment(toExperiment(config), {}, job,
                         {.includesModel = true, .recordsInputs = false});
}

} // namespace

BenchModel::BenchModel()
{
    connect(&importWorker_, &Worker::jobFailed, this, [this] {
        run_.reset();
        emit stateChanged();
    });
}

Settings BenchModel::getExportSettings()
{
    return concatSettings(
        {{{{"purpose", "Drive", "",
            "Random levels from which a device is fitted (characterise), or the task that the "
            "Reservoir page shows."},
           source_,
           {"characterise", "task"}},
          Setting({"node-length", "Node length", "ns",
                   "About a quarter of the device's relaxation time.", false, 10, 50000},
                  nodeLengthNs_, 0.001, 1e10)
              .withCondition("for a characterisation", [this] { return !exportsTask(); })},
         describeSettings(generator_)});
}

void BenchModel::exportDriveFiles(const Path& directory, const Experiment& task)
{
    Experiment characterisation = makeCharacterisationExperiment();
    characterisation.settings["node-length"] = nodeLengthNs_;
    saveWorker_.runJob(
        [directory, generator = generator_,
         write = exportsTask() ? exportDrive : exportCharacterisation,
         experiment = exportsTask() ? task : characterisation](const Job& job) {
            return write(loadConfig<ReservoirConfig>(experiment), generator, directory, job);
        },
        [this, directory](const DriveManifest& manifest) { setDrive(directory, manifest); });
}

void BenchModel::openDrive(const Path& path)
{
    driveWorker_.runJob([path](const Job&) { return loadDriveManifest(path); },
                        [this, path](const DriveManifest& manifest) { setDrive(path, manifest); });
}

void BenchModel::setDrive(const Path& path, const DriveManifest& manifest)
{
    config_.drivePath = path;
    config_.tracePaths.clear();
    driveDescription_ = QString::fromStdString(describeDrive(manifest));
    startImport();
}

void BenchModel::openTraces(std::vector<Path> paths)
{
    config_.tracePaths = std::move(paths);
    startImport();
}

void BenchModel::startImport()
{
    importWorker_.cancelJobs();
    run_.reset();
    if (config_.drivePath.empty() || !config_.tracePaths.empty())
        importWorker_.runJob(
            [config = config_](const Job& job) { return importBenchTraces(config, job); },
            [this](SavedRun run) {
                run_ = std::move(run);
                emit stateChanged();
            });
    emit stateChanged();
}

void BenchModel::saveResult(const Path& path)
{
    if (run_)
        saveWorker_.runJob([path, run = *run_](const Job&) {
            run.result.saveModel ? run.result.saveModel(path)
                                 : saveRun(path, copyWithoutArrays(run));
        });
}

} // namespace oscilab::gui
