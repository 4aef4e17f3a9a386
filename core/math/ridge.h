#pragma once

#include "core/math/matrix.h"

#include <optional>

namespace oscilab {

/// Upper limit of min(row count, feature count). At this size the Gram matrix and one copy use 3.2
/// GB.
constexpr Index maxReadoutDimension = 20000;

/// outputs = features * weights + bias
struct LinearMap {
    Matrix weights;
    Matrix bias; ///< one row
};

/// Ridge regression with batched input, solved in the smaller of two forms. With fewer rows than
/// features, it stores the rows and solves the dual system (X X' + penalty) a = Y; otherwise it
/// accumulates only the primal system (X' X + penalty) W = X' Y.
class RidgeRegression {
public:
    /// `maxRowCount` is an upper bound on the total row count of all batches.
    RidgeRegression(Index maxRowCount, Index featureCount, Index outputCount);

    /// Features are centred on the mean of the first batch, so that batch should be representative.
    void addBatch(const Matrix& features, const Matrix& targets);

    /// Solves for the rows added so far. `penalty` is relative to the mean sum of squares per
    /// feature, so it is scale-invariant. Returns nullopt if it is too small for single precision.
    std::optional<LinearMap> solveWeights(double penalty) const;

private:
    bool usesDualForm_;
    Index rowCount_ = 0;
    RowVector origin_;
    float biasFeature_ = 1; ///< large, so that the bias is almost unpenalised
    double sumOfSquares_ = 0;
    Matrix rows_;           ///< X, in the dual form only
    Matrix gram_;           ///< the lower triangle of X X' or X' X
    Matrix rightHandSides_; ///< Y or X' Y
};

/// Double-precision ridge regression, for the very small penalties that noiseless time series need.
/// It always uses the primal form, and expects standardised features.
class RidgeRegressionDouble {
public:
    RidgeRegressionDouble(Index maxRowCount, Index featureCount, Index outputCount);

    void addBatch(const Matrix& features, const Matrix& targets);
    std::optional<LinearMap> solveWeights(double penalty) const;

    /// The lower triangle of Z' Z, where Z = [X 1 Y].
    const Eigen::MatrixXd& getGram() const { return gram_; }

private:
    Index featureCount_;
    Eigen::MatrixXd gram_;
};

} // namespace oscilab
