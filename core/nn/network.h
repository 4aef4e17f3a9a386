#pragma once

#include "core/nn/layers.h"

#include <span>

namespace oscilab::nn {

using Network = std::vector<Layer>;

Batch runLayers(std::span<const Layer> layers, Batch input, const ExecutionContext& context);

/// A forward pass that retains all activations and tapes, for training and inspection.
struct ForwardPass {
    ForwardPass(std::span<const Layer> layers, Batch input, const ExecutionContext& context);

    /// Stores the parameter gradients in `tapes`, given the loss `gradient` at the output.
    void runBackward(std::span<const Layer> layers, Matrix gradient,
                     const ExecutionContext& context);

    std::vector<Batch> activations; ///< the input of each layer, then the output
    std::vector<LayerTape> tapes;
};

/// The indices of the elements of `layers` that hold a `Kind`.
template <class Kind>
std::vector<std::size_t> findLayerIndices(std::span<const Layer> layers)
{
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < layers.size(); ++i)
        if (std::holds_alternative<Kind>(layers[i]))
            indices.push_back(i);
    return indices;
}

/// Per-frame class scores. `layers` must contain at most one SegmentPool.
Matrix computeFrameScores(std::span<const Layer> layers, const ForwardPass& forwardPass,
                          const ExecutionContext& context);

/// True if the network outputs one row per frame, and a NetworkStream can run it.
bool isStreamable(const Network& network);

/// The number of input frames per output frame of a streamable network.
Index computeFrameStride(std::span<const Layer> layers);

/// The number of input frames after an output frame on which it depends.
Index computeLookahead(std::span<const Layer> layers);

Index countParameters(const Network& network);

Batch concatenateBatches(std::span<const Batch> batches);

/// Converts each row of `scores` to probabilities.
Matrix computeSoftmax(Matrix scores);

/// The index of the maximum of `scores`.
int findArgmax(const Eigen::Ref<const RowVector>& scores);

} // namespace oscilab::nn
