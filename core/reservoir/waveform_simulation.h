#pragma once

#include "core/base/random.h"
#include "core/reservoir/drive_statistics.h"
#include "core/reservoir/readout_circuit.h"
#include "core/reservoir/software_node.h"

namespace oscilab {

/// The signals at the device's own terminals.
struct WaveformTrace {
    std::vector<float> effectiveDrive; ///< x'
    std::vector<float> deviceResponse; ///< before the readout's noise and ADC
};

/// Applies one waveform, in frames of `nodeCount` samples, to a `node` that runs `device`, in
/// software or on a board. Closes the delay loop, limits the drive, and adds the noise and the ADC:
///   x'[i] = clip(x[i] + feedback (y[i - nodeCount - offset] - f(0)) / s) + input noise[i]
///   y[i] = quantise(the device's response[i] + readout noise[i])
/// where s is the mean slope of the steady-state response f near 0.
class WaveformSimulator {
public:
    /// Resets `node`. It must outlive this object. `noiseSource` seeds all noise.
    WaveformSimulator(ReservoirNode& node, const Device& device, std::ptrdiff_t nodeCount,
                      RandomGenerator noiseSource);

    /// Continues the waveform.
    DriveStatistics applyDrive(std::span<const float> drive, std::span<float> response,
                               WaveformTrace* trace = nullptr);

private:
    ReservoirNode& node_;
    RandomGenerator inputRandom_;
    RandomGenerator readoutRandom_;
    ReadoutCircuit readout_;
    float loopGain_;
    float idleResponse_;
    float noiseScale_;
    float driveLimit_;
    float threshold_;
    std::vector<float> delayLine_; ///< the latest responses, oldest first; empty without feedback
    std::vector<float> chunk_;
};

/// Runs a WaveformSimulator on the whole of `drive`. The noise is seeded from its first samples, so
/// results do not depend on the order of the waveforms.
DriveStatistics simulateWaveform(ReservoirNode& node, const Device& device,
                                 std::ptrdiff_t nodeCount, std::span<const float> drive,
                                 std::span<float> response, WaveformTrace* trace = nullptr);

/// Simulates `drive` in software and returns the sub-steps of samples [`first`, `end`), before the
/// readout. A device with noise of its own gets another realisation than simulateWaveform()'s.
TransientResponse simulateTransient(const Device& device, std::ptrdiff_t nodeCount,
                                    std::span<const float> drive, std::size_t first,
                                    std::size_t end);

} // namespace oscilab
