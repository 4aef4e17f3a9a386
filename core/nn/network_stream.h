#pragma once

#include "core/nn/network.h"
#include "core/reservoir/waveform_simulation.h"

#include <deque>
#include <optional>

namespace oscilab::nn {

/// Runs a streamable network on an unbounded sequence, in bounded memory. The output is that of
/// runLayers() up to rounding, and is bit-identical however the input is divided.
class NetworkStream {
public:
    struct Output {
        Matrix values;                       ///< the output frames that the input completes
        std::vector<DriveStatistics> drives; ///< of each of those frames, over all passes
        /// The frames that entered and left each OscillatorLayer, if requested.
        std::vector<std::pair<Matrix, Matrix>> passes;
    };

    /// `network` and `device` must outlive this object. Each pass drives a node of its own.
    NetworkStream(const Network& network, const Device& device,
                  const ReservoirNodeFactory& makeNode);

    /// `isFinal` ends the sequence, whose last frame is repeated as the lookahead.
    Output pushFrames(Matrix frames, bool isFinal, bool includesPasses = false);

private:
    struct LayerState {
        Index inputCount = 0;
        Index outputCount = 0;
        Matrix history; ///< of a FrameStack: its latest input frames

        // Of an OscillatorLayer.
        std::unique_ptr<ReservoirNode> node;
        std::unique_ptr<WaveformSimulator> simulator;
        float lastResponse = 0;
    };

    static Matrix stackFrames(const FrameStack& stack, const Matrix& frames, bool isFinal,
                              LayerState& state);
    Matrix driveOscillator(std::size_t layerIndex, const Matrix& drive);

    const Network& network_;
    const Device& device_;
    std::vector<LayerState> states_;
    Index outputCount_ = 0;
    std::deque<DriveStatistics> pendingDrives_; ///< from the output frame outputCount_
};

} // namespace oscilab::nn
