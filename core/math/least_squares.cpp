#include "core/math/least_squares.h"

#include "core/math/cholesky.h"
#include "core/math/parallel.h"
#include "core/math/ridge.h"

namespace oscilab {

Eigen::VectorXd
minimiseSquares(const std::function<RowVector(const Eigen::VectorXd&)>& computeResiduals,
                Eigen::VectorXd parameters, int maxIterationCount, const Job& job)
{
    constexpr double differenceStep = 2e-3; // far above the rounding of single precision
    constexpr double minRelativeGain = 1e-3;
    constexpr int maxAttemptCount = 8;
    const Index count = parameters.size();
    RowVector residuals = computeResiduals(parameters);
    double cost = residuals.cast<double>().squaredNorm();
    double damping = 1e-2;
    for (int iteration = 0; iteration < maxIterationCount; ++iteration) {
        job.throwIfCancelled();
        Matrix jacobian(count, residuals.size());
        parallelFor(count, [&](Index k) {
            jacobian.row(k) =
                (computeResiduals(parameters + differenceStep * Eigen::VectorXd::Unit(count, k)) -
                 residuals) /
                static_cast<float>(differenceStep);
        });
        RidgeRegressionDouble sums(residuals.size(), count, 1);
        sums.addBatch(jacobian.transpose(), residuals.transpose());
        const Eigen::MatrixXd& gram = sums.getGram();

        const double previousCost = cost;
        for (int attempt = 0; attempt < maxAttemptCount && cost == previousCost; ++attempt) {
            Eigen::MatrixXd system = gram.topLeftCorner(count, count);
            system.diagonal().array() +=
                damping * (system.diagonal().array() + 1e-3 * system.diagonal().mean());
            damping *= 6;
            const auto step =
                solvePositiveDefiniteDouble(system, gram.bottomLeftCorner(1, count).transpose());
            if (!step)
                continue;
            RowVector candidate = computeResiduals(parameters - step->col(0));
            if (const double candidateCost = candidate.cast<double>().squaredNorm();
                candidateCost < cost) {
                parameters -= step->col(0);
                residuals = std::move(candidate);
                cost = candidateCost;
                damping /= 30;
            }
        }
        if (!(cost < (1 - minRelativeGain) * previousCost))
            break;
    }
    return parameters;
}

} // namespace oscilab
