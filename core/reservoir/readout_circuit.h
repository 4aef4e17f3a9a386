#pragma once

#include "core/base/random.h"
#include "core/reservoir/device.h"

namespace oscilab {

struct ResponseRange {
    double minimum = 0;
    double maximum = 0;

    double getWidth() const { return maximum - minimum; }
};

/// The range of the steady response over the inputs that the drive limit admits. With no limit,
/// those are the device's usual inputs, or twice the amplitude if that is larger.
ResponseRange computeResponseRange(const Device& device);

/// The response that `readoutSnrDb` refers to: the resting one, unless that is near zero.
double computeNoiseReference(const Device& device);

/// The amplifier noise and the ADC that follow a device.
class ReadoutCircuit {
public:
    explicit ReadoutCircuit(const Device& device);

    /// Adds the noise to `response`, then quantises it.
    void measureResponse(std::span<float> response, RandomGenerator& random) const;

private:
    float noiseRms_ = 0;
    float adcMinimum_ = 0;
    float adcStep_ = 0;
    float maxAdcCode_ = 0;
};

} // namespace oscilab
