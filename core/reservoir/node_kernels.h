#pragma once

#include "core/reservoir/drive_statistics.h"

#include <span>

// y[i] = nodeDecay y[i-1] + the sum over k of weights[k] f(x), as x runs from x[i-1] to x[i].
namespace oscilab {

struct RelaxationParameters {
    float nodeDecay;
    std::span<const float> weights;
    float previousDrive;
    float previousResponse;
};

/// f(x) = sqrt(offset - slope x). A negative radicand gives 0, or its magnitude if `isMirrored`.
struct SqrtCurve {
    float offset;
    float slope;
    bool isMirrored;
};

/// f sampled uniformly on [-maxAbsInput, maxAbsInput], linearly interpolated, and clamped outside
/// that range.
struct LookupTableCurve {
    std::span<const float> values;
    float maxAbsInput;
};

void integrateRelaxation(const SqrtCurve& curve, const RelaxationParameters& relaxation,
                         std::span<const float> drive, float* response);
void integrateRelaxation(const LookupTableCurve& curve, const RelaxationParameters& relaxation,
                         std::span<const float> drive, float* response);

/// Copies `drive` to `limited`, which may be the same array, clipped to +/- `limit`. A sample is
/// below the threshold if its clipped value exceeds `thresholdDrive`.
DriveStatistics limitDrive(std::span<const float> drive, float limit, float thresholdDrive,
                           float* limited);

} // namespace oscilab
