#pragma once

#include "core/base/job.h"
#include "core/nn/ctc.h"
#include "core/nn/network.h"
#include "core/nn/optimiser.h"

#include <optional>

namespace oscilab::nn {

struct LabelledExample {
    Batch input; ///< one sequence
    int label = 0;
    /// Relative class frequencies in this example's source dataset. The loss compensates for them,
    /// so learning the prior does not reduce it (logit adjustment).
    RowVector prior;
    /// If set, it replaces `label`: the network outputs one row per frame, and the loss is CTC.
    std::optional<std::vector<CtcSymbol>> symbols;
};

struct TrainingSchedule {
    int batchSize = 64;
    int shardSize = 16;         ///< the examples that one thread processes, and normalises together
    double learningRate = 3e-3; ///< peak; rises over the first 10 % of the run, then falls to 0
    double weightDecay = 0.05;
    double labelSmoothing = 0.1;
    Optimiser::Method hiddenWeightMethod = Optimiser::Method::Adam;
};

struct EpochResult {
    double loss = 0;
    double accuracy = 0;
};

/// Minimises cross-entropy or CTC loss by gradient descent, on all cores. Each batch is split into
/// fixed shards whose gradients are summed in order, so the result is independent of the thread
/// count.
class Trainer {
public:
    /// `network` is modified in place, and must outlive the trainer.
    Trainer(Network& network, Device device, const TrainingSchedule& schedule, int seed);

    /// Returns example `index`, using `random` for any augmentation. Called concurrently from
    /// several threads.
    using ExampleSource = std::function<LabelledExample(Index index, RandomGenerator& random)>;

    /// Runs epoch `epoch` of `epochCount` over examples 0 .. exampleCount - 1 in random order.
    /// Throws an Error if the loss is not finite.
    EpochResult runEpoch(Index exampleCount, const ExampleSource& source, int epoch, int epochCount,
                         const Job& job);

private:
    struct ShardResult {
        std::vector<LayerTape> tapes;
        EpochResult sums;
    };
    /// One trainable parameter matrix and its optimiser.
    struct ParameterSlot {
        std::size_t layerIndex;
        std::size_t parameterIndex;
        bool usesWeightDecay;
        Optimiser optimiser;
    };

    ShardResult computeGradients(std::span<const Index> indices, const ExampleSource& source,
                                 RandomGenerator random, Index batchSize) const;
    void updateParameters(std::vector<ShardResult>& shards, double learningRate);

    Network& network_;
    Device device_;
    TrainingSchedule schedule_;
    RandomGenerator random_;
    std::vector<ParameterSlot> slots_;
    int processedBatchCount_ = 0;
};

} // namespace oscilab::nn
