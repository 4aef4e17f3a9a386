#pragma once

#include "core/nn/network.h"

namespace oscilab::speech {

struct Calibration {
    double inverseTemperature = 1; ///< scales scores to calibrated logits
    double loss = 0;               ///< mean cross-entropy after scaling
};

/// Fits temperature scaling to the `scores` and `labels` of held-out examples.
Calibration fitCalibration(const Matrix& scores, const std::vector<int>& labels);

/// Multiplies the parameters of the last layer of `network` by `inverseTemperature`.
void scaleOutputLayer(nn::Network& network, double inverseTemperature);

} // namespace oscilab::speech
