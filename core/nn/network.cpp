#include "core/nn/network.h"

#include <algorithm>

namespace oscilab::nn {
namespace {

Batch runLayerForward(const Layer& layer, const Batch& input, const ExecutionContext& context,
                      LayerTape& tape)
{
    return std::visit([&](const auto& kind) { return kind.runForward(input, context, tape); },
                      layer);
}

bool isTrainable(const Layer& layer)
{
    return !getParameters(layer).empty();
}

} // namespace

Batch runLayers(std::span<const Layer> layers, Batch input, const ExecutionContext& context)
{
    LayerTape unused;
    for (const Layer& layer : layers)
        input = runLayerForward(layer, input, context, unused);
    return input;
}

ForwardPass::ForwardPass(std::span<const Layer> layers, Batch input,
                         const ExecutionContext& context)
    : tapes(layers.size())
{
    activations.push_back(std::move(input));
    for (std::size_t i = 0; i < layers.size(); ++i)
        activations.push_back(runLayerForward(layers[i], activations[i], context, tapes[i]));
}

void ForwardPass::runBackward(std::span<const Layer> layers, Matrix gradient,
                              const ExecutionContext& context)
{
    const auto firstTrainableIndex = std::ranges::find_if(layers, isTrainable) - layers.begin();
    for (auto i = std::ssize(layers) - 1; i >= firstTrainableIndex; --i) {
        tapes[i].needsInputGradient = i > firstTrainableIndex;
        gradient = std::visit(
            [&](const auto& kind) {
                return kind.runBackward(activations[i], std::move(gradient), context, tapes[i]);
            },
            layers[i]);
    }
}

Matrix computeFrameScores(std::span<const Layer> layers, const ForwardPass& forwardPass,
                          const ExecutionContext& context)
{
    const std::vector<std::size_t> poolIndices = findLayerIndices<SegmentPool>(layers);
    if (poolIndices.empty())
        return forwardPass.activations.back().values;
    const std::size_t poolIndex = poolIndices.front();
    Batch frames =
        std::get<SegmentPool>(layers[poolIndex]).expandPerFrame(forwardPass.activations[poolIndex]);
    return runLayers(layers.subspan(poolIndex + 1), std::move(frames), context).values;
}

bool isStreamable(const Network& network)
{
    return std::ranges::all_of(network, [](const Layer& layer) {
        const auto* stack = std::get_if<FrameStack>(&layer);
        return stack ? stack->centred && stack->getLastTapOffset() >= 0
                     : !std::holds_alternative<MaxPool>(layer) &&
                           !std::holds_alternative<SegmentPool>(layer);
    });
}

Index computeFrameStride(std::span<const Layer> layers)
{
    Index stride = 1;
    for (const std::size_t index : findLayerIndices<FrameStack>(layers))
        stride *= std::get<FrameStack>(layers[index]).stride;
    return stride;
}

Index computeLookahead(std::span<const Layer> layers)
{
    Index frameCount = 0;
    for (const std::size_t index : findLayerIndices<FrameStack>(layers))
        frameCount += computeFrameStride(layers.first(index)) *
                      std::get<FrameStack>(layers[index]).getLastTapOffset();
    return frameCount;
}

Index countParameters(const Network& network)
{
    Index count = 0;
    for (const Layer& layer : network)
        for (const Matrix* parameter : getParameters(layer))
            count += parameter->size();
    return count;
}

Batch concatenateBatches(std::span<const Batch> batches)
{
    Batch combined{{}, {0}};
    for (const Batch& batch : batches) {
        for (Index s = 0; s < batch.getSequenceCount(); ++s)
            combined.sequenceOffsets.push_back(combined.sequenceOffsets.back() +
                                               batch.getSequenceLength(s));
        combined.loudness.insert(combined.loudness.end(), batch.loudness.begin(),
                                 batch.loudness.end());
    }
    combined.values.resize(combined.sequenceOffsets.back(), batches.front().values.cols());
    float* destination = combined.values.data();
    for (const Batch& batch : batches)
        destination = std::ranges::copy(asSpan(batch.values), destination).out;
    return combined;
}

Matrix computeSoftmax(Matrix scores)
{
    for (auto row : scores.rowwise()) {
        row = (row.array() - row.maxCoeff()).exp();
        row /= row.sum();
    }
    return scores;
}

int findArgmax(const Eigen::Ref<const RowVector>& scores)
{
    int maxIndex = 0;
    scores.maxCoeff(&maxIndex);
    return maxIndex;
}

} // namespace oscilab::nn
