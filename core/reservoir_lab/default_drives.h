#pragma once

#include "core/reservoir/device.h"

namespace oscilab::tasks {

enum class TaskKind { Narma10, Memory, Parity, SineSquare, MackeyGlass, Words, Lorenz, Channel };

/// The settings that a task, a device and its noise choose together.
struct DriveDefaults {
    double amplitudeMv = 0;
    double nodeLengthNs = 0;
    double feedback = 0;
    double maskBias = 0;
    int nodeCount = 0;
    int lag = 0; ///< 0 if the task has none
    double penalty = 0;
};

/// Scaled to the input range, time constant and drive limit of `device`, and chosen for the noise
/// of its readout, its ADC and its own dynamics.
DriveDefaults chooseDefaultDrive(TaskKind task, const Device& device);

} // namespace oscilab::tasks
