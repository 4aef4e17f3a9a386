#pragma once

#include "core/base/random.h"
#include "core/io/numeric_table.h"

#include <algorithm>
#include <cmath>

namespace oscilab::testing {

/// A physical device and its oscilloscope, independent of the product's models. It has a threshold
/// at 70 mV, a relaxation time that grows towards it, noise, and a gain, an offset and a delay.
struct HiddenDevice {
    static constexpr double sampleSeconds = 1e-8;
    static constexpr double noiseRms = 0.02;

    /// Plays a generator's file of volts at 100 MS/s, and writes the trace to `tracePath`.
    static void recordTrace(const Path& drivePath, const Path& tracePath, int seed)
    {
        constexpr Index delaySampleCount = 1237;
        const Matrix volts = readNumericTable(drivePath);
        RandomGenerator random(seed);
        Matrix trace(volts.size() + 2 * delaySampleCount, 1);
        double amplitude = 1;
        for (Index index = 0; index < trace.size(); ++index) {
            const Index driveIndex = index - delaySampleCount;
            const double excess =
                1 - (driveIndex >= 0 && driveIndex < volts.size() ? volts(driveIndex) : 0) / 0.07;
            const double relaxationSeconds = 150e-9 + 500e-9 / (1 + std::abs(excess));
            amplitude += (std::sqrt(std::max(excess, 0.0)) - amplitude) *
                         -std::expm1(-sampleSeconds / relaxationSeconds);
            trace(index) =
                static_cast<float>(0.3 + 0.8 * amplitude + noiseRms * random.sampleNormal());
        }
        writeNumericTable(tracePath, trace);
    }
};

} // namespace oscilab::testing
