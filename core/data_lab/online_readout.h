#pragma once

#include "core/math/ridge.h"

namespace oscilab::data {

/// Recursive least squares with exponential forgetting. It updates a Cholesky factor by Givens
/// rotations, since the usual inverse covariance diverges on a reservoir's nearly dependent states.
class OnlineReadout {
public:
    /// Continues from the batch solution for `penalty`, with the weight of at most the 1 / (1 -
    /// `forgetting`) rows that are remembered.
    OnlineReadout(const RidgeRegressionDouble& batch, Index outputCount, double penalty,
                  double forgetting);

    void addRow(const Eigen::Ref<const RowVector>& features,
                const Eigen::Ref<const RowVector>& targets);
    LinearMap computeMap() const;

private:
    /// `row` is zero before `firstColumn`.
    void rotateIntoFactor(Eigen::RowVectorXd& row, Index firstColumn, double decay);

    /// [R Z], where R' R is the weighted Gram matrix of the features and a constant, and R W = Z.
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> factor_;
    double forgetting_;
    double ridge_; ///< added to the diagonal
    Index rowCount_ = 0;
};

} // namespace oscilab::data
