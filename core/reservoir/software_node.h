#pragma once

#include "core/reservoir/device.h"
#include "core/reservoir/node.h"

#include <functional>
#include <memory>

namespace oscilab {

/// Creates the node that runs a device, in software or on a board. It may be called from several
/// threads; each node is used by one thread only.
using ReservoirNodeFactory = std::function<std::unique_ptr<ReservoirNode>(const Device&)>;

/// The thesis's equations 4.14 to 4.16 for any steady response f, with x[-1] = 0:
///   O[k] = f(x[i-1] + (x[i] - x[i-1]) k / K)
///   y[i] = E^K y[i-1] + (1 - E) sum over k = 1..K of E^(K-k) O[k],   y[-1] = the first O[1].
/// A model with DeviceDynamics runs its own equations instead. This is the bare device;
/// simulateWaveform() adds the circuit around it.
std::unique_ptr<ReservoirNode> makeSoftwareNode(const Device& device);

/// The device at every sub-step: K values for each drive sample.
struct TransientResponse {
    std::vector<float> drive;    ///< interpolated
    std::vector<float> target;   ///< O[k], the steady-state response
    std::vector<float> response; ///< every K-th value is a node state
};

/// Integrates one sub-step at a time, starting from the preceding node's `previousDrive` and
/// `previousResponse`.
TransientResponse integrateTransient(const Device& device, std::span<const float> drive,
                                     double previousDrive, double previousResponse);

} // namespace oscilab
