#include "core/onn/weights.h"

#include "core/base/error.h"

#include <cmath>
#include <format>
#include <numeric>

namespace oscilab::onn {

namespace {

double findMaxMagnitude(std::span<const double> values)
{
    return std::transform_reduce(
        values.begin(), values.end(), 0.0, [](double a, double b) { return std::max(a, b); },
        [](double value) { return std::abs(value); });
}

/// The weights that would round to zero carry their sum along the row. A shared background has
/// many, and together they act as a bias.
void quantiseRow(std::span<const double> row, double maxMagnitude, int bits, std::int8_t* levels)
{
    const Quantiser quantise(maxMagnitude, bits);
    const double step = maxMagnitude / ((1 << (bits - 1)) - 1);
    std::ranges::transform(row, levels, quantise);
    double carry = 0;
    for (std::size_t from = 0; from < row.size(); ++from) {
        if (levels[from] != 0)
            continue;
        carry += row[from];
        levels[from] = std::abs(row[from]) < Quantiser::epsilon ? std::int8_t{0} : quantise(carry);
        carry -= levels[from] * step;
    }
}

} // namespace

void checkNeuronCount(std::int64_t neuronCount)
{
    if (neuronCount < 1 || neuronCount > maximumNeurons)
        throw Error(std::format("Invalid neuron count {}.", neuronCount),
                    std::format("The minimum is 1 and the limit is {} (a grid of 64 by 64).",
                                maximumNeurons));
}

Weights::Weights(int neuronCount, std::vector<std::int8_t> elements, std::vector<float> rowScales)
    : neuronCount_(neuronCount), values_(std::move(elements)), rowScales_(std::move(rowScales))
{
    checkNeuronCount(neuronCount);
    if (std::ssize(values_) != neuronCount * neuronCount)
        throw Error(std::format("The weight count {} is invalid for {} neurons.", values_.size(),
                                neuronCount),
                    "Provide one weight for each ordered pair of neurons.");
    std::uint8_t maxBiasedWeight = 0;
    for (const std::int8_t value : values_)
        maxBiasedWeight =
            std::max(maxBiasedWeight, static_cast<std::uint8_t>(value + maximumWeight));
    if (maxBiasedWeight > 2 * maximumWeight)
        throw Error("A weight is outside the 5-bit range.", "Use weights between -15 and 15.");
}

Weights Weights::fromFullPrecision(int neuronCount, std::span<const double> exact)
{
    Weights weights = quantiseWeights(neuronCount, exact);
    weights.fullPrecisionValues_.reserve(exact.size());
    for (const double value : exact)
        weights.fullPrecisionValues_.push_back(
            std::abs(value) < Quantiser::epsilon ? 0 : static_cast<float>(value));
    return weights;
}

double Weights::computeTotalCoupling() const
{
    double total = 0;
    for (const float value : fullPrecisionValues_)
        total += std::abs(value);
    for (int to = 0; to < neuronCount_ && !isFullPrecision(); ++to) {
        int rowTotal = 0;
        for (const std::int8_t weight : getRow(to))
            rowTotal += std::abs(weight);
        total += rowTotal * (rowScales_.empty() ? 1.0 : rowScales_[to]);
    }
    return total;
}

Weights quantiseWeights(int neuronCount, std::span<const double> exact, int bits)
{
    std::vector<std::int8_t> levels(exact.size());
    std::ranges::transform(exact, levels.begin(), Quantiser(findMaxMagnitude(exact), bits));
    return {neuronCount, std::move(levels)};
}

Weights quantiseRows(int neuronCount, std::span<const double> exact, int bits)
{
    std::vector<std::int8_t> levels(exact.size());
    std::vector<float> scales(neuronCount);
    for (int to = 0; to < neuronCount; ++to) {
        const auto row = exact.subspan(to * neuronCount, neuronCount);
        const double maxMagnitude = findMaxMagnitude(row);
        quantiseRow(row, maxMagnitude, bits, &levels[to * neuronCount]);
        scales[to] = static_cast<float>(maxMagnitude);
    }
    const float maxScale = std::max<float>(std::ranges::max(scales), Quantiser::epsilon);
    for (float& scale : scales)
        scale /= maxScale;
    return {neuronCount, std::move(levels), std::move(scales)};
}

} // namespace oscilab::onn
