#include "core/reservoir/auto_oscillator_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/reservoir/auto_oscillator_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void computePowerMapsKernel(const PowerMapParameters& parameters, const float* startDrives,
                            const float* endDrives, float* gains, float* saturations)
{
    // One sub-step is p' = n p / (d + 2 Gamma dt (zeta + Q) p), where n / d is the (2, 2) Pade
    // approximant of exp(2 h) and h = Gamma dt (zeta - 1). Its steady state is exact, and such maps
    // compose without a division.
    const hn::ScalableTag<float> tag;
    const auto one = hn::Set(tag, 1);
    const auto toHalfExponent = [&](const float* drives) HWY_ATTR {
        const auto excess =
            hn::MulAdd(hn::LoadU(tag, drives), hn::Set(tag, parameters.supercriticalityPerDrive),
                       hn::Set(tag, parameters.restSupercriticality - 1));
        const auto maxExcess = hn::Set(tag, 50); // keeps a step's products in single precision
        return hn::Clamp(excess, hn::Neg(maxExcess), maxExcess) *
               hn::Set(tag, parameters.subStepDamping);
    };
    const auto thresholdSaturation =
        hn::Set(tag, parameters.subStepDamping * (1 + parameters.nonlinearDamping));
    const float fractionStep =
        1 / static_cast<float>(parameters.stepCount * parameters.subStepCount);

    for (std::size_t i = 0; i < powerMapBlockSize; i += hn::Lanes(tag)) {
        const auto start = toHalfExponent(startDrives + i);
        const auto increment = (toHalfExponent(endDrives + i) - start) * hn::Set(tag, fractionStep);
        auto subStepIndex = hn::Zero(tag);
        for (int step = 0; step < parameters.stepCount; ++step) {
            auto numerator = one;
            auto denominator = one;
            auto halfSaturation = hn::Zero(tag);
            for (int k = 0; k < parameters.subStepCount; ++k) {
                subStepIndex = subStepIndex + one;
                const auto h = hn::MulAdd(increment, subStepIndex, start);
                const auto evenPart = hn::MulAdd(h * hn::Set(tag, 1.0F / 3), h, one);
                halfSaturation =
                    hn::MulAdd(halfSaturation, evenPart - h, (h + thresholdSaturation) * numerator);
                numerator = numerator * (evenPart + h);
                denominator = denominator * (evenPart - h);
            }
            const std::size_t offset = step * powerMapBlockSize + i;
            hn::StoreU(numerator / denominator, tag, gains + offset);
            hn::StoreU((halfSaturation + halfSaturation) / denominator, tag, saturations + offset);
        }
    }
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(computePowerMapsKernel);

void computePowerMaps(const PowerMapParameters& parameters, const float* startDrives,
                      const float* endDrives, float* gains, float* saturations)
{
    HWY_DYNAMIC_DISPATCH(computePowerMapsKernel)(parameters, startDrives, endDrives, gains,
                                                 saturations);
}

} // namespace oscilab
#endif
