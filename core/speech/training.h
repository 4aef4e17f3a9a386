#pragma once

#include "core/reservoir/software_node.h"
#include "core/speech/corpus.h"
#include "core/speech/model.h"

namespace oscilab::speech {

/// The clip lists of a data set.
struct DataSet {
    std::vector<Clip> clips;
    /// Out-of-vocabulary words and noises, which a model fitted by gradient learns to reject. Each
    /// is assumed to share the recording conditions of the clips with the same Clip::sourceIndex.
    std::vector<Clip> negatives;
    std::vector<Clip> background; ///< recordings without words
};

/// A DataSet loaded with the front end of `settings`.
struct TrainingData {
    TrainingSettings settings; ///< with the sample rate resolved
    Corpus corpus;
    Corpus negatives;
    Corpus background;
};

/// Throws an Error if `settings` are invalid for any data set.
void checkSettings(const TrainingSettings& settings);

/// Replaces quick or best with continuous if a transcript among `clips` has several words. Throws
/// an Error if the model still could not learn from it.
TrainingSettings selectPreset(std::span<const Clip> clips, TrainingSettings settings);

/// Resolves the preset and the sample rate. Throws an Error if `settings` or the labels of
/// `dataSet` are invalid.
TrainingSettings resolveSettings(const DataSet& dataSet, TrainingSettings settings);

/// Calls resolveSettings() first, so that invalid settings fail before any clip is loaded.
TrainingData loadTrainingData(const DataSet& dataSet, const TrainingSettings& settings,
                              const Job& job);

/// One point of a learning or validation curve; `x` is an epoch or a ridge penalty.
struct CurvePoint {
    double x = 0;
    double trainingAccuracy = 0; ///< NaN if not measured
    double heldOutAccuracy = 0;
};

struct TrainingResult {
    Model model;
    std::vector<CurvePoint> curve;
    std::optional<double> penalty; ///< the effective ridge penalty, if fitted by regression
};

/// Trains a model on `examples`, a subset of the corpus of `data`.
TrainingResult trainModel(const TrainingData& data, const ExampleRefs& examples, const Job& job,
                          const ReservoirNodeFactory& makeNode = makeSoftwareNode);

} // namespace oscilab::speech
