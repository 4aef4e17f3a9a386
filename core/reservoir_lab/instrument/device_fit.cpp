#include "core/reservoir_lab/instrument/device_fit.h"

#include "core/io/numeric_table.h"
#include "core/io/temporary_directory.h"
#include "core/reservoir/device_file.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/waveform_simulation.h"
#include "core/reservoir_lab/figures.h"

#include <cmath>
#include <format>

namespace oscilab {
namespace {

/// Exports a characterisation into `directory`, with the trace of a simulated auto-oscillator.
DeviceFitConfig writeExampleBench(DeviceFitConfig config, const Path& directory, const Job& job)
{
    auto task = loadConfig<ReservoirConfig>(makeCharacterisationExperiment());
    task.task.nodeCount = 40;
    config.drivePath = directory / "drive";
    config.tracePaths = {directory / "trace.npy"};
    const DriveManifest manifest = exportCharacterisation(task, {}, config.drivePath, job);
    Device device = manifest.device;
    device.kind = parseDeviceKind("auto-oscillator");
    device.stno.biasCurrentMa = 6.5;
    device.readoutSnrDb = 35;
    device.noiseSeed = config.seed;
    const std::vector<float> drive = makeSegmentDrive(manifest.dataset, manifest.layout, 0);
    Matrix trace(std::ssize(drive), 1);
    simulateWaveform(*makeSoftwareNode(device), device, manifest.layout.nodeCount, drive,
                     asSpan(trace));
    writeNumericTable(config.tracePaths[0], trace);
    config.scope = {.rateMsps = 1e3 / device.stno.getNodeLengthNs()};
    return config;
}

} // namespace

Settings DeviceFitConfig::getSettings()
{
    return concatSettings(
        {{{{"drive", "Drive", "",
            "The directory that export-drive wrote, or its manifest; without it, a simulated "
            "example."},
           drivePath},
          {{"traces", "Traces", "", "The oscilloscope's tables, in any order."}, tracePaths},
          {{"equations", "Equations", "",
            "A response curve with a relaxation time that depends on the input (relaxation), or "
            "the "
            "auto-oscillator. auto takes the latter unless it errs 10 % more."},
           equations,
           {"auto", "relaxation", "auto-oscillator"}},
          makeSeedSetting(seed)},
         withCondition(describeSettings(scope), "with a drive",
                       [this] { return !drivePath.empty(); })});
}

std::vector<MetricDescriptor> DeviceFitConfig::getMetrics() const
{
    return {{"nrmse", "Held-out NRMSE"},
            {"noise", "Residual RMS"},
            {"relaxation_time", "Relaxation time at rest (ns)"},
            {"delay", "Delay (s)"}};
}

std::optional<std::vector<DataSetFile>> DeviceFitConfig::listDataSetFiles(const std::string& role,
                                                                          const Path& path) const
{
    if (role != "drive")
        return std::nullopt;
    const std::vector<Path> sources = loadDriveManifest(path).sourcePaths;
    return std::vector<DataSetFile>{{sources[0]}, {sources[1]}};
}

DeviceFitResult run(const DeviceFitConfig& config, const Backend& backend, const Job& job,
                    const RunOptions& options)
{
    using enum DeviceFitConfig::Equations;
    backend.requireSoftware("Fitting a device");
    if (config.drivePath.empty() && config.tracePaths.empty()) {
        const TemporaryDirectory directory;
        return run(writeExampleBench(config, directory.getPath(), job), backend, job, options);
    }
    if (config.drivePath.empty() || config.tracePaths.empty())
        throw Error("A fit needs both a drive and its traces.",
                    "Specify the files \"drive\" and \"traces\".");
    const DriveManifest manifest = loadDriveManifest(config.drivePath);
    if (manifest.device.feedback != 0)
        throw Error("This drive assumes a feedback loop, which a fit does not model.",
                    "Record the drive of `reservoir export-drive characterise`.");
    DeviceFitResult result;
    tasks::TraceReader reader(manifest.dataset, manifest.layout, &manifest.device);
    std::vector<AlignedTrace> traces;
    for (const Path& path : config.tracePaths)
        result.reports.push_back(
            traces.emplace_back(alignTraceFile(manifest, path, config.scope, reader, job)).report);
    result.alignmentFigure = makeAlignmentFigure(manifest, traces[0]);

    result.fit.trainingError = HUGE_VAL;
    if (config.equations != AutoOscillator)
        result.fit = identifyRelaxation(manifest, traces, job);
    if (config.equations != Relaxation)
        if (IdentifiedDevice fit = identifyAutoOscillator(manifest, traces, job);
            fit.trainingError < 1.1 * result.fit.trainingError)
            result.fit = std::move(fit);
    if (!std::isfinite(result.fit.trainingError))
        throw Error("No device with valid parameters fits the traces.",
                    "Use the \"equations\" relaxation, and check the traces' column.");
    const Eigen::ArrayXd measured = result.fit.measured.transpose().cast<double>();
    result.nrmse = std::sqrt(
        (measured - result.fit.predicted.transpose().array().cast<double>()).square().mean() /
        (measured - measured.mean()).square().mean());
    result.delaySeconds = (traces[0].matches[0].startTime + result.fit.delayNodeCount) *
                          manifest.device.stno.getNodeLengthNs() / 1e9;
    return result;
}

ExperimentResult summariseResult(const DeviceFitConfig& config, const DeviceFitResult& fitResult,
                                 const RunOptions& options)
{
    const IdentifiedDevice& fit = fitResult.fit;
    const Device& device = fit.device;
    ExperimentResult result{
        {{"nrmse", fitResult.nrmse},
         {"noise", fit.trainingError},
         {"relaxation_time", device.getRelaxationTimeNs()},
         {"delay", fitResult.delaySeconds}},
        std::format("The device {} predicts the held-out quarter with an NRMSE of {:.3g}. At rest "
                    "it relaxes in "
                    "{:.3g} ns, and the residual counts as noise, {:.1f} dB below its response.",
                    device.getModel().name, fitResult.nrmse, device.getRelaxationTimeNs(),
                    device.readoutSnrDb)};
    if (config.drivePath.empty())
        result.summary += " The trace is an example, from a simulated auto-oscillator.";
    else
        for (const ImportReport& report : fitResult.reports)
            result.summary += '\n' + formatImportReport(report);
    if (options.includesModel)
        result.saveModel = [device](const Path& path) { saveDeviceFile(path, device); };
    if (!options.includesDetails)
        return result;
    result.figures = {
        fitResult.alignmentFigure,
        makeStateComparisonFigure(asSpan(fit.measured), asSpan(fit.predicted)),
        tasks::makeResponseCurveFigure(device, -device.getDriveLimit(), device.getDriveLimit())};
    if (const MeasuredCurve& curve = device.curve; !curve.relaxationNs.empty())
        result.figures.push_back(
            {.title = "Relaxation time",
             .xTitle = "Input (mV)",
             .yTitle = "Relaxation time (ns)",
             .curves = {{"tau", {curve.inputMv.begin(), curve.inputMv.end()}, curve.relaxationNs}},
             .isYLogarithmic = true});
    result.arrays = {{"measured", fit.measured.transpose()},
                     {"predicted", fit.predicted.transpose()}};
    return result;
}

} // namespace oscilab
