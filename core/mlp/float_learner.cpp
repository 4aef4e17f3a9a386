#include "core/mlp/float_learner.h"

#include "core/base/numbers.h"

namespace oscilab::mlp {
namespace {

/// Normalised learning rates change quickly at first, so they are recomputed after every example up
/// to this count, and after every block thereafter.
constexpr std::int64_t warmUpExampleCount = 64 * maxBlockSize;

Index getPaddedWidth(Index width)
{
    return computeCeilDiv(width, rowPadding) * rowPadding;
}

void copyRows(const float* source, Index sourceStride, float* destination, Index destinationStride,
              Index rowCount)
{
    if (sourceStride == destinationStride) {
        std::copy_n(source, rowCount * destinationStride, destination);
        return;
    }
    for (Index row = 0; row < rowCount; ++row)
        std::copy_n(source + row * sourceStride, std::min(sourceStride, destinationStride),
                    destination + row * destinationStride);
}

} // namespace

FloatLearner::FloatLearner(const Perceptron& initialNetwork, const LearningRule& rule)
    : network_(initialNetwork),
      shape_(initialNetwork.getShape()),
      rule_(rule),
      learningRate_(resolveLearningRate(rule, shape_)),
      delayLineRowCount_((computeCeilDiv<Index>(rule.delay + 1, maxBlockSize) + 1) * maxBlockSize),
      moments_(initialNetwork.layers.size()),
      targets_(allocateBuffer(maxBlockSize * getPaddedWidth(shape_.back()))),
      outputs_(allocateBuffer(maxBlockSize * getPaddedWidth(shape_.back())))
{
    for (const auto& [weights, bias] : initialNetwork.layers) {
        const Index inputs = getPaddedWidth(weights.rows());
        const Index outputs = getPaddedWidth(weights.cols());
        LayerView layer{inputs,
                        outputs,
                        allocateBuffer(inputs * outputs),
                        layers_.empty() ? nullptr : allocateBuffer(inputs * outputs),
                        allocateBuffer(outputs),
                        allocateBuffer(outputs),
                        allocateBuffer(delayLineRowCount_ * inputs),
                        allocateBuffer(delayLineRowCount_ * outputs),
                        allocateBuffer(maxBlockSize * outputs)};
        if (rule.preset == Preset::Paper)
            layer.learningRate = layer.biasLearningRate = static_cast<float>(learningRate_);
        copyRows(weights.data(), weights.cols(), layer.weights, outputs, weights.rows());
        if (layer.transposed)
            copyRows(Matrix(weights.transpose()).data(), weights.rows(), layer.transposed, inputs,
                     weights.cols());
        std::ranges::copy(asSpan(bias), layer.bias);
        std::fill_n(layer.mask, weights.cols(), 1.0F);
        layers_.push_back(layer);
    }
}

float* FloatLearner::allocateBuffer(Index size)
{
    return storage_.emplace_back(size / rowPadding).front().values;
}

Index FloatLearner::getMaxBlockSize() const
{
    if (rule_.preset != Preset::Paper && processedCount_ < warmUpExampleCount)
        return 1;
    const Index updatePeriod = rule_.delay + 1;
    const Index distanceToBoundary = maxBlockSize - processedCount_ % maxBlockSize;
    if (rule_.schedule == UpdateSchedule::Block)
        return std::min(distanceToBoundary, updatePeriod - processedCount_ % updatePeriod);
    return std::min({distanceToBoundary, updatePeriod,
                     delayLineRowCount_ - getDelayLineRow(processedCount_ - updatePeriod)});
}

void FloatLearner::runPass(PassKind pass, Index count, Index updateRow, const float* targets)
{
    runBlock({layers_, pass, count, getDelayLineRow(processedCount_), updateRow,
              network_.centred ? 0.5F : 0, network_.outputActivation == OutputActivation::Sigmoid,
              targets, outputs_});
}

void FloatLearner::learn(std::span<const float> inputs, std::span<const float> targets,
                         std::span<float> outputs)
{
    const Index inputWidth = shape_.front();
    const Index outputWidth = shape_.back();
    const Index exampleCount = std::ssize(inputs) / inputWidth;
    const bool isBlockSchedule = rule_.schedule == UpdateSchedule::Block;
    const LayerView& first = layers_.front();
    const LayerView& last = layers_.back();

    for (Index offset = 0; offset < exampleCount;) {
        const Index count = std::min(exampleCount - offset, getMaxBlockSize());
        copyRows(&inputs[offset * inputWidth], inputWidth,
                 first.activations + getDelayLineRow(processedCount_) * first.inputWidth,
                 first.inputWidth, count);
        const float* blockTargets = &targets[offset * outputWidth];
        if (outputWidth != last.outputWidth) {
            copyRows(blockTargets, outputWidth, targets_, last.outputWidth, count);
            blockTargets = targets_;
        }
        // Until the first update is due, the delay lines hold zeros, so updates have no effect.
        runPass(isBlockSchedule ? PassKind::Evaluate : PassKind::UpdateAndEvaluate, count,
                getDelayLineRow(processedCount_ - rule_.delay - 1), blockTargets);
        copyRows(outputs_, last.outputWidth, &outputs[offset * outputWidth], outputWidth, count);
        offset += count;
        processedCount_ += count;

        const bool isWarmingUp = processedCount_ <= warmUpExampleCount;
        if (rule_.preset != Preset::Paper && (isWarmingUp || processedCount_ % maxBlockSize == 0)) {
            updateMoments(isWarmingUp ? 1 : maxBlockSize);
            normaliseLearningRates();
        }
        if (isBlockSchedule && processedCount_ % (rule_.delay + 1) == 0)
            applySummedUpdates();
    }
}

void FloatLearner::applySummedUpdates()
{
    for (std::int64_t exampleIndex = processedCount_ - rule_.delay - 1;
         exampleIndex < processedCount_;) {
        const Index count =
            std::min(processedCount_ - exampleIndex, maxBlockSize - exampleIndex % maxBlockSize);
        runPass(PassKind::Update, count, getDelayLineRow(exampleIndex), nullptr);
        exampleIndex += count;
    }
}

void FloatLearner::updateMoments(Index exampleCount)
{
    const auto count = static_cast<double>(exampleCount);
    // A cumulative mean at first, then an exponential moving average over about `timeConstant`
    // examples.
    const auto getSmoothingFactor = [&](double timeConstant) {
        return count / std::min(static_cast<double>(processedCount_), timeConstant - 1 + count);
    };
    // Concentration matters only at many times its typical value, so a few pairs estimate it
    // adequately.
    const Index rowCount = exampleCount > 1
                               ? maxBlockSize / 4
                               : std::min<Index>(2, getDelayLineRow(processedCount_ - 1) + 1);
    for (std::size_t l = 0; l < layers_.size(); ++l) {
        const Index width = layers_[l].inputWidth;
        const std::span delayLine(
            layers_[l].activations,
            static_cast<std::size_t>((getDelayLineRow(processedCount_ - 1) + 1) * width));
        auto& [power, concentration] = moments_[l];
        power += getSmoothingFactor(64) *
                 (computeSumOfSquares(delayLine.last(exampleCount * width)) / count - power);
        if (rowCount > 1 && power > 0) {
            const double meanSquaredDotProduct =
                sumSquaredDotProducts(delayLine.last(rowCount * width), width) /
                static_cast<double>(rowCount - 1);
            concentration += getSmoothingFactor(1024) *
                             (meanSquaredDotProduct / (power * power) - concentration);
        }
    }
}

// Gradient descent with delay D is stable while learning rate * (trace + 2 D * largest eigenvalue)
// of the curvature stays near 1. A layer's curvature is that of its inputs times the gain of the
// subsequent layers.
void FloatLearner::normaliseLearningRates()
{
    const bool linear = rule_.preset == Preset::Linear;
    const double hiddenRate =
        learningRate_ * (linear ? 0.02 : 2) / std::max<double>(1, std::ssize(layers_) - 1);
    const double outputBiasRate = learningRate_ * (linear ? 0.1 : 0.4);
    constexpr double squaredSlope = 1.0 / 16; // of the sigmoid, at its maximum
    const double outputGain =
        network_.outputActivation == OutputActivation::Sigmoid ? squaredSlope : 1;

    double gain = 1;
    for (auto l = std::ssize(layers_) - 1; l >= 0; --l) {
        LayerView& layer = layers_[l];
        const bool last = &layer == &layers_.back();
        const double fanIn = shape_[l];
        // Network inputs have unit variance; in later layers, 1e-6 prevents division by zero when
        // all activations are zero.
        const double power = l == 0 ? std::max(moments_[l].power, fanIn) : moments_[l].power + 1e-6;
        // Strongly correlated inputs have one large eigenvalue, and their |a|^2 varies widely.
        const double excess = std::max(0.0, moments_[l].concentration / 2.5 - 1 / fanIn);
        const double inputCurvature =
            power * (1 + 2 * rule_.delay / fanIn + 2 * (rule_.delay + 4) * excess);
        const double downstreamGain = outputGain * (last ? 1 : gain + 1);
        layer.learningRate = static_cast<float>((last ? learningRate_ : hiddenRate) /
                                                (downstreamGain * inputCurvature));
        layer.biasLearningRate = static_cast<float>((last ? outputBiasRate : hiddenRate) /
                                                    (downstreamGain * (fanIn + 2 * rule_.delay)));
        if (l > 0)
            gain *= squaredSlope / std::min(shape_[l], shape_[l + 1]) *
                    computeSumOfSquares(
                        {layer.weights, layer.weights + layer.inputWidth * layer.outputWidth});
    }
}

Perceptron FloatLearner::weights()
{
    for (std::size_t l = 0; l < layers_.size(); ++l) {
        auto& [weights, bias] = network_.layers[l];
        copyRows(layers_[l].weights, layers_[l].outputWidth, weights.data(), weights.cols(),
                 weights.rows());
        std::copy_n(layers_[l].bias, bias.size(), bias.data());
    }
    return network_;
}

} // namespace oscilab::mlp
