#pragma once

#include "core/onn/weights.h"

namespace oscilab::onn {

/// `count` vectors with one element per neuron, zero-padded to the kernels' block sizes.
class VectorStack {
public:
    static constexpr int rowBlockSize = 4;
    static constexpr int columnBlockSize = 16;

    VectorStack(int count, int neuronCount)
        : count_((count + rowBlockSize - 1) / rowBlockSize * rowBlockSize),
          width_((neuronCount + columnBlockSize - 1) / columnBlockSize * columnBlockSize),
          blocks_(count_ * width_ / columnBlockSize)
    {
    }

    int getVectorCount() const { return count_; }
    int getWidth() const { return width_; }
    double* operator[](int k) { return reinterpret_cast<double*>(blocks_.data()) + k * width_; }
    const double* operator[](int k) const
    {
        return reinterpret_cast<const double*>(blocks_.data()) + k * width_;
    }

private:
    struct alignas(64) AlignedBlock {
        double values[columnBlockSize];
    };

    int count_;
    int width_;
    std::vector<AlignedBlock> blocks_;
};

/// result += sum over k < count of left[k] (right[k] . vector). Rows from `count` onwards must be
/// zero in `left` or `right`; `vector` and `result` must be rows of a VectorStack.
void addProjection(const VectorStack& left, const VectorStack& right, int count,
                   const double* vector, double* result);

/// The square matrix left' right + right' left, with a zero diagonal, quantised.
Weights computeSymmetricProduct(const VectorStack& left, const VectorStack& right, int neuronCount,
                                int bits);

/// The same matrix, not quantised.
std::vector<double> computeExactSymmetricProduct(const VectorStack& left, const VectorStack& right,
                                                 int neuronCount);

/// Computes `wx` = w x and `wy` = w y in a single pass, where w is Weights::getCoupling().
void multiplyVectorPair(const Weights& weights, const float* x, const float* y, float* wx,
                        float* wy);

} // namespace oscilab::onn
