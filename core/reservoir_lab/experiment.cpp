#include "core/reservoir_lab/experiment.h"

#include "core/experiment/stage_cache.h"
#include "core/io/json_file.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir_lab/figures.h"
#include "core/reservoir_lab/oscillation_figures.h"
#include "core/reservoir_lab/oscillation_measurements.h"
#include "core/reservoir_lab/series.h"
#include "core/reservoir_lab/words.h"
#include "core/speech/training_experiment.h"

#include <format>

namespace oscilab {
namespace {

/// `arrays` must hold the states.
void addReadoutArrays(const tasks::TaskDataset& dataset, const tasks::Predictions& predictions,
                      std::map<std::string, Matrix>& arrays)
{
    const std::vector<Index>& testIndices = predictions.exampleIndices;
    arrays["inputs"] = dataset.poolExamples(dataset.inputs.values);
    arrays["all-targets"] = dataset.targets;
    arrays["folds"] =
        Eigen::Map<const Eigen::VectorXi>(dataset.folds.data(), std::ssize(dataset.folds))
            .cast<float>();
    arrays["test-rows"] =
        Eigen::Map<const Eigen::VectorX<Index>>(testIndices.data(), std::ssize(testIndices))
            .cast<float>();
    arrays["outputs"] = predictions.outputs;
    arrays["targets"] = dataset.targets(testIndices, Eigen::all);
    arrays["mask"] = dataset.mask.weights;
    arrays["mask-bias"] = dataset.mask.bias;
    arrays["readout"] = predictions.readout.weights;
    arrays["readout-bias"] = predictions.readout.bias;
}

} // namespace

Settings ReservoirConfig::getSettings()
{
    Settings settings = concatSettings(
        {{Setting(
              {"data", "Data set", "", "The data set for the task words; without it, the example."},
              dataPath)
              .withCondition("with the task words",
                             [this] { return task.task == tasks::TaskKind::Words; })},
         withCondition(
             describeSettings(dataImport,
                              [this] { return std::vector(dataPath.empty() ? 0 : 1, dataPath); }),
             "with the task words", [this] { return task.task == tasks::TaskKind::Words; }),
         describeSettings(task),
         {tasks::makeProbeSetting(probe)}});
    return addCurveSettings(std::move(settings), curveFile, curveImport, dataImport.table.encoding,
                            task.device, [this] { task.applyDefaultDrive(); });
}

std::vector<MetricDescriptor> ReservoirConfig::getMetrics() const
{
    const std::string label = getLabel(tasks::getMetric(task.task));
    const bool isFraction = tasks::getMetric(task.task) == tasks::ScoreMetric::Accuracy;
    return {{"score", label, isFraction},
            {"baseline", label + " with no reservoir", isFraction},
            {"linear_baseline", label + " of a linear delay line", isFraction},
            {"clipped_fraction", "Fraction of the drive clipped"},
            {"below_threshold_fraction", "Fraction of the drive below threshold"}};
}

Json ReservoirConfig::getContent() const
{
    if (probe != tasks::ProbeWaveform::Drawn)
        return Json::object();
    Json values = Json::array();
    for (const float value : drawnSignal)
        values.push_back(std::round(value * 1e3) / 1e3);
    return {{"drawn", values}};
}

void ReservoirConfig::setContent(const Json& content)
{
    const DocumentReader reader(content, "content", {"drawn"});
    drawnSignal = reader.getValue("drawn", drawnSignal);
    if (drawnSignal.size() != tasks::probeNodeCount ||
        !(asRowVector(drawnSignal).array().abs() <= 1).all())
        reader.throwKeyError(
            "drawn", std::format("must contain {} numbers in [-1, 1]", tasks::probeNodeCount));
}

std::vector<std::string> ReservoirConfig::getStageKeys() const
{
    tasks::TaskSettings copy = task;
    const Settings allSettings = describeSettings(copy);
    const std::string dataKey = makeCacheKey({}, {dataPath}) + dataImport.formatCacheKey();
    return {dataKey,
            makeCacheKey(selectSettings(allSettings, {"task", "nodes", "lag", "seed", "mask",
                                                      "mask-bias", "steps", "folds"})) +
                dataKey,
            makeCacheKey(selectSettings(allSettings, {"penalty", "all-folds"}))};
}

std::optional<std::string> ReservoirConfig::computeInputIdentity(const std::string& role,
                                                                 const Path& path)
{
    return SpeechTrainingConfig::computeInputIdentity(role, path);
}

std::optional<std::vector<DataSetFile>> ReservoirConfig::listDataSetFiles(const std::string& role,
                                                                          const Path& path) const
{
    return SpeechTrainingConfig{.dataImport = dataImport}.listDataSetFiles(role, path);
}

tasks::ReadoutSettings ReservoirConfig::getReadoutSettings() const
{
    return {task.penalty, task.testsAllFolds, task.makeTimedDevice().getNodeDecay()};
}

std::vector<float> ReservoirConfig::getProbeSignal() const
{
    return probe == tasks::ProbeWaveform::Drawn ? drawnSignal
                                                : tasks::generateProbeSignal(probe, task.seed);
}

std::shared_ptr<const ReservoirConfig::PreparedTask>
ReservoirConfig::prepareTask(StageCache& cache, const Job& job) const
{
    const std::vector<std::string> keys = getStageKeys();
    return cache.getOrCompute("drive", keys[1], [&] {
        PreparedTask prepared;
        if (task.task == tasks::TaskKind::Words) {
            const auto words = cache.getOrCompute(
                "words", keys[0], [&] { return tasks::loadWords(dataPath, dataImport, job); });
            prepared.dataset = tasks::makeWordDataset(words->data, task, job);
            prepared.warnings = describeWords(*words, task.foldCount);
        } else {
            prepared.dataset = tasks::makeTimeSeriesDataset(task);
        }
        prepared.dataset.cacheDrive();
        return prepared;
    });
}

ReservoirResult run(const ReservoirConfig& config, const Backend& backend, const Job& job,
                    const RunOptions& options)
{
    const auto prepared = config.prepareTask(*options.cache, job);
    const tasks::TaskDataset& dataset = prepared->dataset;
    const tasks::ReadoutSettings readout = config.getReadoutSettings();
    const std::vector<std::string> keys = config.getStageKeys();
    const auto baselinePredictions =
        options.cache->getOrCompute("baseline", keys[1] + keys[2], [&] {
            return tasks::predictWithoutReservoir(dataset, readout, job);
        });

    ReservoirResult result{.metric = dataset.metric, .warnings = prepared->warnings};
    if (dataset.isTimeSeries())
        result.linearBaseline = *options.cache->getOrCompute("delay line", keys[1] + keys[2], [&] {
            return tasks::computeScore(dataset, predictWithDelayLine(dataset, readout, job));
        });
    const Device device = config.task.makeTimedDevice();
    if (device.isMirrored())
        result.warnings.emplace_back(mirrorNotice);
    auto [states, drive] = tasks::simulateStates(dataset, device, backend.getNodeFactory(), job);
    result.drive = drive;
    if (options.includesDetails)
        result.arrays["states"] = states;
    const tasks::Predictions predictions = predictHeldOut(dataset, std::move(states), readout, job);
    result.score = tasks::computeScore(dataset, predictions);
    result.baseline = tasks::computeScore(dataset, *baselinePredictions);
    if (options.includesDetails) {
        addReadoutArrays(dataset, predictions, result.arrays);
        result.outputFigure = makeOutputFigure(dataset, predictions, *baselinePredictions);
        result.statesFigure =
            makeStatesFigure(dataset, result.arrays["states"],
                             dataset.isTimeSeries() ? predictions.exampleIndices.front() : 0);
    }
    return result;
}

ExperimentResult summariseResult(const ReservoirConfig& config, ReservoirResult reservoirResult,
                                 const RunOptions& options)
{
    auto& [metric, score, baseline, linearBaseline, drive, warnings, arrays, outputFigure,
           statesFigure] = reservoirResult;
    const Device device = config.task.makeTimedDevice();
    ExperimentResult result{{{"score", score},
                             {"baseline", baseline},
                             {"clipped_fraction", drive.getClippedFraction()}},
                            std::format("{} {}, against {} with no reservoir", getLabel(metric),
                                        formatScore(metric, score), formatScore(metric, baseline))};
    if (linearBaseline) {
        result.values["linear_baseline"] = *linearBaseline;
        result.summary +=
            std::format(" and {} with a linear delay line", formatScore(metric, *linearBaseline));
    }
    result.summary += '.';
    if (device.getThresholdDrive())
        result.values["below_threshold_fraction"] = drive.getBelowThresholdFraction();
    if (drive.clippedCount > 0)
        result.summary += ' ' + formatClippedDrive(drive, device);
    for (const std::string& warning : warnings)
        result.summary += ' ' + warning;
    if (!config.curveFile.empty())
        result.summary += ' ' + formatImportReport(config.curveImport.report);
    if (!options.includesDetails)
        return result;

    result.arrays = std::move(arrays);
    const std::vector<float> signal = config.getProbeSignal();
    result.figures = {
        outputFigure, statesFigure,
        tasks::makeResponseCurveFigure(device, std::ranges::min(signal), std::ranges::max(signal)),
        tasks::makeTransientFigures(device, signal)[1]};
    if (tasks::isAutoOscillator(device))
        result.figures.append_range(tasks::makeOscillationFigures(device).listReportFigures());
    return result;
}

} // namespace oscilab
