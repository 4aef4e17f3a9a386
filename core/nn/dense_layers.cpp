// Layers that apply the same transform to each frame.
#include "core/nn/layer_kernels.h"
#include "core/nn/layers.h"

namespace oscilab::nn {
namespace {

constexpr float varianceFloor = 1e-7F;

/// Row 0: per-channel sum of `left` over frames. Row 1: that of `left` * `right`.
Matrix computeChannelSums(const Matrix& left, const Matrix& right)
{
    Matrix sums = Matrix::Zero(2, left.cols());
    accumulateChannelSums(asSpan(left), right.data(), left.cols(), sums.data());
    return sums;
}

/// result = values * gain + other * otherGain + offset; `gain`, `otherGain` and `offset` are row
/// vectors.
void combineChannels(const Matrix& values, const Matrix& gain, const Matrix& other,
                     const Matrix& otherGain, const Matrix& offset, Matrix& result)
{
    result.resize(values.rows(), values.cols());
    mixChannels(asSpan(values), gain.data(), other.data(), otherGain.data(), offset.data(),
                values.cols(), result.data());
}

/// Row 0: per-channel mean. Row 1: per-channel variance.
Matrix computeMoments(const Matrix& frames)
{
    Matrix moments = computeChannelSums(frames, frames) / static_cast<float>(frames.rows());
    moments.row(1) = (moments.row(1) - moments.row(0).cwiseAbs2()).cwiseMax(0);
    return moments;
}

Matrix computeInverseDeviation(const Matrix& variance)
{
    return (variance.array() + varianceFloor).sqrt().inverse();
}

Matrix dropChannels(Matrix values, const Batch& batch, const Matrix& gains)
{
    for (Index s = 0; s < batch.getSequenceCount(); ++s)
        for (Index row = batch.sequenceOffsets[s]; row < batch.sequenceOffsets[s + 1]; ++row)
            values.row(row).array() *= gains.row(s).array();
    return values;
}

template <class Parameter>
std::vector<Parameter*> collectParameters(auto& layer)
{
    if (auto* dense = std::get_if<DenseLayer>(&layer))
        return {&dense->weights, &dense->bias};
    if (auto* normalisation = std::get_if<NormalisationLayer>(&layer);
        normalisation && !normalisation->fixed)
        return {&normalisation->scale, &normalisation->shift};
    return {};
}

} // namespace

DenseLayer DenseLayer::createRandom(Index inputCount, Index outputCount, RandomGenerator& random)
{
    DenseLayer dense{Matrix(inputCount, outputCount), Matrix::Zero(1, outputCount)};
    for (float& weight : asSpan(dense.weights))
        weight = static_cast<float>(random.sampleUniform(-1, 1) / std::sqrt(inputCount));
    return dense;
}

Batch DenseLayer::runForward(const Batch& input, const ExecutionContext& /*context*/,
                             LayerTape& /*tape*/) const
{
    Matrix output(input.values.rows(), weights.cols());
    for (Index row = 0; row < output.rows(); ++row)
        std::ranges::copy(asSpan(bias), &output(row, 0));
    multiplyMatrices(asMatrixView(input.values), asMatrixView(weights), output.data(),
                     output.cols(), AccumulateMode::Add);
    return input.copyWithValues(std::move(output));
}

Matrix DenseLayer::runBackward(const Batch& input, Matrix&& gradient,
                               const ExecutionContext& /*context*/, LayerTape& tape) const
{
    tape.gradients.resize(2);
    tape.gradients[0] = computeProduct(input.values.transpose(), gradient);
    tape.gradients[1] = computeChannelSums(gradient, gradient).topRows(1);
    return tape.needsInputGradient ? computeProduct(gradient, weights.transpose()) : Matrix();
}

NormalisationLayer NormalisationLayer::createTrainable(Index channelCount, float scale, float shift)
{
    return {Matrix::Zero(1, channelCount), Matrix::Ones(1, channelCount),
            Matrix::Constant(1, channelCount, scale), Matrix::Constant(1, channelCount, shift)};
}

NormalisationLayer NormalisationLayer::fitToFrames(const Matrix& frames)
{
    NormalisationLayer layer = createTrainable(frames.cols());
    layer.updateRunningMoments({computeMoments(frames)}, 1);
    layer.fixed = true;
    return layer;
}

void NormalisationLayer::updateRunningMoments(const LayerTape& tape, float updateFraction)
{
    mean += updateFraction * (tape.savedValues.row(0) - mean);
    variance += updateFraction * (tape.savedValues.row(1) - variance);
}

Batch NormalisationLayer::runForward(const Batch& input, const ExecutionContext& context,
                                     LayerTape& tape) const
{
    if (context.trainingRandom && !fixed) {
        tape.savedValues = computeMoments(input.values);
    } else {
        tape.savedValues.resize(2, mean.cols());
        tape.savedValues << mean, variance;
    }
    const Matrix gain = scale.cwiseProduct(computeInverseDeviation(tape.savedValues.row(1)));
    Matrix output;
    combineChannels(input.values, gain, input.values, Matrix::Zero(1, gain.cols()),
                    shift - gain.cwiseProduct(tape.savedValues.row(0)), output);
    return input.copyWithValues(std::move(output));
}

Matrix NormalisationLayer::runBackward(const Batch& input, Matrix&& gradient,
                                       const ExecutionContext& /*context*/, LayerTape& tape) const
{
    // With z the standardised input, the result is gain (g - mean(g) - z mean(g z)).
    const auto batchMean = tape.savedValues.row(0).array();
    const Matrix inverse = computeInverseDeviation(tape.savedValues.row(1));
    const Matrix sums = computeChannelSums(gradient, input.values);
    const Matrix scaleGradient =
        (sums.row(1).array() - batchMean * sums.row(0).array()) * inverse.array();
    if (!fixed)
        tape.gradients = {scaleGradient, sums.row(0)};

    const Matrix gain = scale.cwiseProduct(inverse);
    const float inverseRowCount = fixed ? 0 : 1 / static_cast<float>(gradient.rows());
    const Matrix inputGain =
        -inverseRowCount * gain.array() * scaleGradient.array() * inverse.array();
    const Matrix offset =
        -inverseRowCount * gain.array() * sums.row(0).array() - inputGain.array() * batchMean;
    combineChannels(gradient, gain, input.values, inputGain, offset, gradient);
    return std::move(gradient);
}

Batch ReluLayer::runForward(const Batch& input, const ExecutionContext& /*context*/,
                            LayerTape& /*tape*/) const
{
    return input.copyWithValues(input.values.cwiseMax(0));
}

Matrix ReluLayer::runBackward(const Batch& input, Matrix&& gradient,
                              const ExecutionContext& /*context*/, LayerTape& /*tape*/) const
{
    applyReluMask(asSpan(gradient), input.values.data());
    return std::move(gradient);
}

Batch Dropout::runForward(const Batch& input, const ExecutionContext& context,
                          LayerTape& tape) const
{
    if (!context.trainingRandom)
        return input;
    tape.savedValues.resize(input.getSequenceCount(), input.values.cols());
    for (float& gain : asSpan(tape.savedValues))
        gain =
            context.trainingRandom->sampleBernoulli(rate) ? 0 : static_cast<float>(1 / (1 - rate));
    return input.copyWithValues(dropChannels(input.values, input, tape.savedValues));
}

Matrix Dropout::runBackward(const Batch& input, Matrix&& gradient,
                            const ExecutionContext& /*context*/, LayerTape& tape) const
{
    return dropChannels(std::move(gradient), input, tape.savedValues);
}

std::vector<Matrix*> getParameters(Layer& layer)
{
    return collectParameters<Matrix>(layer);
}

std::vector<const Matrix*> getParameters(const Layer& layer)
{
    return collectParameters<const Matrix>(layer);
}

} // namespace oscilab::nn
