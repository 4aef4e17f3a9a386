#include "core/math/gemm.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/math/gemm.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::ptrdiff_t;

constexpr hn::ScalableTag<float> tag;
constexpr ptrdiff_t laneCount = hn::MaxLanes(tag);
// A tile of the result stays in registers: 24 of AVX-512's 32, or 12 of AVX2's 16.
constexpr int tileRowCount = 6;
constexpr int tileVectorCount = laneCount == 8 ? 2 : 4;
constexpr ptrdiff_t panelWidth = tileVectorCount * laneCount;
constexpr ptrdiff_t panelDepth = 256;

/// A block of the right operand with contiguous rows, each readable up to a multiple of the vector
/// length.
struct Panel {
    const float* data;
    ptrdiff_t rowStride;
    ptrdiff_t depth;
    ptrdiff_t width;
};

HWY_INLINE void storeSum(hn::Vec<decltype(tag)> sum, float* result, ptrdiff_t count,
                         AccumulateMode mode)
{
    if (count >= laneCount) {
        if (mode != AccumulateMode::Replace) {
            const auto previous = hn::LoadU(tag, result);
            sum = mode == AccumulateMode::Add ? previous + sum : previous - sum;
        }
        hn::StoreU(sum, tag, result);
        return;
    }
    HWY_ALIGN float partial[laneCount];
    hn::Store(mode == AccumulateMode::Subtract ? hn::Neg(sum) : sum, tag, partial);
    for (ptrdiff_t i = 0; i < count; ++i)
        result[i] = mode == AccumulateMode::Replace ? partial[i] : result[i] + partial[i];
}

template <int RowCount, int VectorCount>
void multiplyTile(const MatrixView& left, const Panel& panel, float* result,
                  ptrdiff_t resultRowStride, AccumulateMode mode)
{
    hn::Vec<decltype(tag)> sums[RowCount][VectorCount];
    for (auto& row : sums)
        for (auto& sum : row)
            sum = hn::Zero(tag);

    const float* column = left.data;
    const float* row = panel.data;
    for (ptrdiff_t k = 0; k < panel.depth;
         ++k, column += left.columnStride, row += panel.rowStride) {
        hn::Vec<decltype(tag)> right[VectorCount];
        for (int v = 0; v < VectorCount; ++v)
            right[v] = hn::LoadU(tag, row + v * laneCount);
        for (int r = 0; r < RowCount; ++r) {
            const auto weight = hn::Set(tag, column[r * left.rowStride]);
            for (int v = 0; v < VectorCount; ++v)
                sums[r][v] = hn::MulAdd(weight, right[v], sums[r][v]);
        }
    }
#pragma GCC unroll 8
    for (int r = 0; r < RowCount; ++r)
#pragma GCC unroll 4
        for (int v = 0; v < VectorCount; ++v)
            storeSum(sums[r][v], result + r * resultRowStride + v * laneCount,
                     panel.width - v * laneCount, mode);
}

template <int VectorCount>
void multiplyPanel(MatrixView left, const Panel& panel, float* result, ptrdiff_t resultRowStride,
                   AccumulateMode mode)
{
    if constexpr (VectorCount > 1) {
        if (panel.width <= (VectorCount - 1) * laneCount)
            return multiplyPanel<VectorCount - 1>(left, panel, result, resultRowStride, mode);
    }
    while (left.rowCount > 0) {
        const int rowCount = left.rowCount >= tileRowCount ? tileRowCount
                             : left.rowCount >= 2          ? 2
                                                           : 1;
        if (rowCount == tileRowCount)
            multiplyTile<tileRowCount, VectorCount>(left, panel, result, resultRowStride, mode);
        else if (rowCount == 2)
            multiplyTile<2, VectorCount>(left, panel, result, resultRowStride, mode);
        else
            multiplyTile<1, VectorCount>(left, panel, result, resultRowStride, mode);
        left.rowCount -= rowCount;
        left.data += rowCount * left.rowStride;
        result += rowCount * resultRowStride;
    }
}

Panel packPanel(const Panel& source, ptrdiff_t columnStride, float* HWY_RESTRICT packed)
{
    const ptrdiff_t fullVectorWidth = source.width / laneCount * laneCount;
    const ptrdiff_t rowStride =
        fullVectorWidth == source.width ? fullVectorWidth : fullVectorWidth + laneCount;
    for (ptrdiff_t k = 0; k < source.depth; ++k) {
        const float* sourceRow = source.data + k * source.rowStride;
        float* packedRow = packed + k * rowStride;
        ptrdiff_t c = 0;
        if (columnStride == 1)
            for (; c < fullVectorWidth; c += laneCount)
                hn::Store(hn::LoadU(tag, sourceRow + c), tag, packedRow + c);
        if (rowStride > fullVectorWidth)
            hn::Store(hn::Zero(tag), tag, packedRow + fullVectorWidth);
        for (; c < source.width; ++c)
            packedRow[c] = sourceRow[c * columnStride];
    }
    return {packed, rowStride, source.depth, source.width};
}

} // namespace

void multiplyKernel(const MatrixView& left, const MatrixView& right, float* result,
                    ptrdiff_t resultRowStride, AccumulateMode mode)
{
    HWY_ALIGN float packed[panelDepth * panelWidth];
    for (ptrdiff_t k = 0; k < right.rowCount; k += panelDepth) {
        MatrixView slice = left;
        slice.data += k * left.columnStride;
        const AccumulateMode panelMode =
            k > 0 && mode == AccumulateMode::Replace ? AccumulateMode::Add : mode;
        for (ptrdiff_t c = 0; c < right.columnCount; c += panelWidth) {
            Panel panel{right.data + k * right.rowStride + c * right.columnStride, right.rowStride,
                        std::min(panelDepth, right.rowCount - k),
                        std::min(panelWidth, right.columnCount - c)};
            // Packing into an aligned copy is faster only if many rows reuse it.
            if (right.columnStride != 1 || panel.width % laneCount != 0 ||
                left.rowCount > 4 * tileRowCount)
                panel = packPanel(panel, right.columnStride, packed);
            multiplyPanel<tileVectorCount>(slice, panel, result + c, resultRowStride, panelMode);
        }
    }
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(multiplyKernel);

void multiplyMatrices(const MatrixView& left, const MatrixView& right, float* result,
                      std::ptrdiff_t resultRowStride, AccumulateMode mode)
{
    if (right.rowCount == 0 && mode == AccumulateMode::Replace)
        for (std::ptrdiff_t r = 0; r < left.rowCount; ++r)
            std::fill_n(result + r * resultRowStride, right.columnCount, 0.0F);
    HWY_DYNAMIC_DISPATCH(multiplyKernel)(left, right, result, resultRowStride, mode);
}

} // namespace oscilab
#endif
