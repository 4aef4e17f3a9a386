#pragma once

#include "app/gui/shell/worker.h"
#include "core/experiment/saved_run.h"
#include "core/reservoir_lab/instrument/device_fit.h"

#include <QObject>

#include <array>
#include <optional>

namespace oscilab::gui {

/// The steps of the Bench page, independent of widgets. Errors are reported by the workers'
/// jobFailed().
class BenchModel : public QObject {
    Q_OBJECT

public:
    enum class DriveSource { Characterisation, ReservoirPage };

    BenchModel();

    /// The source and the generator's settings.
    Settings getExportSettings();
    bool exportsTask() const { return source_ == DriveSource::ReservoirPage; }

    /// Call startImport() after modifying it.
    DeviceFitConfig& getConfig() { return config_; }
    const DeviceFitConfig& getConfig() const { return config_; }

    /// Writes a drive, and opens it. `task` is used if exportsTask().
    void exportDriveFiles(const Path& directory, const Experiment& task);
    void openDrive(const Path& path);
    void openTraces(std::vector<Path> paths);

    /// Fits a device to a characterisation's traces, or scores those of a task. With no drive, it
    /// fits the simulated example; with no traces, it does nothing.
    void startImport();

    /// Empty for the example.
    const QString& getDriveDescription() const { return driveDescription_; }
    const std::optional<SavedRun>& getRun() const { return run_; }
    bool hasFittedDevice() const { return run_ && run_->result.saveModel; }

    /// Queues a save of the fitted device, or of the measured run.
    void saveResult(const Path& path);

    std::array<Worker*, 3> getWorkers() { return {&driveWorker_, &importWorker_, &saveWorker_}; }

signals:
    void stateChanged();

private:
    void setDrive(const Path& path, const DriveManifest& manifest);

    DriveSource source_ = DriveSource::Characterisation;
    double nodeLengthNs_ = 100; ///< of a characterisation
    GeneratorSettings generator_;
    DeviceFitConfig config_;
    QString driveDescription_;
    std::optional<SavedRun> run_;
    Worker driveWorker_;
    Worker importWorker_;
    Worker saveWorker_{Worker::Mode::Fifo};
};

} // namespace oscilab::gui
