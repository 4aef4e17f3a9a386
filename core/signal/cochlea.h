#pragma once

#include "core/math/matrix.h"
#include "core/signal/cochlea_kernel.h"

namespace oscilab {

/// Lyon's passive ear model: a filter cascade, half-wave rectification, four coupled automatic gain
/// control stages, and the difference between adjacent taps. Thread-safe.
class Cochlea {
public:
    /// Outputs one frame per `decimationFactor` samples; 0 selects one frame per 20 ms.
    explicit Cochlea(int rateHz, int decimationFactor = 0);

    /// Returns one row per complete frame and one column per channel, highest frequency first.
    Matrix operator()(std::span<const float> signal) const;

    const std::vector<double>& getChannelFrequenciesHz() const { return channelFrequenciesHz_; }
    int getDecimation() const { return design_.decimation; }

private:
    std::vector<double> channelFrequenciesHz_;
    CochleaCoefficients design_;
};

} // namespace oscilab
