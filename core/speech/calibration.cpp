#include "core/speech/calibration.h"

namespace oscilab::speech {

Calibration fitCalibration(const Matrix& scores, const std::vector<int>& labels)
{
    // Label smoothing equivalent to one extra misclassification; without it, an error-free sample
    // would give a confidence of 1.
    const double labelSmoothing = 1.0 / static_cast<double>(labels.size() + 2);
    const auto evaluateLoss = [&](double logScale) {
        Calibration result{std::exp(logScale)};
        for (Index row = 0; row < scores.rows(); ++row) {
            const Eigen::ArrayXd logits =
                result.inverseTemperature *
                (scores.row(row).array() - scores.row(row).maxCoeff()).cast<double>();
            result.loss += std::log(logits.exp().sum()) -
                           (1 - labelSmoothing) * logits[labels[row]] -
                           labelSmoothing * logits.mean();
        }
        result.loss /= static_cast<double>(scores.rows());
        return result;
    };

    // The loss is unimodal, so bisection on the sign of its slope finds the minimum.
    double low = std::log(0.1);
    double high = std::log(300.0);
    while (high - low > 0.01) {
        const double middle = (low + high) / 2;
        (evaluateLoss(middle).loss < evaluateLoss(middle + 1e-3).loss ? high : low) = middle;
    }
    return evaluateLoss(low);
}

void scaleOutputLayer(nn::Network& network, double inverseTemperature)
{
    for (Matrix* parameter : nn::getParameters(network.back()))
        *parameter *= static_cast<float>(inverseTemperature);
}

} // namespace oscilab::speech
