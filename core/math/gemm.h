#pragma once

#include <cstddef>

namespace oscilab {

/// Strided view: element (r, c) is data[r * rowStride + c * columnStride]. Swapping the strides
/// transposes it.
struct MatrixView {
    const float* data;
    std::ptrdiff_t rowCount;
    std::ptrdiff_t columnCount;
    std::ptrdiff_t rowStride;
    std::ptrdiff_t columnStride = 1;

    MatrixView toTransposed() const
    {
        return {data, columnCount, rowCount, columnStride, rowStride};
    }
};

enum class AccumulateMode { Replace, Add, Subtract };

/// Writes `left` * `right` to the row-major `result`, on the calling thread. The summation order of
/// each element is independent of the row count, so a product that is split by rows is
/// bit-identical. Eigen's own product would be limited to SSE2 in this build.
void multiplyMatrices(const MatrixView& left, const MatrixView& right, float* result,
                      std::ptrdiff_t resultRowStride,
                      AccumulateMode mode = AccumulateMode::Replace);

} // namespace oscilab
