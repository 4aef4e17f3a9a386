#include "core/mlp/perceptron.h"

#include "core/mlp/fixed_point.h"
#include "core/mlp/kernels.h"

namespace oscilab::mlp {
namespace {

/// The rows are orthonormal, or the columns if `columnCount` < `rowCount`.
Matrix makeRandomOrthogonal(Index rowCount, Index columnCount, RandomGenerator& random)
{
    Matrix basis(std::min(rowCount, columnCount), std::max(rowCount, columnCount));
    for (float& value : asSpan(basis))
        value = static_cast<float>(random.sampleNormal());
    for (Index row = 0; row < basis.rows(); ++row) {
        for (Index previousRow = 0; previousRow < row; ++previousRow)
            basis.row(row) -= basis.row(row).dot(basis.row(previousRow)) * basis.row(previousRow);
        basis.row(row).normalize();
    }
    return rowCount <= columnCount ? basis : Matrix(basis.transpose());
}

Matrix makeInitialWeights(const NetworkShape& shape, std::size_t layerIndex, Preset preset,
                          RandomGenerator& random)
{
    const Index rowCount = shape[layerIndex];
    const Index columnCount = shape[layerIndex + 1];
    // The sigmoid's slope at 0 is 1/4, so a layer between two sigmoids needs a factor of 4 for unit
    // gain.
    constexpr float inverseSlope = 4;
    const bool isLastLayer = layerIndex + 2 == shape.size();
    if (layerIndex > 0 && !isLastLayer)
        return inverseSlope * makeRandomOrthogonal(rowCount, columnCount, random);
    if (preset == Preset::Linear || preset == Preset::Board) {
        if (isLastLayer)
            return Matrix::Zero(rowCount, columnCount);
        return makeRandomOrthogonal(rowCount, columnCount, random) /
               (preset == Preset::Linear ? 8.0F : 2.0F);
    }
    // The paper initialises weights within +/- 0.1 for 32 inputs; other input counts are scaled to
    // give sums of the same variance.
    const double maxMagnitude = 0.1 * std::sqrt(32.0 / static_cast<double>(rowCount));
    Matrix weights(rowCount, columnCount);
    for (float& weight : asSpan(weights))
        weight = static_cast<float>(random.sampleUniform(-maxMagnitude, maxMagnitude));
    return weights;
}

/// One neuron per input stays in the linear region of its sigmoid, which suffices for any linear
/// map. The remaining neurons start in the nonlinear region; otherwise a target such as x y has
/// zero gradient.
void initialiseNonlinearNeurons(nn::DenseLayer& firstLayer, RandomGenerator& random)
{
    const Index inputCount = firstLayer.weights.rows();
    for (Index neuron = inputCount; neuron < firstLayer.weights.cols(); ++neuron) {
        firstLayer.weights.col(neuron) *= 4;
        firstLayer.bias(neuron) = static_cast<float>(random.sampleUniform(-2, 2));
    }
}

} // namespace

Matrix ColumnScaling::toScaled(Matrix raw) const
{
    if (unit.size() > 0)
        for (auto row : raw.rowwise())
            row = (row - offset).cwiseQuotient(unit);
    return raw;
}

Matrix ColumnScaling::toRaw(Matrix scaled) const
{
    if (unit.size() > 0)
        for (auto row : scaled.rowwise())
            row = row.cwiseProduct(unit) + offset;
    return scaled;
}

Perceptron Perceptron::createInitial(const NetworkShape& shape, OutputActivation output,
                                     Preset preset, int seed)
{
    RandomGenerator random(seed);
    Perceptron network{{}, output, preset != Preset::Paper, preset == Preset::Board};
    for (std::size_t layer = 0; layer + 1 < shape.size(); ++layer)
        network.layers.push_back(
            {makeInitialWeights(shape, layer, preset, random), Matrix::Zero(1, shape[layer + 1])});
    if (preset == Preset::General && shape.size() > 2)
        initialiseNonlinearNeurons(network.layers.front(), random);
    return network;
}

NetworkShape Perceptron::getShape() const
{
    NetworkShape sizes{static_cast<int>(layers.front().weights.rows())};
    for (const nn::DenseLayer& layer : layers)
        sizes.push_back(static_cast<int>(layer.weights.cols()));
    return sizes;
}

Perceptron Perceptron::convertToPreset(Preset preset) const
{
    Perceptron converted = *this;
    converted.fixedPoint = preset == Preset::Board;
    converted.centred = preset != Preset::Paper;
    if (converted.centred != centred)
        for (nn::DenseLayer& layer : std::span(converted.layers).subspan(1))
            layer.bias += (centred ? -0.5F : 0.5F) * layer.weights.colwise().sum();
    return converted;
}

Matrix Perceptron::predictOutputs(const Matrix& inputs) const
{
    if (fixedPoint)
        return FixedPointLearner(*this, {Preset::Board, UpdateSchedule::Delayed, 0}).infer(inputs);
    nn::Batch batch = nn::Batch::fromSequence(inputs);
    nn::LayerTape unused;
    for (const nn::DenseLayer& layer : layers) {
        batch = layer.runForward(batch, {}, unused);
        const bool isHidden = &layer != &layers.back();
        if (isHidden || outputActivation == OutputActivation::Sigmoid)
            applySigmoid(asSpan(batch.values), isHidden && centred ? 0.5F : 0);
    }
    return std::move(batch.values);
}

Matrix Perceptron::computeLinearMap(int maxInputCount) const
{
    // A central difference over one standard deviation of the inputs.
    const Matrix perturbations =
        Matrix::Identity(std::min(getShape().front(), maxInputCount), getShape().front());
    return (predictOutputs(perturbations) - predictOutputs(-perturbations)) / 2;
}

} // namespace oscilab::mlp
