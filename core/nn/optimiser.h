#pragma once

#include "core/math/matrix.h"

namespace oscilab::nn {

/// Gradient-descent optimiser for one parameter matrix.
class Optimiser {
public:
    enum class Method {
        Adam,
        /// Momentum with every singular value of the update normalised to about 1 (K. Jordan's
        /// Muon), so that all directions converge at a similar rate. For hidden weight matrices.
        Orthogonal,
    };

    Optimiser(Matrix& parameter, Method method);

    /// Changes each weight by about `learningRate`, after scaling it by 1 - learningRate *
    /// weightDecay.
    void applyGradient(const Matrix& gradient, float learningRate, float weightDecay);

private:
    Matrix* parameter_;
    Method method_;
    Matrix momentum_;
    Matrix secondMoment_;
    int stepCount_ = 0;
};

} // namespace oscilab::nn
