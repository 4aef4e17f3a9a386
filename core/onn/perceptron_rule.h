#pragma once

#include "core/base/job.h"
#include "core/math/matrix.h"
#include "core/onn/phases.h"

namespace oscilab::onn {

/// The symmetric Diederich-Opper rule. Row k of the result starts with the vector a[k], for which
/// the weights are the sum of a[k] s[k]' + s[k] a[k]' over the patterns s[k], minus its diagonal.
/// If `mayApproximate`, a large set takes steps in proportion to each pixel's deficit, and stops at
/// 90 % of the margin.
Matrix learnPerceptronFactors(std::span<const Pattern> patterns, bool mayApproximate,
                              const Job& job);

} // namespace oscilab::onn
