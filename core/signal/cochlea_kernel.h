#pragma once

#include <array>
#include <span>
#include <vector>

namespace oscilab {

/// The coefficients of a Cochlea, as used by the SIMD kernel.
struct CochleaCoefficients {
    /// (b0 d^2 + b1 d + b2) / (d^2 + a1 d + a2) with d = z - 1. Unlike the direct form, this delta
    /// form keeps the poles of the low-frequency channels accurate in single precision.
    struct FilterStage {
        float b0, b1, b2, a1, a2;
    };
    /// g = min(0.9, drive * output + coupling * (the sum of g over a tap and its neighbours))
    struct GainStage {
        float coupling, drive;
    };

    std::vector<FilterStage> stages; ///< two pre-filters, then one per channel
    std::array<GainStage, 4> gainStages;
    int decimation;
    float smoothing;
};

/// The length of `signal` must be a multiple of `design.decimation`.
void runCochleaKernel(const CochleaCoefficients& design, std::span<const float> signal,
                      float* frames);

} // namespace oscilab
