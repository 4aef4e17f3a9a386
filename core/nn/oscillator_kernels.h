#pragma once

#include "core/reservoir/node_kernels.h"

// The gradient of z[i] = the sum over k of weights[k] f(x), as x runs linearly from x[i-1] to x[i].
// Each function converts `gradient` in place from that with respect to z to that with respect to
// `drive` (x).
namespace oscilab::nn {

/// `softening` is added to the radicand in the derivative.
void backpropagateRelaxation(const SqrtCurve& curve, float softening,
                             std::span<const float> weights, std::span<const float> drive,
                             std::span<float> gradient);

/// The slope is a central difference over about +/- `halfWidth`, in drive units.
void backpropagateRelaxation(const LookupTableCurve& curve, float halfWidth,
                             std::span<const float> weights, std::span<const float> drive,
                             std::span<float> gradient);

} // namespace oscilab::nn
