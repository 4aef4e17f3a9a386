#pragma once

#include "core/speech/training.h"

// Layer builders for word classifiers, and the fitting methods: ridge regression and gradient
// descent.
namespace oscilab::speech {

struct FittingTask {
    const TrainingSettings& settings;
    const FrontEnd& frontEnd;
    const std::vector<std::string>& labels;
    const ExampleRefs& examples;
    const Job& job;
    ExampleRefs negatives;   ///< other words
    ExampleRefs backgrounds; ///< recordings without words

    /// `labels`, then those of `negatives`. Each has its own output, because a single shared output
    /// would learn their recording conditions instead.
    std::vector<std::string> listClasses() const;

    /// Runs `layers` on each example of `subset` in parallel, and concatenates the output rows.
    nn::Batch computeOutputs(std::span<const nn::Layer> layers,
                             std::span<const TrainingExample* const> subset,
                             const ReservoirNodeFactory& makeNode = makeSoftwareNode) const;

    /// A random sample of at most `count` examples.
    ExampleRefs sampleExamples(std::size_t count) const;

    /// The frame-stacking layer that forms the input window of a random mask, a perceptron or an
    /// MLP.
    nn::FrameStack makeContextLayer() const;
};

struct FitResult {
    nn::Network network;
    std::vector<CurvePoint> curve;
    std::optional<double> penalty;
};

/// The feature normalisation and frame-stacking layers.
nn::Network makeInputLayers(const FittingTask& task);

/// Random +1 or -1 weights, scaled by one gain that sets the RMS of the drive.
nn::DenseLayer makeRandomMask(const FittingTask& task, const nn::Network& precedingLayers);

/// Fits a ridge readout after a random mask and the oscillator or, if `withReservoir` is false, the
/// readout alone (the baseline). `rejects` adds an output for other sounds.
FitResult fitRidgeModel(const FittingTask& task, bool withReservoir, bool rejects,
                        const ReservoirNodeFactory& makeNode);

/// The network for `task.settings.classifier`, with randomly initialised weights.
nn::Network makeUntrainedNetwork(const FittingTask& task, Index outputCount);

/// The same for a continuous model. `sampleFeatures` sets the scaling of its input.
nn::Network makeUntrainedStreamNetwork(const FittingTask& task, const Matrix& sampleFeatures,
                                       Index outputCount);

/// Both always run in software, since backpropagation needs the oscillator's derivative.
FitResult fitGradientModel(const FittingTask& task);
FitResult fitContinuousModel(const FittingTask& task);

/// The fraction of rows of `scores` whose argmax over the first `columnCount` columns equals their
/// label.
double computeAccuracy(const Matrix& scores, const std::vector<int>& labels, Index columnCount);

} // namespace oscilab::speech
