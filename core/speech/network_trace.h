#pragma once

#include "core/nn/network.h"
#include "core/reservoir/software_node.h"

// The signals inside a speech model, on the time axis of its input.
namespace oscilab::speech {

/// A time series of frames: row i is at start + i * hop seconds.
struct FrameSeries {
    Matrix values;
    double start = 0;
    double hop = 0;

    double getFrameTime(Index frame) const { return start + hop * static_cast<double>(frame); }
    Index findNearestFrame(double seconds) const;
    /// The frames from `startSeconds` to `endSeconds`.
    FrameSeries extractInterval(double startSeconds, double endSeconds) const;
    /// `next` must continue this series.
    void appendSeries(const FrameSeries& next);
};

/// One pass through the oscillator, with one column per virtual node.
struct ReservoirPass {
    FrameSeries drive;
    FrameSeries state;
};

/// One utterance, or a part of a continuous model's stream.
struct NetworkTrace {
    FrameSeries features;
    std::vector<ReservoirPass> passes;
    FrameSeries probabilities; ///< per label, for each frame

    NetworkTrace extractInterval(double startSeconds, double endSeconds) const;
    void appendTrace(const NetworkTrace& next);
};

/// Runs `network`, of any kind, on `features`.
NetworkTrace traceNetwork(const nn::Network& network, Index labelCount, FrameSeries features,
                          std::vector<float> loudness, const nn::ExecutionContext& context);

/// The device's sub-step response during `frame` of `pass`, always simulated in software.
TransientResponse simulateFrameTransient(const ReservoirPass& pass, Index frame,
                                         const Device& device);

} // namespace oscilab::speech
