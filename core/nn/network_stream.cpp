#include "core/nn/network_stream.h"

#include "core/base/numbers.h"
#include "core/nn/layer_kernels.h"

#include <algorithm>

namespace oscilab::nn {

NetworkStream::NetworkStream(const Network& network, const Device& device,
                             const ReservoirNodeFactory& makeNode)
    : network_(network), device_(device), states_(network.size())
{
    for (const std::size_t index : findLayerIndices<OscillatorLayer>(network))
        states_[index].node = makeNode(device);
}

NetworkStream::Output NetworkStream::pushFrames(Matrix frames, bool isFinal, bool includesPasses)
{
    Output output;
    for (std::size_t index = 0; index < network_.size(); ++index) {
        const Layer& layer = network_[index];
        if (const auto* stack = std::get_if<FrameStack>(&layer)) {
            frames = stackFrames(*stack, frames, isFinal, states_[index]);
        } else if (std::holds_alternative<OscillatorLayer>(layer)) {
            const Matrix drive = std::move(frames);
            frames = driveOscillator(index, drive);
            if (includesPasses)
                output.passes.emplace_back(drive, frames);
        } else if (const auto* dense = std::get_if<DenseLayer>(&layer);
                   dense && frames.rows() == 0) {
            frames.resize(0, dense->weights.cols());
        } else if (frames.rows() > 0) {
            frames = runLayers({&layer, 1}, Batch::fromSequence(std::move(frames)), {}).values;
        }
    }
    pendingDrives_.resize(std::max<std::size_t>(pendingDrives_.size(), frames.rows()));
    const auto end = pendingDrives_.begin() + frames.rows();
    output.drives.assign(pendingDrives_.begin(), end);
    pendingDrives_.erase(pendingDrives_.begin(), end);
    outputCount_ += frames.rows();
    output.values = std::move(frames);
    return output;
}

Matrix NetworkStream::stackFrames(const FrameStack& stack, const Matrix& frames, bool isFinal,
                                  LayerState& state)
{
    const Index width = frames.cols();
    const Index firstNewFrame = state.inputCount;
    state.inputCount += frames.rows();
    const auto getFrame = [&](Index frame) {
        const Index offset = std::clamp<Index>(frame, 0, state.inputCount - 1) - firstNewFrame;
        return offset >= 0 ? frames.data() + offset * width
                           : state.history.data() + state.history.size() + offset * width;
    };

    const Index completeCount =
        std::max<Index>(0, state.inputCount - (isFinal ? 0 : stack.getLastTapOffset()));
    Matrix stacked(computeCeilDiv<Index>(completeCount, stack.stride) - state.outputCount,
                   stack.tapCount * width);
    for (Index row = 0; row < stacked.rows(); ++row, ++state.outputCount)
        for (Index tap = 0; tap < stack.tapCount; ++tap)
            std::copy_n(getFrame(state.outputCount * stack.stride + stack.getFirstTapOffset() +
                                 tap * stack.spacing),
                        width, &stacked(row, tap * width));

    Matrix history(std::min(state.inputCount, stack.getLastTapOffset() - stack.getFirstTapOffset()),
                   width);
    for (Index row = 0; row < history.rows(); ++row)
        std::copy_n(getFrame(state.inputCount - history.rows() + row), width, &history(row, 0));
    state.history = std::move(history);
    return stacked;
}

// One frame per call to the device, so that neither rounding nor noise depends on the chunks.
Matrix NetworkStream::driveOscillator(std::size_t layerIndex, const Matrix& drive)
{
    LayerState& state = states_[layerIndex];
    const Index nodeCount = drive.cols();
    if (!state.simulator && drive.rows() > 0) {
        state.simulator = std::make_unique<WaveformSimulator>(*state.node, device_, nodeCount,
                                                              RandomGenerator(layerIndex));
        state.lastResponse = static_cast<float>(device_.computeInitialResponse(
            std::clamp(drive(0, 0), -device_.getDriveLimit(), device_.getDriveLimit())));
    }
    const bool isIsolated = std::get<OscillatorLayer>(network_[layerIndex]).isolated;
    const auto carryOver = static_cast<float>(device_.getNodeDecay());
    const Index framesPerOutput = computeFrameStride(std::span(network_).subspan(layerIndex));
    Matrix states(drive.rows(), nodeCount);
    for (Index row = 0; row < drive.rows(); ++row, ++state.inputCount) {
        const std::span<float> response = asSpan(states).subspan(row * nodeCount, nodeCount);
        const std::size_t pendingIndex =
            std::max<Index>(0, state.inputCount / framesPerOutput - outputCount_);
        pendingDrives_.resize(std::max(pendingDrives_.size(), pendingIndex + 1));
        pendingDrives_[pendingIndex] += state.simulator->applyDrive(
            asSpan(drive).subspan(row * nodeCount, nodeCount), response);
        const float previousResponse = std::exchange(state.lastResponse, response.back());
        if (isIsolated)
            removeCarryOver(response, carryOver, previousResponse);
    }
    return states;
}

} // namespace oscilab::nn
