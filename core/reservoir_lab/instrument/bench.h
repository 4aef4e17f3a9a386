#pragma once

#include "core/experiment/saved_run.h"
#include "core/reservoir_lab/experiment.h"
#include "core/reservoir_lab/instrument/bench_waveform.h"
#include "core/reservoir_lab/instrument/trace_file.h"

// A physical device as the reservoir: the drive is exported to files, and the response is imported
// from files.
namespace oscilab {

struct GeneratorSettings {
    enum class FileType { Csv, Npy, Normalised, TimeAndVolts, Wav };

    double rateMsps = 0;
    double peakVolts = 0;
    int maxSampleCount = 16'000'000;
    FileType format = FileType::Csv;
};

Settings describeSettings(GeneratorSettings& settings);

/// What is done with the traces of a drive.
enum class DrivePurpose { Task, Characterisation, ModelPass };

/// The contents of the manifest and its dataset file: everything required to import the traces.
struct DriveManifest { // NOLINT(bugprone-exception-escape): the checker misreads Json's destructor
    Experiment experiment;
    Device device;
    tasks::ReadoutSettings readout;
    tasks::TaskDataset dataset;
    tasks::WaveformLayout layout;
    double rateMsps = 0;
    double peakVolts = 0;
    std::vector<std::string> files; ///< one per waveform segment
    std::vector<Path> sourcePaths;  ///< after loading: `files`, manifest and dataset
    DrivePurpose purpose = DrivePurpose::Task;
    GeneratorSettings generator;
    int passIndex = 0;            ///< of a speech model, whose copy is in the drive's directory
    double simulatedAccuracy = 0; ///< of that model on the same clips
};

/// Sentences for the operator: the files, their rate and scale, the load, and any feedback loop.
std::string describeDrive(const DriveManifest& manifest);

/// Writes the generator's files and the manifest into `directory`, which must be new or empty.
/// No file appears there before all are written.
DriveManifest exportDrive(ReservoirConfig config, const GeneratorSettings& generator,
                          const Path& directory, const Job& job);

/// The same for random levels across the range of `config`'s amplitude, held for one node to
/// several relaxation times, from which fitDevice() identifies a device.
DriveManifest exportCharacterisation(ReservoirConfig config, const GeneratorSettings& generator,
                                     const Path& directory, const Job& job);

/// The experiment that exportCharacterisation() starts from.
Experiment makeCharacterisationExperiment();

/// The same for the `dataset` and the `generator` of `manifest`, whose other fields it completes.
/// `writeExtraFiles` is given the directory in which files are being staged.
DriveManifest exportDataset(ReservoirConfig config, DriveManifest manifest, const Path& directory,
                            const Job& job,
                            const std::function<void(const Path&)>& writeExtraFiles = {});

constexpr auto driveManifestFileName = "manifest.json";

/// Writes the manifest and its dataset into `directory`, with paths relative to `finalDirectory`.
void saveDriveManifest(const Path& directory, const DriveManifest& manifest,
                       const Path& finalDirectory);
/// `path` is the directory that exportDrive() wrote, or its manifest.
DriveManifest loadDriveManifest(const Path& path);

struct BenchScore {
    std::string key;
    std::string label;
    double score = 0;
    tasks::ConfidenceInterval interval;
};

struct TraceImportResult {
    tasks::ScoreMetric metric;
    std::vector<BenchScore> scores; ///< measured, simulated, no reservoir, and any control
    int minRepeatCount = 0;
    double skewPpm = 0;      ///< positive if the oscilloscope's clock is fast
    double delaySeconds = 0; ///< from the first trace's start to its first complete segment
    double correlation = 0;  ///< the correlation of measured and simulated states
    SavedRun run;
    std::vector<ImportReport> reports; ///< one per trace, then one per control
};

/// Each of `traces` is a table for readTraceFile(). `controls` were recorded with the device
/// bypassed. Every fold is tested.
TraceImportResult importTraces(const DriveManifest& manifest, std::span<const Path> traces,
                               std::span<const Path> controls, const ScopeSettings& scope,
                               const Job& job);

} // namespace oscilab
