#pragma once

#include "core/math/matrix.h"
#include "core/onn/network.h"

namespace oscilab::onn {

/// The time series of a recall by either model, for playback. Phases are in ticks, from 0 to 16.
struct Trajectory {
    /// Start time of each frame, in periods. Period 1 starts at 0, so with a soft start the cue is
    /// the frame at -1.
    std::vector<double> times;
    Matrix phases;   ///< [frame][neuron]
    Matrix overlaps; ///< [frame][pattern]: the mean of pixel * cos(phase), from -1 to 1
    /// -sum of w[i][j] cos(phase[i] - phase[j]), divided by the sum of |w|.
    std::vector<float> energies;
    RecallResult recall;

    /// The index of the frame that contains `time`.
    Index findFrameIndex(double time) const;

    /// The phases of that frame.
    std::vector<float> getPhasesAt(double time) const;
};

/// Builds a Trajectory frame by frame.
class TrajectoryRecorder {
public:
    TrajectoryRecorder(const Network& network, int frameCount);

    /// Appends a frame. Returns sum over j of w[i][j] sin(phase[j] - phase[i]), a by-product of the
    /// energy computation.
    RowVector recordFrame(double time, const RowVector& phasesInTicks);
    Trajectory finishTrajectory(RecallResult recall) &&;

private:
    const Network& network_;
    double totalWeight_ = 0;
    Matrix cosines_;
    Trajectory trajectory_;
};

/// Runs the digital network. `engine` must have the weights of `network` loaded.
Trajectory computeDigitalTrajectory(const Network& network, PhaseView cue,
                                    const RecallSettings& settings, Engine& engine);

/// Rounds `phasesInTicks` to the nearest integer phases, modulo 16.
Phases roundPhases(std::span<const float> phasesInTicks);

} // namespace oscilab::onn
