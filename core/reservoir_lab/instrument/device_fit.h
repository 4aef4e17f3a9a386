#pragma once

#include "core/experiment/lab.h"
#include "core/reservoir_lab/instrument/device_identification.h"

namespace oscilab {

/// Fits a device to its traces, as on the Bench page.
struct DeviceFitConfig {
    static constexpr auto kind = "fit-device";
    static constexpr FileFormat modelFormat = formats::device;

    enum class Equations { Automatic, Relaxation, AutoOscillator };

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;
    std::optional<std::vector<DataSetFile>> listDataSetFiles(const std::string& role,
                                                             const Path& path) const;

    Path drivePath; ///< empty for a simulated example
    std::vector<Path> tracePaths;
    ScopeSettings scope;
    Equations equations = Equations::Automatic;
    int seed = 1; ///< of the example
};

struct DeviceFitResult {
    IdentifiedDevice fit;
    double nrmse = 0; ///< on the held-out part
    double delaySeconds = 0;
    Figure alignmentFigure;
    std::vector<ImportReport> reports;
};

DeviceFitResult run(const DeviceFitConfig& config, const Backend& backend, const Job& job,
                    const RunOptions& options = {});
ExperimentResult summariseResult(const DeviceFitConfig& config, const DeviceFitResult& fitResult,
                                 const RunOptions& options = {});

} // namespace oscilab
