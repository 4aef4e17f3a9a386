#pragma once

#include "core/reservoir/software_node.h"

// Test signals for characterising the open-loop device.
namespace oscilab::tasks {

constexpr int probeNodeCount = 60;

enum class ProbeWaveform { Steps, Pulses, Sine, Noise, Drawn };

Setting makeProbeSetting(ProbeWaveform& probe);

/// One value per node, in [-1, 1]. ProbeWaveform::Drawn gives zeros.
std::vector<float> generateProbeSignal(ProbeWaveform probe, int seed);

/// Includes the device's noise, but not its delay loop.
TransientResponse simulateProbeResponse(Device device, std::span<const float> signal);

/// Counts the samples of `signal` that are clipped or below the threshold, without the delay loop.
DriveStatistics countProbeDrive(Device device, std::span<const float> signal);

} // namespace oscilab::tasks
