#include "core/signal/signal_kernels.h"

#include <hwy/contrib/sort/vqsort.h>

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/signal/signal_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

// Plain loops are vectorised by the compiler, once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using std::ptrdiff_t;

void deinterleaveKernel(const float* HWY_RESTRICT interleaved, ptrdiff_t pairCount,
                        float* HWY_RESTRICT even, float* HWY_RESTRICT odd)
{
    for (ptrdiff_t i = 0; i < pairCount; ++i) {
        even[i] = interleaved[2 * i];
        odd[i] = interleaved[2 * i + 1];
    }
}

void interleaveKernel(const float* HWY_RESTRICT even, const float* HWY_RESTRICT odd,
                      ptrdiff_t pairCount, float* HWY_RESTRICT interleaved)
{
    for (ptrdiff_t i = 0; i < pairCount; ++i) {
        interleaved[2 * i] = even[i];
        interleaved[2 * i + 1] = odd[i];
    }
}

void correlatePairKernel(const float* first, std::span<const float> firstTaps, const float* second,
                         std::span<const float> secondTaps, std::span<float> out)
{
    std::size_t i = 0;
    const auto processVectors = [&]<std::size_t VectorCount>(auto tag) HWY_ATTR {
        const std::size_t laneCount = hn::Lanes(tag);
        for (; i + VectorCount * laneCount <= out.size(); i += VectorCount * laneCount) {
            decltype(hn::Zero(tag)) sums[VectorCount];
            for (auto& sum : sums)
                sum = hn::Zero(tag);
            for (std::size_t j = 0; j < firstTaps.size(); ++j) {
                for (std::size_t v = 0; v < VectorCount; ++v) {
                    const std::size_t index = i + j + v * laneCount;
                    sums[v] = hn::MulAdd(hn::LoadU(tag, first + index), hn::Set(tag, firstTaps[j]),
                                         sums[v]);
                    sums[v] = hn::MulAdd(hn::LoadU(tag, second + index),
                                         hn::Set(tag, secondTaps[j]), sums[v]);
                }
            }
            for (std::size_t v = 0; v < VectorCount; ++v)
                hn::StoreU(sums[v], tag, &out[i + v * laneCount]);
        }
    };
    processVectors.operator()<8>(hn::ScalableTag<float>());
    processVectors.operator()<1>(hn::ScalableTag<float>());
    processVectors.operator()<1>(hn::CappedTag<float, 1>());
}

void computeMagnitudesKernel(std::span<const float> values, float* HWY_RESTRICT magnitudes)
{
    for (std::size_t i = 0; i < values.size(); ++i)
        magnitudes[i] = std::abs(values[i]);
}

/// values = operation(tag, values), for any length.
template <class Operation>
HWY_INLINE void transformInPlace(std::span<float> values, const Operation& operation)
{
    const hn::ScalableTag<float> vectorTag;
    const hn::CappedTag<float, 1> scalarTag;
    std::size_t i = 0;
    for (; i + hn::Lanes(vectorTag) <= values.size(); i += hn::Lanes(vectorTag))
        hn::StoreU(operation(vectorTag, hn::LoadU(vectorTag, &values[i])), vectorTag, &values[i]);
    for (; i < values.size(); ++i)
        hn::StoreU(operation(scalarTag, hn::LoadU(scalarTag, &values[i])), scalarTag, &values[i]);
}

void shrinkKernel(std::span<float> values, float threshold, float reduction)
{
    transformInPlace(values, [=](auto tag, auto value) HWY_ATTR {
        return hn::IfThenElseZero(hn::Abs(value) > hn::Set(tag, threshold),
                                  value - hn::CopySignToAbs(hn::Set(tag, reduction), value));
    });
}

void packFramesKernel(const float* first, const float* second, std::span<const float> window,
                      float* HWY_RESTRICT packed)
{
    for (std::size_t i = 0; i < window.size(); ++i) {
        packed[2 * i] = first[i] * window[i];
        packed[2 * i + 1] = second[i] * window[i];
    }
}

void unpackPowersKernel(const float* spectrum, ptrdiff_t size, float* first, float* second)
{
    // The spectra are (Z[k] + conj Z[-k]) / 2 and (Z[k] - conj Z[-k]) / 2i.
    first[0] = spectrum[0] * spectrum[0];
    second[0] = spectrum[1] * spectrum[1];
    ptrdiff_t k = 1;
    const auto processVectors = [&](auto tag) HWY_ATTR {
        const auto laneCount = static_cast<ptrdiff_t>(hn::Lanes(tag));
        const auto computePower = [&](auto real, auto imaginary) HWY_ATTR {
            return hn::MulAdd(real, real, imaginary * imaginary) * hn::Set(tag, 0.25F);
        };
        for (; k + laneCount <= size / 2 + 1; k += laneCount) {
            auto real = hn::Zero(tag), imaginary = real, mirrorReal = real, mirrorImaginary = real;
            hn::LoadInterleaved2(tag, spectrum + 2 * k, real, imaginary);
            hn::LoadInterleaved2(tag, spectrum + 2 * (size - k - laneCount + 1), mirrorReal,
                                 mirrorImaginary);
            mirrorReal = hn::Reverse(tag, mirrorReal);
            mirrorImaginary = hn::Reverse(tag, mirrorImaginary);
            hn::StoreU(computePower(real + mirrorReal, imaginary - mirrorImaginary), tag,
                       first + k);
            hn::StoreU(computePower(real - mirrorReal, imaginary + mirrorImaginary), tag,
                       second + k);
        }
    };
    processVectors(hn::ScalableTag<float>());
    processVectors(hn::CappedTag<float, 4>());
    processVectors(hn::CappedTag<float, 1>());
}

void applyLogarithmKernel(std::span<float> values, float gain, float offset)
{
    transformInPlace(values, [=](auto tag, auto value) HWY_ATTR {
        return hn::Log(tag, hn::MulAdd(value, hn::Set(tag, gain), hn::Set(tag, offset)));
    });
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(deinterleaveKernel);
HWY_EXPORT(interleaveKernel);
HWY_EXPORT(correlatePairKernel);
HWY_EXPORT(computeMagnitudesKernel);
HWY_EXPORT(shrinkKernel);
HWY_EXPORT(packFramesKernel);
HWY_EXPORT(unpackPowersKernel);
HWY_EXPORT(applyLogarithmKernel);

void deinterleaveSamples(const float* interleaved, std::ptrdiff_t pairCount, float* even,
                         float* odd)
{
    HWY_DYNAMIC_DISPATCH(deinterleaveKernel)(interleaved, pairCount, even, odd);
}

void interleaveSamples(const float* even, const float* odd, std::ptrdiff_t pairCount,
                       float* interleaved)
{
    HWY_DYNAMIC_DISPATCH(interleaveKernel)(even, odd, pairCount, interleaved);
}

void correlatePair(const float* first, std::span<const float> firstTaps, const float* second,
                   std::span<const float> secondTaps, std::span<float> out)
{
    HWY_DYNAMIC_DISPATCH(correlatePairKernel)(first, firstTaps, second, secondTaps, out);
}

void sortMagnitudes(std::span<const float> values, std::vector<float>& sorted)
{
    thread_local const hwy::Sorter sort;
    sorted.resize(values.size());
    HWY_DYNAMIC_DISPATCH(computeMagnitudesKernel)(values, sorted.data());
    sort(sorted.data(), sorted.size(), hwy::SortAscending());
}

void shrinkCoefficients(std::span<float> values, float threshold, float reduction)
{
    HWY_DYNAMIC_DISPATCH(shrinkKernel)(values, threshold, reduction);
}

void packFrames(const float* first, const float* second, std::span<const float> window,
                float* packed)
{
    HWY_DYNAMIC_DISPATCH(packFramesKernel)(first, second, window, packed);
}

void unpackPowers(const float* spectrum, std::ptrdiff_t size, float* first, float* second)
{
    HWY_DYNAMIC_DISPATCH(unpackPowersKernel)(spectrum, size, first, second);
}

void applyLogarithm(std::span<float> values, float gain, float offset)
{
    HWY_DYNAMIC_DISPATCH(applyLogarithmKernel)(values, gain, offset);
}

} // namespace oscilab
#endif
