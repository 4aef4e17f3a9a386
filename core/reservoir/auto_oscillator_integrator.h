#pragma once

#include "core/reservoir/device.h"
#include "core/reservoir/node.h"

#include <memory>

// Integrates the equation of AutoOscillator. The noiseless power is advanced in closed form over
// the sub-steps; noise, phase and injection are applied once per step, a fraction of a node that is
// short beside the oscillator's time scales.
namespace oscilab {

struct AutoOscillator;

/// The minimum rate of integration steps; a node has at least one.
double computeStepsPerNs(const AutoOscillator& oscillator);

std::unique_ptr<ReservoirNode> makeAutoOscillatorNode(const Device& device);

/// c = sqrt(power) exp(i (phase - omegaRest t)) at the end of each node, where omegaRest is the
/// free-running frequency at zero drive.
struct OscillationTrace {
    std::vector<float> powers;
    std::vector<double> phases; ///< radians, unwrapped
};

/// Drives the bare device, with no limit, feedback or readout; the seed is `device.noiseSeed`.
OscillationTrace simulateOscillation(const Device& device, std::span<const float> drive);

/// See DeviceDynamics::backpropagate. The injected signal is left out of the gradient.
void backpropagateAutoOscillator(const Device& device, std::span<const float> drive,
                                 std::span<const float> response, std::span<float> gradient);

} // namespace oscilab
