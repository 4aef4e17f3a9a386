#pragma once

#include "core/onn/phases.h"

#include <cmath>

namespace oscilab::onn {

constexpr int maximumWeightBits = 5;
constexpr int maximumWeight = 15;

/// Throws an Error that states the limit unless `neuronCount` is in [1, maximumNeurons].
void checkNeuronCount(std::int64_t neuronCount);

/// A square matrix of coupling weights in [-15, 15], not necessarily symmetric. The digital rule
/// uses only the sign of each row's sum, so each row may have its own scale.
class Weights {
public:
    Weights() = default;
    /// `elements` has one row for each receiving neuron. Throws an Error if a value is out of
    /// range.
    Weights(int neuronCount, std::vector<std::int8_t> elements, std::vector<float> rowScales = {});

    /// Weights that are not quantised. Their integer values serve only for display.
    static Weights fromFullPrecision(int neuronCount, std::span<const double> exact);

    int getNeuronCount() const { return neuronCount_; }
    int operator()(int to, int from) const { return values_[to * neuronCount_ + from]; }
    std::span<const std::int8_t> getRow(int to) const
    {
        return getValues().subspan(to * neuronCount_, neuronCount_);
    }
    std::span<const std::int8_t> getValues() const { return values_; }

    /// The factors, at most 1, that put all rows on one scale. Empty if they share a scale.
    std::span<const float> getRowScales() const { return rowScales_; }

    bool isFullPrecision() const { return !fullPrecisionValues_.empty(); }
    std::span<const float> getFullPrecisionValues() const { return fullPrecisionValues_; }

    /// The weight with its row's scale, or at full precision.
    float getCoupling(int to, int from) const
    {
        if (isFullPrecision())
            return fullPrecisionValues_[to * neuronCount_ + from];
        return static_cast<float>((*this)(to, from)) * (rowScales_.empty() ? 1 : rowScales_[to]);
    }

    /// The sum of |getCoupling()|.
    double computeTotalCoupling() const;

    bool operator==(const Weights&) const = default;

private:
    int neuronCount_ = 0;
    std::vector<std::int8_t> values_;
    std::vector<float> rowScales_;
    std::vector<float> fullPrecisionValues_;
};

/// Scales `maxMagnitude` to 2^(bits - 1) - 1 and rounds half away from zero.
class Quantiser {
public:
    Quantiser(double maxMagnitude, int bits)
        : scale_(maxMagnitude < epsilon ? 0 : ((1 << (bits - 1)) - 1) / maxMagnitude)
    {
    }

    std::int8_t operator()(double value) const
    {
        return static_cast<std::int8_t>(value * scale_ + std::copysign(0.5 + epsilon, value));
    }

    /// Smaller magnitudes are rounding errors. It also prevents a value that is a tie in exact
    /// arithmetic from being rounded towards zero.
    static constexpr double epsilon = 1e-9;

private:
    double scale_;
};

/// Applies a Quantiser to every element of the matrix `exact`.
Weights quantiseWeights(int neuronCount, std::span<const double> exact,
                        int bits = maximumWeightBits);

/// Applies a Quantiser of its own to each row.
Weights quantiseRows(int neuronCount, std::span<const double> exact, int bits);

} // namespace oscilab::onn
