#pragma once

#include "core/settings/setting.h"

namespace oscilab {

constexpr int maxSubStepCount = 256;

/// The response below the critical current.
enum class BelowThreshold {
    Zero,   ///< the oscillation stops, as in a real device
    Mirror, ///< the thesis's absolute value: the response grows again
};

/// The parameters of a spin-torque nano-oscillator and of its drive. The numbers are from the
/// thesis.
struct StnoParameters {
    double biasCurrentMa = 6.0;
    double criticalCurrentMa = 4.9;
    double amplitudeMv = 250;
    double resistanceOhm = 52.5;
    double prefactor = -2.3754; ///< pA, in V per square root of A
    double relaxationTimeNs = 410;
    double subStepNs = 5;
    int subStepCount = 20; ///< K
    BelowThreshold belowThreshold = BelowThreshold::Zero;

    /// Above the threshold, the steady-state response to a drive x is
    /// getSign() * sqrt(getOffset() - getSlope() * x).
    double getSign() const { return prefactor < 0 ? -1 : 1; }
    double getOffset() const; ///< pDelta = pA^2 (I0 - Ic)
    double getSlope() const;  ///< pI = pA^2 V / R
    /// E = exp(-dt / tau): the decay factor of the response over one sub-step.
    double getSubStepDecay() const;
    /// E^K: the decay factor over one virtual node.
    double getNodeDecay() const;
    /// getSign() (1 - E) E^(K-k) for k = 1..K: the weight of each sub-step's square root in the
    /// node's response.
    std::vector<float> computeSubStepWeights() const;
    double getNodeLengthNs() const { return subStepNs * subStepCount; }

    bool operator==(const StnoParameters&) const = default;
};

Settings describeSettings(StnoParameters& parameters);

} // namespace oscilab
