#pragma once

#include "core/math/gemm.h"

#include <Eigen/Core>

#include <span>

namespace oscilab {

/// Row-major, so that a frame or an example is contiguous.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowVector = Eigen::RowVectorXf;
using Index = Eigen::Index;

/// Returns all elements of `values` as a span, in row-major order.
template <class Dense>
auto asSpan(Dense& values)
{
    return std::span(values.data(), static_cast<std::size_t>(values.size()));
}

inline Eigen::Map<const RowVector> asRowVector(std::span<const float> values)
{
    return {values.data(), static_cast<Index>(values.size())};
}

/// Wraps a matrix, a block or a transpose as an operand of multiplyMatrices().
template <class Dense>
MatrixView asMatrixView(const Dense& values)
{
    return {values.data(), values.rows(), values.cols(), values.rowStride(), values.colStride()};
}

template <class Left, class Right>
Matrix computeProduct(const Left& left, const Right& right)
{
    Matrix result(left.rows(), right.cols());
    multiplyMatrices(asMatrixView(left), asMatrixView(right), result.data(), result.cols());
    return result;
}

} // namespace oscilab
