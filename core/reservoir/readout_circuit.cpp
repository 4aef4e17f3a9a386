#include "core/reservoir/readout_circuit.h"

#include "core/math/matrix.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir/normal_table.h"

#include <algorithm>

namespace oscilab {
namespace {

/// A device that rests near zero would otherwise have no noise at any signal-to-noise ratio.
constexpr double minReferenceFraction = 0.1; // of the response's usual range

double computeUsualPeakMv(const Device& device)
{
    return thesisPeakDriveMv * computeAmplitudeScale(device);
}

ResponseRange sampleResponseRange(const Device& device, double peakMv)
{
    constexpr int intervalCount = 64;
    ResponseRange range{HUGE_VAL, -HUGE_VAL};
    const auto includeDrive = [&](double drive) {
        const double response = device.computeSteadyResponse(drive);
        range = {std::min(range.minimum, response), std::max(range.maximum, response)};
    };
    const double peak = peakMv / device.stno.amplitudeMv;
    for (int i = 0; i <= intervalCount; ++i)
        includeDrive(peak * (2.0 * i / intervalCount - 1));
    includeDrive(std::clamp(device.getThresholdDrive().value_or(0), -peak, peak));
    return range;
}

} // namespace

ResponseRange computeResponseRange(const Device& device)
{
    return sampleResponseRange(
        device, device.driveLimitMv > 0
                    ? device.driveLimitMv
                    : std::max(computeUsualPeakMv(device), 2 * device.stno.amplitudeMv));
}

double computeNoiseReference(const Device& device)
{
    return std::max(std::abs(device.computeSteadyResponse(0)),
                    minReferenceFraction *
                        sampleResponseRange(device, computeUsualPeakMv(device)).getWidth());
}

ReadoutCircuit::ReadoutCircuit(const Device& device)
{
    if (device.readoutSnrDb < noiselessSnrDb)
        noiseRms_ = static_cast<float>(computeNoiseReference(device) *
                                       std::pow(10, -device.readoutSnrDb / 20));
    if (device.adcBitCount > 0) {
        const ResponseRange range = computeResponseRange(device);
        maxAdcCode_ = static_cast<float>((1 << device.adcBitCount) - 1);
        adcMinimum_ = static_cast<float>(range.minimum);
        adcStep_ = static_cast<float>(range.getWidth() / maxAdcCode_);
    }
}

void ReadoutCircuit::measureResponse(std::span<float> response, RandomGenerator& random) const
{
    if (noiseRms_ > 0) {
        const NormalTable& normals = getNormalTable();
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < response.size(); ++i) {
            bits = i % 4 == 0 ? random.nextUint64() : bits >> 16;
            response[i] += noiseRms_ * normals[bits % normals.size()];
        }
    }
    if (adcStep_ > 0) {
        Eigen::Map<Eigen::ArrayXf> values(response.data(), std::ssize(response));
        values = ((values - adcMinimum_) / adcStep_).max(0).min(maxAdcCode_).rint() * adcStep_ +
                 adcMinimum_;
    }
}

} // namespace oscilab
