#pragma once

#include "core/base/job.h"
#include "core/reservoir/device.h"

#include <optional>
#include <vector>

// Simulated measurements of a device of the kind auto-oscillator at its bias current, with no
// drive, feedback or readout. Only measureLockingRange() applies an injected signal.
namespace oscilab::tasks {

bool isAutoOscillator(const Device& device);

/// The response to a step of the current to the bias at time 0: from a quarter of the steady
/// amplitude, or, if the bias is below the threshold, from 1.25 times the critical current.
struct StepResponse {
    double intervalNs = 0;
    std::vector<float> powers;  ///< the first is at time 0
    std::vector<double> phases; ///< as in OscillationTrace
};

StepResponse measureStepResponse(const Device& device);

/// The free-running oscillator's power spectrum, by Welch's method with a Hann window.
struct OscillationSpectrum {
    double centreMhz = 0; ///< the mean frequency
    double binWidthMhz = 0;
    /// Per MHz, with an integral of 1. The element size() / 2 is at `centreMhz`.
    std::vector<double> densities;
    /// From the decay rate of the autocorrelation, so it is not limited by `binWidthMhz`. It is the
    /// full width at half maximum of a Lorentzian line.
    double linewidthMhz = 0;
};

/// Empty if there is no signal: with neither thermal noise nor a current above the threshold.
std::optional<OscillationSpectrum> measureSpectrum(const Device& device);

struct OperatingPoint {
    double meanPower = 0;
    std::optional<double> frequencyMhz; ///< only above the threshold
};

OperatingPoint measureOperatingPoint(Device device, double currentMa);

/// A sweep of the injected frequency without thermal noise, whose phase slips would blur the edges.
struct LockingSweep {
    /// The device's own or, if that is 0, a weak one, whose half range is about a tenth of the
    /// power's relaxation rate.
    double injectionMhz = 0;
    double predictedHalfWidthMhz = 0; ///< the closed form
    /// Empty if the beat is too slow to simulate within `maxLockingStepCount` steps.
    std::vector<double> detuningsMhz;
    std::vector<float> beatsMhz; ///< the oscillator's frequency minus the injected one
    /// The lowest and the highest detuning that locks; empty unless both are within the sweep.
    std::optional<std::pair<double, double>> lockedRangeMhz;
};

constexpr double maxLockingStepCount = 8e6;

/// Empty below the threshold, where there is no oscillation to lock.
std::optional<LockingSweep> measureLockingRange(Device device, const Job& job);

} // namespace oscilab::tasks
