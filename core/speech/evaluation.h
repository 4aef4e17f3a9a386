#pragma once

#include "core/speech/recogniser.h"
#include "core/speech/splits.h"
#include "core/speech/training.h"

#include <map>

namespace oscilab::speech {

/// A model's prediction for one clip.
struct ClipPrediction {
    Clip clip;
    std::string predictedLabel;
    double confidence = 0;
    std::optional<bool> isBaselineCorrect;
    int frameCount = 0;
    int correctFrameCount = 0;
    DriveStatistics drive;
    int wordErrorCount = 0; ///< substitutions, deletions and insertions, for a transcript

    bool isCorrect() const { return predictedLabel == clip.label; }
};

struct EvaluationResult {
    std::vector<std::string> labels;
    std::vector<ClipPrediction> predictions;

    double getAccuracy() const;
    /// Word errors per transcribed word; nullopt if no clip has a transcript.
    std::optional<double> getWordErrorRate() const;
    /// Accuracy of classifying each frame independently; for a continuous model, each that is not
    /// blank.
    double getFrameAccuracy() const;
    /// Accuracy of the baseline without a reservoir; nullopt if the model has no baseline.
    std::optional<double> getBaselineAccuracy() const;
    DriveStatistics getDriveStatistics() const;
    /// Counts indexed by [true label][predicted label], in the order of `labels`. Transcripts are
    /// excluded, unless they and the prediction are both one word.
    std::vector<std::vector<int>> computeConfusionMatrix() const;
    /// Excludes clips whose speaker is unknown.
    std::map<std::string, double> computeSpeakerAccuracies() const;
};

/// Evaluates the top-1 prediction for every example, with no confidence threshold. An
/// out-of-vocabulary label counts as an error. A transcribed clip is recognised as a Recogniser
/// does, and its prediction is the confident words.
EvaluationResult evaluateModel(const Model& model, const ExampleRefs& examples, const Job& job,
                               const ReservoirNodeFactory& makeNode = makeSoftwareNode);

/// Loads `clips` for evaluateModel(). Clips with out-of-vocabulary labels are skipped and reported;
/// throws an Error if none remains.
Corpus loadTestCorpus(const Model& model, std::vector<Clip> clips, const Job& job);

/// The Levenshtein distance.
int countWordErrors(std::span<const std::string> expected, std::span<const std::string> actual);

struct FoldResult {
    TrainingResult training;
    EvaluationResult evaluation;
    double trainingSeconds = 0;
};

/// Trains on the training set of each split and evaluates on its held-out set.
std::vector<FoldResult> runCrossValidation(const TrainingData& data,
                                           std::span<const DataSplit> splits, const Job& job,
                                           const ReservoirNodeFactory& makeNode = makeSoftwareNode);

/// Concatenates the predictions of all folds.
EvaluationResult mergeFoldResults(std::span<const FoldResult> folds);

enum class TestMethod { HoldOut, KFold, None };

struct TestSettings {
    TestMethod method = TestMethod::KFold;
    FoldSettings foldSettings;
};

Settings describeSettings(TestSettings& settings);

} // namespace oscilab::speech
