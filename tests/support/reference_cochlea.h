#pragma once

#include "core/math/matrix.h"

namespace oscilab::testing {

/// Scalar double-precision implementation of Lyon's passive ear model: the reference for Cochlea in
/// the tests, and its baseline in the benchmark.
Matrix computeReferenceCochlea(std::span<const float> signal, double rateHz, int decimation);

} // namespace oscilab::testing
