#include "core/nn/oscillator_kernels.h"

#include "core/reservoir/stno_parameters.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/oscillator_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::nn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::ptrdiff_t;

constexpr hn::ScalableTag<float> tag;
using Vector = hn::Vec<decltype(tag)>;

/// f'(x) = gain * computeDerivative(offset - slope x).
struct DerivativeScaling {
    float offset;
    float slope;
    float gain;
};

HWY_INLINE void backpropagateSubSteps(const DerivativeScaling& scaling,
                                      const auto& computeDerivative, std::span<const float> weights,
                                      std::span<const float> drive, std::span<float> gradient)
{
    constexpr ptrdiff_t laneCount = hn::MaxLanes(tag);
    float fractions[maxSubStepCount] = {}; // k / K
    for (std::size_t k = 0; k < weights.size(); ++k)
        fractions[k] = static_cast<float>(k + 1) / static_cast<float>(weights.size());

    // The gradient at z[i] is split between x[i] and x[i-1].
    constexpr ptrdiff_t blockSize = 32 * laneCount;
    float drives[blockSize + 1] = {};
    float currentDerivatives[blockSize];
    float previousDerivatives[blockSize];
    for (ptrdiff_t blockStart = 0; blockStart < std::ssize(drive); blockStart += blockSize) {
        const ptrdiff_t size = std::min(blockSize, std::ssize(drive) - blockStart);
        drives[0] = blockStart > 0 ? drive[blockStart - 1] : 0;
        std::copy_n(&drive[blockStart], size, drives + 1);
        for (ptrdiff_t i = 0; i < size; i += laneCount) {
            const auto slope = hn::Set(tag, scaling.slope);
            const auto start =
                hn::NegMulAdd(slope, hn::LoadU(tag, drives + i), hn::Set(tag, scaling.offset));
            const auto change =
                slope * (hn::LoadU(tag, drives + i) - hn::LoadU(tag, drives + i + 1));
            auto totalDerivative = hn::Zero(tag);
            auto currentDerivative = hn::Zero(tag);
            for (std::size_t k = 0; k < weights.size(); ++k) {
                const auto fraction = hn::Set(tag, fractions[k]);
                const auto term = computeDerivative(hn::MulAdd(change, fraction, start)) *
                                  hn::Set(tag, weights[k]);
                totalDerivative = totalDerivative + term;
                currentDerivative = hn::MulAdd(term, fraction, currentDerivative);
            }
            hn::StoreU(currentDerivative, tag, currentDerivatives + i);
            hn::StoreU(totalDerivative - currentDerivative, tag, previousDerivatives + i);
        }
        float* const block = &gradient[blockStart];
        for (ptrdiff_t i = 0; i < size; ++i) {
            const float scaled = block[i] * scaling.gain;
            previousDerivatives[i] *= scaled;
            block[i] = scaled * currentDerivatives[i];
        }
        for (ptrdiff_t i = blockStart > 0 ? 0 : 1; i < size; ++i)
            block[i - 1] += previousDerivatives[i];
    }
}

} // namespace

void backpropagateSqrtCurve(const SqrtCurve& curve, float softening, std::span<const float> weights,
                            std::span<const float> drive, std::span<float> gradient)
{
    const DerivativeScaling scaling{curve.offset, curve.slope, -curve.slope / 2};
    const auto computeInverseRoot = [softening](Vector radicand) HWY_ATTR {
        return hn::ApproximateReciprocalSqrt(hn::Abs(radicand) + hn::Set(tag, softening));
    };
    const auto differentiateMirrored = [&](Vector radicand) HWY_ATTR {
        return hn::CopySignToAbs(computeInverseRoot(radicand), radicand);
    };
    const auto differentiateStopped = [&](Vector radicand) HWY_ATTR {
        return hn::IfThenElseZero(radicand > hn::Zero(tag), computeInverseRoot(radicand));
    };
    if (curve.isMirrored)
        backpropagateSubSteps(scaling, differentiateMirrored, weights, drive, gradient);
    else
        backpropagateSubSteps(scaling, differentiateStopped, weights, drive, gradient);
}

void backpropagateTableCurve(const LookupTableCurve& curve, float halfWidth,
                             std::span<const float> weights, std::span<const float> drive,
                             std::span<float> gradient)
{
    const auto intervalCount = static_cast<float>(curve.values.size() - 1);
    const float intervalsPerDrive = intervalCount / 2 / curve.maxAbsInput;
    const float halfSpan =
        std::clamp(std::round(halfWidth * intervalsPerDrive), 1.0F, intervalCount / 4);
    const auto computeDifference = [&](Vector position) HWY_ATTR {
        // This form also maps NaN to a valid table position.
        const auto index =
            hn::ConvertTo(hn::RebindToSigned<decltype(tag)>(),
                          hn::Min(hn::IfThenElseZero(position > hn::Zero(tag), position),
                                  hn::Set(tag, intervalCount - 2 * halfSpan)));
        return hn::GatherIndex(tag, &curve.values[static_cast<std::size_t>(2 * halfSpan)], index) -
               hn::GatherIndex(tag, curve.values.data(), index);
    };
    backpropagateSubSteps({intervalCount / 2 - halfSpan + 0.5F, -intervalsPerDrive,
                           intervalsPerDrive / (2 * halfSpan)},
                          computeDifference, weights, drive, gradient);
}

} // namespace oscilab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab::nn {

HWY_EXPORT(backpropagateSqrtCurve);
HWY_EXPORT(backpropagateTableCurve);

void backpropagateRelaxation(const SqrtCurve& curve, float softening,
                             std::span<const float> weights, std::span<const float> drive,
                             std::span<float> gradient)
{
    HWY_DYNAMIC_DISPATCH(backpropagateSqrtCurve)(curve, softening, weights, drive, gradient);
}

void backpropagateRelaxation(const LookupTableCurve& curve, float halfWidth,
                             std::span<const float> weights, std::span<const float> drive,
                             std::span<float> gradient)
{
    HWY_DYNAMIC_DISPATCH(backpropagateTableCurve)(curve, halfWidth, weights, drive, gradient);
}

} // namespace oscilab::nn
#endif
