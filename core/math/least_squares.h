#pragma once

#include "core/base/job.h"
#include "core/math/matrix.h"

namespace oscilab {

/// Levenberg-Marquardt, with forward differences in parallel. Each parameter should have a scale
/// near 1. `computeResiduals` must be thread-safe.
Eigen::VectorXd
minimiseSquares(const std::function<RowVector(const Eigen::VectorXd&)>& computeResiduals,
                Eigen::VectorXd parameters, int maxIterationCount, const Job& job);

} // namespace oscilab
