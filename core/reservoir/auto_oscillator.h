#pragma once

#include "core/reservoir/device.h"

namespace oscilab {

/// The parameters and closed forms of the nonlinear auto-oscillator. With complex amplitude c,
/// power p = |c|^2 and supercriticality zeta = I / Ic:
///   dc/dt = [Gamma (zeta (1 - p) - 1 - Q p) - i (omega0 + N p)] c + F exp(-i omegaE t) + f(t),
///   <f(t) f*(t')> = 2 Gamma eta delta(t - t').
/// Rates and angular frequencies are per nanosecond.
struct AutoOscillator {
    /// `device` must be of the kind auto-oscillator.
    explicit AutoOscillator(const Device& device);

    double computeSupercriticality(double drive) const;

    /// The noiseless steady power: (zeta - 1) / (zeta + Q), or 0 below the threshold.
    double computePower(double supercriticality) const;
    /// Of the power: 1 / (2 Gamma |zeta - 1|).
    double computeRelaxationTimeNs(double supercriticality) const;
    /// (omega0 + N p) / 2 pi.
    double computeFrequencyMhz(double supercriticality) const;
    /// The full width at half maximum: (1 + nu^2) Gamma eta / p above the threshold, and
    /// 2 Gamma (1 - zeta) below it, over 2 pi. Neither holds near the threshold.
    double computeLinewidthMhz(double supercriticality) const;
    /// The largest detuning at which a weak injection locks: sqrt(1 + nu^2) F / sqrt(p), over 2 pi.
    double computeLockingHalfWidthMhz(double supercriticality) const;

    double dampingRate;      ///< Gamma
    double nonlinearDamping; ///< Q
    double thermalPower;     ///< eta
    double angularFrequency; ///< omega0
    double nonlinearShift;   ///< N
    double injectionRate;    ///< F
    double detuning;         ///< omegaE minus the free-running frequency at zero drive
    double restSupercriticality;
    double supercriticalityPerDrive;
    /// Volts per unit of |c|, such that the response equals the thesis's just above the threshold.
    double responseScale;

private:
    /// nu = N / (Gamma (zeta + Q)): the conversion of power noise into phase noise.
    double computeNonlinearity(double supercriticality) const;
};

} // namespace oscilab
