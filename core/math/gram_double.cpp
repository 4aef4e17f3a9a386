#include "core/math/gram_double.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/math/gram_double.cpp"
#include <hwy/foreach_target.h>

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {

void addGramKernel(const float* z, std::ptrdiff_t rowCount, std::ptrdiff_t columnCount,
                   double* sums)
{
    namespace hn = hwy::HWY_NAMESPACE;
    constexpr hn::ScalableTag<double> tag;
    constexpr std::ptrdiff_t laneCount = hn::MaxLanes(tag);
    constexpr std::ptrdiff_t vectorCount = laneCount > 1 ? 2 : 4;
    constexpr std::ptrdiff_t width = vectorCount * laneCount; // columns of Z per panel
    constexpr std::ptrdiff_t depth = laneCount > 4 ? 8 : 4;

    const std::ptrdiff_t panelCount = (columnCount + width - 1) / width;
    const auto packed = hwy::AllocateAligned<double>(panelCount * rowCount * width);
    for (std::ptrdiff_t p = 0; p < panelCount; ++p) {
        const std::ptrdiff_t count = std::min(width, columnCount - p * width);
        for (std::ptrdiff_t r = 0; r < rowCount; ++r) {
            double* row = &packed[(p * rowCount + r) * width];
            std::fill(std::copy_n(z + r * columnCount + p * width, count, row), row + width, 0.0);
        }
    }

    for (std::ptrdiff_t top = 0; top < columnCount; top += width) {
        const double* rowPanel = &packed[top * rowCount];
        for (std::ptrdiff_t left = 0; left < std::min(top + width, columnCount); left += depth) {
            const double* columnPanel = &packed[left / width * width * rowCount + left % width];
            hn::Vec<decltype(tag)> tile[depth][vectorCount];
            for (auto& column : tile)
                for (auto& accumulator : column)
                    accumulator = hn::Zero(tag);
            for (std::ptrdiff_t r = 0; r < rowCount * width; r += width)
                for (std::ptrdiff_t c = 0; c < depth; ++c)
                    for (std::ptrdiff_t v = 0; v < vectorCount; ++v)
                        tile[c][v] = hn::MulAdd(hn::Load(tag, rowPanel + r + v * laneCount),
                                                hn::Set(tag, columnPanel[r + c]), tile[c][v]);
            HWY_ALIGN double values[depth][width];
            for (std::ptrdiff_t c = 0; c < depth; ++c)
                for (std::ptrdiff_t v = 0; v < vectorCount; ++v)
                    hn::Store(tile[c][v], tag, values[c] + v * laneCount);
            for (std::ptrdiff_t c = left; c < std::min(left + depth, columnCount); ++c)
                for (std::ptrdiff_t i = std::max(top, c); i < std::min(top + width, columnCount);
                     ++i)
                    sums[c * columnCount + i] += values[c - left][i - top];
        }
    }
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(addGramKernel);

void addGramDouble(const float* z, std::ptrdiff_t rowCount, std::ptrdiff_t columnCount,
                   double* sums)
{
    HWY_DYNAMIC_DISPATCH(addGramKernel)(z, rowCount, columnCount, sums);
}

} // namespace oscilab
#endif
