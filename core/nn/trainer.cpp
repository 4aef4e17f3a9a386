#include "core/nn/trainer.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/math/parallel.h"
#include "core/reservoir/software_node.h"

#include <numeric>

namespace oscilab::nn {
namespace {

/// Partition `index` of `partitionCount` nearly equal partitions of `indices`.
std::span<const Index> getPartition(std::span<const Index> indices, Index index,
                                    Index partitionCount)
{
    const Index first = std::ssize(indices) * index / partitionCount;
    return indices.subspan(first, std::ssize(indices) * (index + 1) / partitionCount - first);
}

/// Each function replaces `probabilities` with the gradient of the loss at the logits.
EpochResult differentiateCrossEntropy(const LabelledExample& example, float smoothing,
                                      Matrix& probabilities)
{
    const EpochResult result{-std::log(probabilities(0, example.label) + 1e-12),
                             findArgmax(probabilities) == example.label ? 1.0 : 0.0};
    probabilities -= smoothing / example.prior.sum() * example.prior;
    probabilities(0, example.label) -= 1 - smoothing;
    return result;
}

EpochResult differentiateCtc(std::span<const CtcSymbol> symbols, Matrix& probabilities)
{
    const CtcAlignment alignment = alignCtcTarget(probabilities, symbols);
    probabilities -= alignment.occupancy;
    if (!std::isfinite(alignment.logLikelihood)) // the gradient is 0, unless the network diverged
        return {probabilities.sum()};
    return {-alignment.logLikelihood, alignment.logLikelihood > std::log(0.5) ? 1.0 : 0.0};
}

} // namespace

Trainer::Trainer(Network& network, Device device, const TrainingSchedule& schedule, int seed)
    : network_(network), device_(std::move(device)), schedule_(schedule), random_(seed, 1)
{
    for (std::size_t layer = 0; layer < network.size(); ++layer) {
        const std::vector<Matrix*> parameters = getParameters(network[layer]);
        for (std::size_t parameterIndex = 0; parameterIndex < parameters.size(); ++parameterIndex) {
            const bool isWeights =
                std::holds_alternative<DenseLayer>(network[layer]) && parameterIndex == 0;
            const bool isHidden = isWeights && layer + 1 < network.size();
            slots_.push_back({layer,
                              parameterIndex,
                              isWeights,
                              {*parameters[parameterIndex],
                               isHidden ? schedule.hiddenWeightMethod : Optimiser::Method::Adam}});
        }
    }
}

EpochResult Trainer::runEpoch(Index exampleCount, const ExampleSource& source, int epoch,
                              int epochCount, const Job& job)
{
    std::vector<Index> order(exampleCount);
    std::ranges::iota(order, 0);
    random_.shuffleRange(order);

    EpochResult result;
    const auto batchCount = computeCeilDiv<Index>(exampleCount, schedule_.batchSize);
    for (Index b = 0; b < batchCount; ++b) {
        const double progress = (epoch + (b + 0.5) / batchCount) / epochCount;
        job.reportProgress("Training", progress);
        const auto batch = getPartition(order, b, batchCount);
        const std::uint64_t seed = random_.nextUint64();
        std::vector<ShardResult> shards(
            computeCeilDiv<Index>(std::ssize(batch), schedule_.shardSize));
        parallelFor(std::ssize(shards), [&](Index s) {
            shards[s] = computeGradients(getPartition(batch, s, std::ssize(shards)), source,
                                         RandomGenerator(seed, s), std::ssize(batch));
        });
        for (const ShardResult& shard : shards) {
            result.loss += shard.sums.loss / exampleCount;
            result.accuracy += shard.sums.accuracy / exampleCount;
        }
        if (!std::isfinite(result.loss))
            throw Error("Training diverged: the loss is not finite.",
                        "Set the oscillator parameters closer to their defaults.");
        updateParameters(shards,
                         schedule_.learningRate * std::min(progress / 0.1, (1 - progress) / 0.9));
    }
    return result;
}

Trainer::ShardResult Trainer::computeGradients(std::span<const Index> indices,
                                               const ExampleSource& source, RandomGenerator random,
                                               Index batchSize) const
{
    std::vector<Batch> inputs;
    std::vector<LabelledExample> examples;
    for (const Index index : indices) {
        examples.push_back(source(index, random));
        inputs.push_back(std::move(examples.back().input));
    }
    const auto node = makeSoftwareNode(device_);
    const ExecutionContext context{device_, node.get(), &random};
    ForwardPass forwardPass(network_, concatenateBatches(inputs), context);

    ShardResult shard;
    const Batch& logits = forwardPass.activations.back();
    Matrix gradient = logits.values;
    for (Index s = 0; const LabelledExample& example : examples) {
        auto rows = gradient.middleRows(logits.sequenceOffsets[s], logits.getSequenceLength(s));
        Matrix values = computeSoftmax(rows.rowwise() + RowVector(example.prior.array().log()));
        const EpochResult result =
            example.symbols ? differentiateCtc(*example.symbols, values)
                            : differentiateCrossEntropy(
                                  example, static_cast<float>(schedule_.labelSmoothing), values);
        rows = values;
        shard.sums.loss += result.loss;
        shard.sums.accuracy += result.accuracy;
        ++s;
    }
    forwardPass.runBackward(network_, gradient / static_cast<float>(batchSize), context);
    shard.tapes = std::move(forwardPass.tapes);
    return shard;
}

void Trainer::updateParameters(std::vector<ShardResult>& shards, double learningRate)
{
    parallelFor(std::ssize(slots_), [&](Index index) {
        ParameterSlot& slot = slots_[index];
        Matrix& sum = shards.front().tapes[slot.layerIndex].gradients[slot.parameterIndex];
        for (const ShardResult& shard : std::span(shards).subspan(1))
            sum += shard.tapes[slot.layerIndex].gradients[slot.parameterIndex];
        slot.optimiser.applyGradient(
            sum, static_cast<float>(learningRate),
            slot.usesWeightDecay ? static_cast<float>(schedule_.weightDecay) : 0);
    });

    const float updateFraction =
        std::max(0.1F, 1.0F / ++processedBatchCount_) / static_cast<float>(shards.size());
    for (const std::size_t layer : findLayerIndices<NormalisationLayer>(network_))
        for (const ShardResult& shard : shards)
            std::get<NormalisationLayer>(network_[layer])
                .updateRunningMoments(shard.tapes[layer], updateFraction);
}

} // namespace oscilab::nn
