#include "core/nn/layer_kernels.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/layer_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// The scalar loops are auto-vectorised, once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace oscilab::nn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using std::ptrdiff_t;

void accumulateChannelSumsKernel(std::span<const float> left, const float* right,
                                 ptrdiff_t channelCount, float* HWY_RESTRICT sums)
{
    for (ptrdiff_t row = 0; row < std::ssize(left); row += channelCount) {
        for (ptrdiff_t c = 0; c < channelCount; ++c) {
            sums[c] += left[row + c];
            sums[channelCount + c] += left[row + c] * right[row + c];
        }
    }
}

void mixChannelsKernel(std::span<const float> values, const float* gain, const float* other,
                       const float* otherGain, const float* offset, ptrdiff_t channelCount,
                       float* result)
{
    for (ptrdiff_t row = 0; row < std::ssize(values); row += channelCount) {
#pragma GCC ivdep
        for (ptrdiff_t c = 0; c < channelCount; ++c)
            result[row + c] =
                values[row + c] * gain[c] + (other[row + c] * otherGain[c] + offset[c]);
    }
}

void applyReluMaskKernel(std::span<float> values, const float* HWY_RESTRICT activations)
{
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float value = values[i];
        values[i] = activations[i] > 0 ? value : 0;
    }
}

void penaliseClippingKernel(std::span<float> gradient, const float* HWY_RESTRICT drive, float limit,
                            float penalty)
{
    for (std::size_t i = 0; i < gradient.size(); ++i) {
        const float value = gradient[i];
        gradient[i] = std::abs(drive[i]) > limit ? std::copysign(penalty, drive[i]) : value;
    }
}

void routeGradientToMaxKernel(const float* frames, ptrdiff_t rowCount, ptrdiff_t channelCount,
                              const float* gradient, float* result)
{
    ptrdiff_t c = 0;
    const auto processChannels = [&](auto tag) HWY_ATTR {
        for (const ptrdiff_t laneCount = hn::Lanes(tag); c + laneCount <= channelCount;
             c += laneCount) {
            auto maxValue = hn::LoadU(tag, frames + c);
            for (ptrdiff_t row = 1; row < rowCount; ++row)
                maxValue = hn::Max(maxValue, hn::LoadU(tag, frames + row * channelCount + c));
            auto remainingGradient = hn::LoadU(tag, gradient + c);
            for (ptrdiff_t row = 0; row < rowCount; ++row) {
                const auto isMax = hn::LoadU(tag, frames + row * channelCount + c) == maxValue;
                hn::StoreU(hn::IfThenElseZero(isMax, remainingGradient), tag,
                           result + row * channelCount + c);
                remainingGradient = hn::IfThenZeroElse(isMax, remainingGradient);
            }
        }
    };
    processChannels(hn::ScalableTag<float>());
    processChannels(hn::CappedTag<float, 1>());
}

void removeCarryOverKernel(std::span<float> response, float carryOver, float initialResponse)
{
    const float gain = 1 / (1 - carryOver);
    for (ptrdiff_t i = std::ssize(response) - 1; i > 0; --i)
        response[i] = (response[i] - carryOver * response[i - 1]) * gain;
    response[0] = (response[0] - carryOver * initialResponse) * gain;
}

} // namespace oscilab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab::nn {

HWY_EXPORT(accumulateChannelSumsKernel);
HWY_EXPORT(mixChannelsKernel);
HWY_EXPORT(applyReluMaskKernel);
HWY_EXPORT(penaliseClippingKernel);
HWY_EXPORT(routeGradientToMaxKernel);
HWY_EXPORT(removeCarryOverKernel);

void accumulateChannelSums(std::span<const float> left, const float* right,
                           std::ptrdiff_t channelCount, float* sums)
{
    HWY_DYNAMIC_DISPATCH(accumulateChannelSumsKernel)(left, right, channelCount, sums);
}

void mixChannels(std::span<const float> values, const float* gain, const float* other,
                 const float* otherGain, const float* offset, std::ptrdiff_t channelCount,
                 float* result)
{
    HWY_DYNAMIC_DISPATCH(mixChannelsKernel)(values, gain, other, otherGain, offset, channelCount,
                                            result);
}

void applyReluMask(std::span<float> values, const float* activations)
{
    HWY_DYNAMIC_DISPATCH(applyReluMaskKernel)(values, activations);
}

void penaliseClipping(std::span<float> gradient, const float* drive, float limit, float penalty)
{
    HWY_DYNAMIC_DISPATCH(penaliseClippingKernel)(gradient, drive, limit, penalty);
}

void routeGradientToMax(const float* frames, std::ptrdiff_t rowCount, std::ptrdiff_t channelCount,
                        const float* gradient, float* result)
{
    HWY_DYNAMIC_DISPATCH(routeGradientToMaxKernel)(frames, rowCount, channelCount, gradient,
                                                   result);
}

void removeCarryOver(std::span<float> response, float carryOver, float initialResponse)
{
    HWY_DYNAMIC_DISPATCH(removeCarryOverKernel)(response, carryOver, initialResponse);
}

} // namespace oscilab::nn
#endif
