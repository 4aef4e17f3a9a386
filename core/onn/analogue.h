#pragma once

#include "core/onn/trajectory.h"

namespace oscilab::onn {

enum class OscillatorModel { Digital, Analogue };

Setting makeModelSetting(OscillatorModel& model);

/// Coupled phase oscillators (Kuramoto), with angles a in radians and time t in periods:
///
///     da[i] = (offset[i] + K sum_j w[i][j] sin(a[j] - a[i]) / |w| - S sin 2a[i]) dt + D dB[i]
///
/// |w| is the spectral norm of the weights, so K is independent of network size and learning rule.
struct AnalogueSettings {
    double coupling = 3;        ///< K
    double locking = 0.5;       ///< S
    double noise = 0.05;        ///< D
    double frequencySpread = 0; ///< standard deviation of offset[i]
    int duration = 20;
    int seed = 1;
};

/// Describes every field except `seed`.
Settings describeSettings(AnalogueSettings& settings);

/// The choice of model, and each model's settings, which are active only with that model.
Settings describeModelSettings(OscillatorModel& model, RecallSettings& digital,
                               AnalogueSettings& analogue);

/// Records one frame per tick. The status is Steady if no pixel changed in the last quarter of the
/// run, with `periods` counted up to the last change; otherwise it is Timeout.
Trajectory computeAnalogueTrajectory(const Network& network, PhaseView cue,
                                     const AnalogueSettings& settings, const Job& job = {});

} // namespace oscilab::onn
