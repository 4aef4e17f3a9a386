#pragma once

#include "core/math/matrix.h"
#include "core/settings/setting.h"

namespace oscilab::onn {

/// N oscillators, each coupled to all, with phases a in radians and time t in periods:
///
///     da[i] = (2 pi + offset[i] + K / N sum_j sin(a[j] - a[i])) dt + D dB[i]
///
/// The offsets are evenly spaced, with a range of `detuning`. Two lock if |K| exceeds it (Adler).
struct CoupledSettings {
    int oscillatorCount = 2;
    double coupling = 0.5; ///< K
    double detuning = 0.3;
    double noise = 0; ///< D
    int duration = 30;
    int seed = 1;
};

Settings describeSettings(CoupledSettings& settings);

struct CoupledRun {
    static constexpr int samplesPerPeriod = 32;

    Matrix phases; ///< [sample][oscillator]: a - 2 pi t, not wrapped
    /// The whole turns that the phase differences to the first oscillator gain, at most.
    int slipCount = 0;
    /// No difference moves by more than the noise explains in the last half of the run.
    bool isLocked = false;
};

CoupledRun simulateCoupledOscillators(const CoupledSettings& settings);

} // namespace oscilab::onn
