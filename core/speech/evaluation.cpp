#include "core/speech/evaluation.h"

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/math/parallel.h"
#include "core/nn/ctc.h"
#include "core/speech/streaming_features.h"

#include <algorithm>
#include <array>
#include <format>
#include <numeric>
#include <ranges>
#include <utility>

namespace oscilab::speech {
namespace {

double sumPredictions(const std::vector<ClipPrediction>& predictions, auto projection)
{
    return std::transform_reduce(
        predictions.begin(), predictions.end(), 0.0, std::plus(),
        [&](const ClipPrediction& p) { return std::invoke(projection, p); });
}

ClipPrediction predictTranscript(const Model& model, const Clip& clip,
                                 const ReservoirNodeFactory& makeNode)
{
    const std::vector<RecognisedWord> words =
        recogniseFile(model, AudioReader(clip.file), {}, makeNode);
    ClipPrediction prediction{
        .clip = clip, .confidence = words.empty() ? 0.0 : 1.0, .drive = sumDriveStatistics(words)};
    std::vector<std::string> labels;
    for (const RecognisedWord& word : words) {
        if (word.sure)
            labels.push_back(word.label);
        prediction.confidence = std::min(prediction.confidence, word.confidence);
    }
    prediction.predictedLabel = joinText(labels, " ");
    prediction.wordErrorCount = countWordErrors(clip.getWords(), labels);
    return prediction;
}

/// The probability, under CTC, that the frames hold exactly one symbol, per label.
RowVector computeSingleWordProbabilities(const Matrix& frameProbabilities, Index labelCount)
{
    RowVector probabilities(labelCount);
    for (int label = 0; label < labelCount; ++label)
        probabilities[label] = static_cast<float>(
            std::exp(nn::alignCtcTarget(frameProbabilities, std::array{nn::CtcSymbol{label}})
                         .logLikelihood));
    return probabilities;
}

ClipPrediction predictClip(const Model& model, const TrainingExample& example,
                           const FrontEnd& frontEnd, ReservoirNode& node)
{
    DriveStatistics drive;
    const nn::ExecutionContext context{model.settings.device, &node, nullptr, &drive};
    const Index labelCount = std::ssize(model.labels);
    const auto matchesLabel = [&](const auto& scores) {
        return model.labels[nn::findArgmax(scores.head(labelCount))] == example.clip.label;
    };

    const bool isStream = isContinuous(model.settings);
    const nn::Batch features = frontEnd.computeFeatures(example.spectrum).frames;
    const nn::ForwardPass forwardPass(
        model.network,
        isStream ? nn::Batch::fromSequence(FeatureStream(frontEnd).pushFrames(example.spectrum))
                 : features,
        context);
    const Matrix probabilities = nn::computeSoftmax(forwardPass.activations.back().values);
    const auto word = RecognisedWord::fromProbabilities(
        model.labels,
        isStream ? computeSingleWordProbabilities(probabilities, labelCount)
                 : RowVector(probabilities),
        {});
    ClipPrediction prediction{.clip = example.clip,
                              .predictedLabel = word.label,
                              .confidence = word.confidence,
                              .drive = drive};
    const Matrix frameScores = nn::computeFrameScores(model.network, forwardPass, context);
    for (const auto scores : frameScores.rowwise()) {
        if (isStream && nn::findArgmax(scores) + 1 == scores.size())
            continue;
        ++prediction.frameCount;
        prediction.correctFrameCount += matchesLabel(scores) ? 1 : 0;
    }
    if (!model.baseline.empty())
        prediction.isBaselineCorrect =
            matchesLabel(nn::runLayers(model.baseline, features, context).values.row(0));
    return prediction;
}

bool isSingleWordPair(const ClipPrediction& prediction)
{
    return !prediction.clip.isTranscript ||
           !(prediction.clip.hasSeveralWords() || prediction.predictedLabel.empty() ||
             prediction.predictedLabel.contains(' '));
}

/// Returns `labels` followed by any other labels that occur in `predictions`.
std::vector<std::string> mergeLabels(std::vector<std::string> labels,
                                     const std::vector<ClipPrediction>& predictions)
{
    for (const ClipPrediction& prediction : predictions | std::views::filter(isSingleWordPair))
        for (const std::string& label : {prediction.clip.label, prediction.predictedLabel})
            if (!std::ranges::contains(labels, label))
                labels.push_back(label);
    return labels;
}

} // namespace

double EvaluationResult::getAccuracy() const
{
    return sumPredictions(predictions, &ClipPrediction::isCorrect) /
           static_cast<double>(predictions.size());
}

double EvaluationResult::getFrameAccuracy() const
{
    return sumPredictions(predictions, &ClipPrediction::correctFrameCount) /
           sumPredictions(predictions, &ClipPrediction::frameCount);
}

std::optional<double> EvaluationResult::getWordErrorRate() const
{
    const double wordCount = sumPredictions(predictions, [](const ClipPrediction& p) {
        return p.clip.isTranscript ? p.clip.getWords().size() : 0;
    });
    if (wordCount == 0)
        return std::nullopt;
    return sumPredictions(predictions, &ClipPrediction::wordErrorCount) / wordCount;
}

std::optional<double> EvaluationResult::getBaselineAccuracy() const
{
    const double clipCount = sumPredictions(
        predictions, [](const ClipPrediction& p) { return p.isBaselineCorrect.has_value(); });
    if (clipCount == 0)
        return std::nullopt;
    return sumPredictions(predictions,
                          [](const ClipPrediction& p) { return p.isBaselineCorrect == true; }) /
           clipCount;
}

DriveStatistics EvaluationResult::getDriveStatistics() const
{
    DriveStatistics total;
    for (const ClipPrediction& prediction : predictions)
        total += prediction.drive;
    return total;
}

std::vector<std::vector<int>> EvaluationResult::computeConfusionMatrix() const
{
    const auto findLabelIndex = [this](const std::string& label) {
        return std::ranges::find(labels, label) - labels.begin();
    };
    std::vector counts(labels.size(), std::vector<int>(labels.size()));
    for (const ClipPrediction& prediction : predictions | std::views::filter(isSingleWordPair))
        ++counts[findLabelIndex(prediction.clip.label)][findLabelIndex(prediction.predictedLabel)];
    return counts;
}

std::map<std::string, double> EvaluationResult::computeSpeakerAccuracies() const
{
    std::map<std::string, EvaluationResult> speakerResults;
    for (const ClipPrediction& prediction : predictions)
        speakerResults[prediction.clip.speaker].predictions.push_back(prediction);
    speakerResults.erase("");
    std::map<std::string, double> accuracies;
    for (const auto& [speaker, part] : speakerResults)
        accuracies[speaker] = part.getAccuracy();
    return accuracies;
}

EvaluationResult evaluateModel(const Model& model, const ExampleRefs& examples, const Job& job,
                               const ReservoirNodeFactory& makeNode)
{
    const FrontEnd frontEnd(model.settings.frontEnd);
    std::vector<ClipPrediction> predictions(examples.size());
    parallelFor(std::ssize(examples), job, "Testing", [&](Index i) {
        predictions[i] =
            examples[i]->clip.isTranscript
                ? predictTranscript(model, examples[i]->clip, makeNode)
                : predictClip(model, *examples[i], frontEnd, *makeNode(model.settings.device));
    });
    return {mergeLabels(model.labels, predictions), predictions};
}

Corpus loadTestCorpus(const Model& model, std::vector<Clip> clips, const Job& job)
{
    unifySpellings(clips, model.labels);
    const auto unknown = std::ranges::stable_partition(clips, [&](const Clip& clip) {
        return clip.label.empty() ||
               std::ranges::all_of(clip.getWords(), [&](const std::string& word) {
                   return std::ranges::contains(model.labels, word);
               });
    });
    if (clips.empty())
        throw Error("The test set contains no clips.", "Open or record a data set.");
    if (unknown.size() == clips.size())
        throw Error(
            std::format("All clip labels are outside the model's vocabulary, for example \"{}\".",
                        clips.front().label),
            std::format("Use clips with these labels: {}.", joinText(model.labels, ", ")));
    Corpus corpus =
        loadCorpus({clips.begin(), unknown.begin()}, FrontEnd(model.settings.frontEnd), job);
    for (const Clip& clip : unknown)
        corpus.skipMessages.push_back(
            std::format("\"{}\" has the label \"{}\", which is not in the model's vocabulary.",
                        clip.file.string(), clip.label));
    return corpus;
}

int countWordErrors(std::span<const std::string> expected, std::span<const std::string> actual)
{
    std::vector<int> distances(actual.size() + 1); // to each prefix of `actual`
    std::ranges::iota(distances, 0);
    for (const std::string& word : expected) {
        int diagonal = distances[0]++;
        for (std::size_t i = 1; i < distances.size(); ++i)
            diagonal =
                std::exchange(distances[i], std::min({distances[i] + 1, distances[i - 1] + 1,
                                                      diagonal + (word == actual[i - 1] ? 0 : 1)}));
    }
    return distances.back();
}

std::vector<FoldResult> runCrossValidation(const TrainingData& data,
                                           std::span<const DataSplit> splits, const Job& job,
                                           const ReservoirNodeFactory& makeNode)
{
    std::vector<FoldResult> folds;
    for (const DataSplit& split : splits) {
        const Job part = job.makeSubJob("Fold", folds.size(), splits.size());
        const Stopwatch stopwatch;
        TrainingResult training = trainModel(data, split.training, part, makeNode);
        const double seconds = stopwatch.getElapsedSeconds();
        EvaluationResult evaluation =
            evaluateModel(training.model, split.heldOut, {.stopToken = job.stopToken}, makeNode);
        folds.push_back({std::move(training), std::move(evaluation), seconds});
    }
    return folds;
}

EvaluationResult mergeFoldResults(std::span<const FoldResult> folds)
{
    EvaluationResult merged;
    for (const FoldResult& fold : folds)
        std::ranges::copy(fold.evaluation.predictions, std::back_inserter(merged.predictions));
    merged.labels = mergeLabels(folds.front().evaluation.labels, merged.predictions);
    return merged;
}

Settings describeSettings(TestSettings& settings)
{
    return withGroup(
        concatSettings(
            {{{{"test", "Method", "",
                "Evaluate on one held-out fold, on every fold, or not at all."},
               settings.method,
               {"hold-out", "k-fold", "none"}}},
             withCondition(describeSettings(settings.foldSettings), "with a test other than none",
                           [&settings] { return settings.method != TestMethod::None; })}),
        "Test");
}

} // namespace oscilab::speech
