#include "core/speech/training_experiment.h"

#include "core/base/hash.h"
#include "core/base/stopwatch.h"
#include "core/experiment/stage_cache.h"
#include "core/reservoir/measured_curve.h"
#include "core/speech/backend_support.h"
#include "core/speech/example_clips.h"
#include "core/speech/network_arrays.h"

#include <format>

namespace oscilab {
namespace {

/// One row per held-out clip, with indices into the label list; then each fold's weights.
void addClipArrays(const SpeechTrainingResult& trainingResult, ExperimentResult& result)
{
    const std::vector<std::string>& labels = trainingResult.evaluation.labels;
    const auto findLabelIndex = [&](const std::string& label) {
        const auto match = std::ranges::find(labels, label);
        return match == labels.end() ? -1.0F : static_cast<float>(match - labels.begin());
    };
    std::map<std::string, std::vector<float>> columns;
    for (std::size_t foldIndex = 0; foldIndex < trainingResult.folds.size(); ++foldIndex) {
        const speech::FoldResult& fold = trainingResult.folds[foldIndex];
        for (const speech::ClipPrediction& prediction : fold.evaluation.predictions) {
            columns["folds"].push_back(static_cast<float>(foldIndex + 1));
            columns["targets"].push_back(findLabelIndex(prediction.clip.label));
            columns["predictions"].push_back(findLabelIndex(prediction.predictedLabel));
            columns["confidences"].push_back(static_cast<float>(prediction.confidence));
            result.labelLists["clips"].push_back(prediction.clip.file.string());
        }
        speech::addNetworkArrays(fold.training.model.network,
                                 std::format("fold-{}-", foldIndex + 1), result.arrays);
    }
    for (const auto& [name, values] : columns)
        result.arrays[name] = asRowVector(values).transpose();
    result.labelLists["labels"] = labels;
}

void addTrainingDetails(const speech::EvaluationResult& evaluation, ExperimentResult& result)
{
    const auto counts = evaluation.computeConfusionMatrix();
    Matrix confusion(counts.size(), counts.size());
    for (Index actualIndex = 0; actualIndex < confusion.rows(); ++actualIndex)
        std::ranges::copy(counts[actualIndex], confusion.row(actualIndex).begin());
    result.arrays["confusion"] = confusion;
    result.figures.push_back({"Confusion",
                              "Said",
                              "Answered",
                              {},
                              confusion,
                              "Clips",
                              evaluation.labels,
                              evaluation.labels});
    const Eigen::VectorXf classAccuracy =
        confusion.diagonal().array() / confusion.rowwise().sum().array();
    result.figures.push_back({.title = "Accuracy by word",
                              .xTitle = "Word",
                              .yTitle = "Accuracy",
                              .curves = {Curve::fromUniformSamples(
                                  "accuracy", {classAccuracy.begin(), classAccuracy.end()}, 0, 1,
                                  Curve::Style::Markers)},
                              .xTickLabels = evaluation.labels,
                              .isFraction = true});
}

DriveStatistics sampleDriveStatistics(const speech::Model& model, speech::ExampleRefs examples,
                                      const Job& job)
{
    constexpr std::size_t maxSampleSize = 64;
    RandomGenerator(model.settings.seed).shuffleRange(examples);
    examples.resize(std::min(examples.size(), maxSampleSize));
    return evaluateModel(model, examples, {.stopToken = job.stopToken}).getDriveStatistics();
}

std::pair<speech::TrainingData, speech::DataSetReport>
loadDataSets(const SpeechTrainingConfig& config, const Job& job)
{
    if (config.dataSet)
        return {loadTrainingData(*config.dataSet, config.training, job), {}};
    std::optional<speech::ClipSource> example;
    auto [clips, report, background] =
        config.dataPaths.empty() ? example.emplace(Path()).listDataSet()
                                 : speech::listDataSets(config.dataPaths, config.dataImport);
    speech::ClipListing negatives =
        usesGradientDescent(config.training)
            ? speech::listDataSets(config.negativePaths, config.getImportSettings("other"))
            : speech::ClipListing();
    report.ignoredPaths.append_range(negatives.report.ignoredPaths);
    background.append_range(negatives.background);
    return {loadTrainingData({std::move(clips), std::move(negatives.clips), std::move(background)},
                             config.training, job),
            std::move(report)};
}

} // namespace

Settings SpeechTrainingConfig::getSettings()
{
    Settings settings = concatSettings(
        {{{{"data", "Data sets", "",
            "Directories with a subdirectory per word, FSDD, TI-46, or CSV manifests."},
           dataPaths},
          Setting({"other", "Other words", "",
                   "A data set of other words, which a model fitted by gradient learns to reject."},
                  negativePaths)
              .withCondition("when training by gradient",
                             [this] { return usesGradientDescent(training); }),
          {{"credits", "Credits", "",
            "The attribution and licence of the data; stored in the model."},
           credits}},
         describeSettings(dataImport, [this] { return dataPaths; }),
         describeSettings(training),
         describeSettings(test)});
    settings = addCurveSettings(std::move(settings), curveFile, curveImport,
                                dataImport.table.encoding, training.device);
    addCondition(settings, {"curve", "device-file"}, "with the classifier stno",
                 [this] { return training.classifier == speech::ClassifierKind::Stno; });
    return settings;
}

speech::DataSetSettings SpeechTrainingConfig::getImportSettings(const std::string& role) const
{
    return role == "data" ? dataImport
                          : speech::DataSetSettings{.table = {dataImport.table.encoding}};
}

std::vector<MetricDescriptor> SpeechTrainingConfig::getMetrics() const
{
    return {{"accuracy", "Accuracy", true},
            {"baseline", "Accuracy with no reservoir", true},
            {"frame_accuracy", "Accuracy frame by frame", true},
            {"clips", "Clips tested"},
            {"clipped_fraction", "Fraction of the drive clipped"},
            {"word_error_rate", "Word error rate", true}};
}

std::vector<std::string> SpeechTrainingConfig::getStageKeys() const
{
    speech::FrontEndSettings frontEnd = training.frontEnd;
    return {makeCacheKey(describeSettings(frontEnd), dataPaths) + dataImport.formatCacheKey() +
            (usesGradientDescent(training) ? makeCacheKey({}, negativePaths) : makeCacheKey({})) +
            (training.classifier == speech::ClassifierKind::M5 ? " m5" : "")};
}

std::optional<std::vector<DataSetFile>>
SpeechTrainingConfig::listDataSetFiles(const std::string& role, const Path& path) const
{
    if (role != "data" && role != "other")
        return std::nullopt;
    std::vector<DataSetFile> files;
    speech::ClipListing listing = speech::listDataSets({&path, 1}, getImportSettings(role));
    listing.clips.append_range(listing.background);
    files.reserve(listing.clips.size());
    for (const speech::Clip& clip : listing.clips)
        files.push_back({clip.file, clip.label + "/" + clip.speaker});
    return files;
}

std::optional<std::string> SpeechTrainingConfig::computeInputIdentity(const std::string& role,
                                                                      const Path& path)
{
    if (role != "data" && role != "other")
        return std::nullopt;
    std::uint64_t hash = 0;
    try {
        for (const speech::Clip& clip : speech::findClips({&path, 1}))
            hash = computeStableHash(
                clip.label + "/" + clip.speaker + "/" + sampleFileContent(clip.file), hash);
    } catch (const Error&) {
        return ""; // it needs DataSetSettings, which no table with such an identity had
    }
    return std::to_string(hash);
}

SpeechTrainingResult run(const SpeechTrainingConfig& config, const Backend& backend, const Job& job,
                         const RunOptions& options)
{
    getTrainingNodeFactory(backend, config.training); // fails before any clip is read
    if (config.test.method == speech::TestMethod::None && !options.includesModel)
        throw Error("A training experiment has no metrics when \"test\" is none.",
                    "Set \"test\" to hold-out or k-fold, or save the model.");
    speech::checkSettings(
        config.training); // first, or runs that share the cached clips would also fail
    const auto loadData = [&] { return loadDataSets(config, job); };
    const auto loaded =
        config.dataSet ? std::make_shared<const decltype(loadData())>(loadData())
                       : options.cache->getOrCompute("clips", config.getStageKeys()[0], loadData);
    const speech::TrainingData* data = &loaded->first;

    // Cached data holds another run's settings, of which only the resolved front end applies.
    const speech::ExampleRefs examples = data->corpus.getExampleRefs();
    speech::TrainingData runData{.settings = selectPreset(getClips(examples), config.training),
                                 .negatives = data->negatives,
                                 .background = data->background};
    runData.settings.frontEnd = data->settings.frontEnd;
    const ReservoirNodeFactory makeNode = getTrainingNodeFactory(backend, runData.settings);

    SpeechTrainingResult result{.skipMessages = data->corpus.skipMessages,
                                .dataReport = loaded->second};
    result.skipMessages.append_range(data->negatives.skipMessages);
    result.skipMessages.append_range(data->background.skipMessages);
    if (runData.settings.preset != config.training.preset)
        result.warnings.emplace_back(
            "The transcripts have several words, so the preset continuous was used.");
    if (usesMirroredOscillator(config.training))
        result.warnings.emplace_back(mirrorNotice);
    if (config.test.method != speech::TestMethod::None) {
        auto splits = makeFolds(examples, config.test.foldSettings);
        splits.resize(config.test.method == speech::TestMethod::HoldOut ? 1 : splits.size());
        result.splitDescription = describeSplit(examples, config.test.foldSettings);
        result.hasSplitCaveat = config.test.foldSettings.strategy == speech::SplitStrategy::Clip ||
                                hasDuplicateClips(examples);
        result.folds = runCrossValidation(runData, splits, job, makeNode);
        result.evaluation = mergeFoldResults(result.folds);
    }
    if (options.includesModel) {
        const Stopwatch stopwatch;
        result.training = trainModel(runData, examples, job, makeNode);
        result.trainingSeconds = stopwatch.getElapsedSeconds();
        result.training->model.credits = config.credits;
        result.trainingDrive = sampleDriveStatistics(result.training->model, examples, job);
        if (config.training.penalty > 0 && result.training->penalty > config.training.penalty)
            result.warnings.push_back(std::format(
                "The readout is ill-conditioned with a penalty of {:g}, so {:g} was used.",
                config.training.penalty, *result.training->penalty));
    }
    return result;
}

ExperimentResult summariseResult(const SpeechTrainingConfig& config,
                                 const SpeechTrainingResult& trainingResult,
                                 const RunOptions& options)
{
    ExperimentResult result;
    if (trainingResult.training) {
        const speech::Model& model = trainingResult.training->model;
        result.summary = std::format("Trained on {} clips.", model.clipCount);
        result.saveModel = [model](const Path& path) { speech::saveModel(path, model); };
    }
    if (!trainingResult.folds.empty()) {
        const speech::EvaluationResult& evaluation = trainingResult.evaluation;
        result.values = {
            {"accuracy", evaluation.getAccuracy()},
            {"frame_accuracy", evaluation.getFrameAccuracy()},
            {"clips", evaluation.predictions.size()},
            {"clipped_fraction", evaluation.getDriveStatistics().getClippedFraction()}};
        if (const auto baseline = evaluation.getBaselineAccuracy())
            result.values["baseline"] = *baseline;
        result.summary = std::format("{:.1f} % of {} held-out clips were right.",
                                     100 * evaluation.getAccuracy(), evaluation.predictions.size());
        if (const auto errorRate = evaluation.getWordErrorRate()) {
            result.values["word_error_rate"] = *errorRate;
            result.summary += std::format(" The word error rate is {:.1f} %.", 100 * *errorRate);
        }
        if (!trainingResult.splitDescription.empty())
            result.summary += ' ' + trainingResult.splitDescription;
        if (options.includesDetails) {
            addTrainingDetails(evaluation, result);
            addClipArrays(trainingResult, result);
        }
    }
    if (!trainingResult.dataReport.labels.empty())
        result.summary += ' ' + speech::formatDataSetReport(trainingResult.dataReport, " ");
    if (!config.curveFile.empty())
        result.summary += ' ' + formatImportReport(config.curveImport.report);
    if (!trainingResult.skipMessages.empty())
        result.summary += ' ' + speech::formatSkippedClips(trainingResult.skipMessages);
    for (const std::string& warning : trainingResult.warnings)
        result.summary += ' ' + warning;
    return result;
}

} // namespace oscilab
