#pragma once

#include "core/math/matrix.h"

#include <optional>

namespace oscilab {

/// Adds or subtracts `rows` * `rows`' (according to `mode`) in the lower triangle of `sum`,
/// starting at row `firstRow`, in parallel. The tiling is fixed, so the result is independent of
/// the thread count.
void accumulateGram(const Eigen::Ref<const Matrix>& rows, Eigen::Ref<Matrix> sum,
                    AccumulateMode mode, Index firstRow = 0);

/// Solves A x = `rightHandSides`, where `lower` is the lower triangle of A. Returns nullopt if A is
/// not positive definite in single precision.
std::optional<Matrix> solvePositiveDefinite(Matrix lower, Matrix rightHandSides);

/// Double-precision, single-threaded variant of solvePositiveDefinite().
std::optional<Eigen::MatrixXd> solvePositiveDefiniteDouble(Eigen::MatrixXd lower,
                                                           const Eigen::MatrixXd& rightHandSides);

} // namespace oscilab
