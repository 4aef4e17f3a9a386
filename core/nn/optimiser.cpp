#include "core/nn/optimiser.h"

namespace oscilab::nn {
namespace {

constexpr float momentumDecay = 0.9F;
constexpr float secondMomentDecay = 0.99F;

/// Newton-Schulz iterations X = X (a + b G + c G^2), with G = X' X. `tall` has at least as many
/// rows as columns.
Matrix orthogonaliseMatrix(Matrix tall)
{
    tall /= tall.norm() + 1e-12F;
    for (int iteration = 0; iteration < 4; ++iteration) {
        const Matrix gram = computeProduct(tall.transpose(), tall);
        Matrix polynomial = 2.0315F * computeProduct(gram, gram) - 4.775F * gram;
        polynomial.diagonal().array() += 3.4445F;
        tall = computeProduct(tall, polynomial);
    }
    return tall;
}

} // namespace

Optimiser::Optimiser(Matrix& parameter, Method method)
    : parameter_(&parameter),
      method_(method),
      momentum_(Matrix::Zero(parameter.rows(), parameter.cols())),
      secondMoment_(momentum_)
{
}

void Optimiser::applyGradient(const Matrix& gradient, float learningRate, float weightDecay)
{
    ++stepCount_;
    momentum_ += (1 - momentumDecay) * (gradient - momentum_);
    *parameter_ *= 1 - learningRate * weightDecay;

    if (method_ == Method::Orthogonal) {
        const Matrix nesterovMomentum = momentum_ + (1 - momentumDecay) * (gradient - momentum_);
        const float stepSize = 0.2F * learningRate *
                               std::sqrt(static_cast<float>(
                                   std::max(nesterovMomentum.rows(), nesterovMomentum.cols())));
        if (nesterovMomentum.rows() >= nesterovMomentum.cols())
            *parameter_ -= stepSize * orthogonaliseMatrix(nesterovMomentum);
        else
            *parameter_ -= stepSize * orthogonaliseMatrix(nesterovMomentum.transpose()).transpose();
        return;
    }
    secondMoment_ += (1 - secondMomentDecay) * (gradient.cwiseAbs2() - secondMoment_);
    const auto biasCorrection =
        static_cast<float>(std::sqrt(1 - std::pow(secondMomentDecay, stepCount_)) /
                           (1 - std::pow(momentumDecay, stepCount_)));
    parameter_->array() -= learningRate * biasCorrection * momentum_.array() *
                           (secondMoment_.array() + 1e-14F).rsqrt();
}

} // namespace oscilab::nn
