#pragma once

#include "core/experiment/lab.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir_lab/probe.h"
#include "core/reservoir_lab/score.h"
#include "core/reservoir_lab/task_settings.h"
#include "core/speech/dataset.h"

namespace oscilab {

/// A device on one of the benchmark tasks, as on the Reservoir page.
struct ReservoirConfig {
    static constexpr auto kind = "reservoir";

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;
    Json getContent() const;
    void setContent(const Json& content);
    std::vector<std::string> getStageKeys() const;
    static std::optional<std::string> computeInputIdentity(const std::string& role,
                                                           const Path& path);

    std::optional<std::vector<DataSetFile>> listDataSetFiles(const std::string& role,
                                                             const Path& path) const;

    /// The device-independent data of the task.
    struct PreparedTask {
        tasks::TaskDataset dataset;
        std::vector<std::string> warnings; ///< one sentence each
    };
    std::shared_ptr<const PreparedTask> prepareTask(StageCache& cache, const Job& job) const;

    tasks::ReadoutSettings getReadoutSettings() const;
    std::vector<float> getProbeSignal() const;

    tasks::TaskSettings task;
    Path dataPath; ///< for the task `words`; empty for the example
    speech::DataSetSettings dataImport;
    Path curveFile; ///< for a measured device
    CurveImport curveImport;
    tasks::ProbeWaveform probe = tasks::ProbeWaveform::Steps;
    std::vector<float> drawnSignal = std::vector<float>(tasks::probeNodeCount);
};

struct ReservoirResult {
    tasks::ScoreMetric metric;
    double score = 0;
    double baseline = 0;                  ///< the score with no reservoir
    std::optional<double> linearBaseline; ///< of a linear delay line, for a time series
    DriveStatistics drive;
    std::vector<std::string> warnings;

    // Only with RunOptions::includesDetails.
    std::map<std::string, Matrix> arrays; ///< docs/reservoir.md lists them
    Figure outputFigure;
    Figure statesFigure;
};

ReservoirResult run(const ReservoirConfig& config, const Backend& backend, const Job& job,
                    const RunOptions& options = {});

ExperimentResult summariseResult(const ReservoirConfig& config, ReservoirResult reservoirResult,
                                 const RunOptions& options = {});

} // namespace oscilab
