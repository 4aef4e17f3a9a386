#include "core/mlp/fixed_point.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/mlp/kernels.h"

#include <cmath>
#include <format>

namespace oscilab::mlp {
namespace {

constexpr int hiddenFractionBits = 15;
constexpr int slopeFractionBits = 16;
constexpr int tableFractionBits = 6; // sigmoid argument, in [-8, 8)
constexpr int tableBits = 10;
constexpr int backpropagatedFractionBits = 7; // error before the sigmoid derivative
constexpr int hiddenDeltaFractionBits = 9;
constexpr int unusedWeightBits = 8;
constexpr int biasInputFractionBits = 12;

struct FractionBitCounts {
    int input;
    int weight;
    int delta;
};

FractionBitCounts getFractionBits(std::size_t layerIndex, std::size_t layerCount)
{
    return {layerIndex == 0 ? inputFractionBits : hiddenFractionBits, layerIndex == 0 ? 22 : 17,
            layerIndex + 1 == layerCount ? outputFractionBits : hiddenDeltaFractionBits};
}

/// Shifts `value` right by `shift` bits, rounding half up, and saturates it to `bits` bits.
std::int32_t roundAndSaturate(std::int64_t value, int shift, int bits = 16)
{
    const std::int64_t limit = std::int64_t{1} << (bits - 1);
    return static_cast<std::int32_t>(
        std::clamp(((value >> (shift - 1)) + 1) >> 1, -limit, limit - 1));
}

std::int32_t quantiseValue(float value, int fractionBits, int bits)
{
    const auto limit = static_cast<double>(1 << (bits - 1));
    const double nearest = static_cast<double>(value) * (1 << fractionBits) + 0.5;
    // Adding `limit` makes the cast round down. NaN maps to the minimum value.
    return static_cast<std::int32_t>(std::min(std::max(-limit, nearest), limit - 1) + limit) -
           (1 << (bits - 1));
}

struct SigmoidEntry {
    std::int32_t centred;
    std::int32_t slope;
};

const auto& getSigmoidTable()
{
    static const auto table = [] {
        std::array<SigmoidEntry, 1 << tableBits> entries{};
        for (int i = 0; i < std::ssize(entries); ++i) {
            const double z = std::ldexp(i - (1 << (tableBits - 1)), -tableFractionBits);
            const double h = 1 / (1 + std::exp(-z));
            entries[i] = {
                static_cast<int>(std::lround(std::ldexp(h - 0.5, hiddenFractionBits))),
                static_cast<int>(std::lround(std::ldexp(h * (1 - h), slopeFractionBits)))};
        }
        return entries;
    }();
    return table;
}

int computeUpdateShift(double learningRate, int productFractionBits, int weightFractionBits)
{
    return productFractionBits - weightFractionBits -
           static_cast<int>(std::lround(std::log2(learningRate)));
}

std::vector<std::int32_t> toWeights(const Matrix& values, int fractionBits)
{
    const float limit = std::ldexp(1.0F, 23 - fractionBits);
    if (values.cwiseAbs().maxCoeff() > limit)
        throw Error(
            std::format(
                "Weight magnitude {:.3g} exceeds the fixed-point limit of {} for the preset board.",
                values.cwiseAbs().maxCoeff(), formatNumber(limit)),
            "Continue with the preset that produced these weights, or train without initial "
            "weights.");
    std::vector<std::int32_t> weights;
    for (const float value : asSpan(values))
        weights.push_back(quantiseValue(value, fractionBits, 24));
    return weights;
}

} // namespace

std::int32_t toSignal(float value, int fractionBits)
{
    return quantiseValue(value, fractionBits, 16);
}

float fromFixed(std::int32_t value, int fractionBits)
{
    return static_cast<float>(value) / static_cast<float>(1 << fractionBits);
}

std::vector<FixedPointLayer> toFixed(const Perceptron& network, const LearningRule& rule)
{
    if (network.outputActivation != OutputActivation::Linear || network.layers.size() < 2 ||
        rule.schedule != UpdateSchedule::Delayed)
        throw Error("The preset board requires at least one hidden layer, linear outputs and "
                    "delayed updates.",
                    "Set \"layers\" to at least 1, \"activation\" to linear and \"update\" to "
                    "delayed, or select another preset.");

    // Each learning rate is a constant divided by (input count + 2 D), as in the normalised rule;
    // an explicit `rule.learningRate` scales all of them.
    const NetworkShape shape = network.getShape();
    const double learningRate = resolveLearningRate(rule, shape);
    const double scale =
        learningRate / resolveLearningRate({rule.preset, rule.schedule, rule.delay}, shape);
    std::vector<FixedPointLayer> layers;
    for (const auto& [weights, bias] : network.layers) {
        const FractionBitCounts bits = getFractionBits(layers.size(), network.layers.size());
        const bool isLastLayer = layers.size() + 1 == network.layers.size();
        const double normalisedScale = scale / static_cast<double>(weights.rows() + 2 * rule.delay);
        const int weightShift =
            computeUpdateShift(isLastLayer ? learningRate : normalisedScale / 600,
                               bits.input + bits.delta, bits.weight);
        const int biasShift = computeUpdateShift(normalisedScale / (isLastLayer ? 10 : 600),
                                                 biasInputFractionBits + bits.delta, bits.weight);
        if (isLastLayer && (weightShift < 1 || weightShift > 31))
            throw Error(std::format("Invalid value {:g} for \"step\" with the preset board.",
                                    rule.learningRate),
                        "Use a power of two in [2^-23, 128].");
        layers.push_back({static_cast<int>(weights.rows()), static_cast<int>(weights.cols()),
                          toWeights(weights, bits.weight), toWeights(bias, bits.weight),
                          std::clamp(weightShift, 1, 31), std::clamp(biasShift, 1, 31)});
    }
    return layers;
}

void assignFromFixed(Perceptron& network, std::span<const FixedPointLayer> layers)
{
    for (std::size_t l = 0; l < layers.size(); ++l) {
        const auto toFloat = [fractionBits = getFractionBits(l, layers.size()).weight](
                                 std::int32_t value) { return fromFixed(value, fractionBits); };
        std::ranges::transform(layers[l].weights, network.layers[l].weights.data(), toFloat);
        std::ranges::transform(layers[l].bias, network.layers[l].bias.data(), toFloat);
    }
}

FixedPointLearner::FixedPointLearner(const Perceptron& initialNetwork, const LearningRule& rule)
    : network_(initialNetwork), layers_(toFixed(initialNetwork, rule))
{
    ExampleTrace zeroTrace;
    for (const FixedPointLayer& layer : layers_) {
        const std::vector<std::int32_t> inputs(layer.inputCount);
        zeroTrace.push_back({inputs, inputs, std::vector<std::int32_t>(layer.outputCount)});
    }
    delayLine_.assign(rule.delay + 1, zeroTrace);
}

void FixedPointLearner::runForward(const float* inputs, ExampleTrace& example, float* outputs)
{
    const auto& table = getSigmoidTable();
    for (std::int32_t& input : example.front().inputs)
        input = toSignal(*inputs++, inputFractionBits);
    for (std::size_t l = 0; l < layers_.size(); ++l) {
        const FixedPointLayer& layer = layers_[l];
        const FractionBitCounts bits = getFractionBits(l, layers_.size());
        const int sumFractionBits = bits.input + bits.weight - unusedWeightBits;
        sums_.resize(layer.outputCount);
        for (int o = 0; o < layer.outputCount; ++o)
            sums_[o] = std::int64_t{layer.bias[o] >> unusedWeightBits} << bits.input;
        runFixedForward(layer.weights.data(), example[l].inputs, sums_);

        for (int o = 0; o < layer.outputCount; ++o) {
            if (l + 1 == layers_.size()) {
                example[l].deltas[o] =
                    roundAndSaturate(sums_[o], sumFractionBits - outputFractionBits);
                outputs[o] = fromFixed(example[l].deltas[o], outputFractionBits);
            } else {
                const int z =
                    roundAndSaturate(sums_[o], sumFractionBits - tableFractionBits, tableBits);
                const SigmoidEntry entry = table[z + std::ssize(table) / 2];
                example[l + 1].inputs[o] = entry.centred;
                example[l + 1].slopes[o] = entry.slope;
            }
        }
    }
}

void FixedPointLearner::runBackward(const float* targets, ExampleTrace& example)
{
    for (std::int32_t& delta : example.back().deltas)
        delta = std::clamp(toSignal(*targets++, outputFractionBits) - delta, -0x8000, 0x7FFF);
    for (std::size_t l = layers_.size() - 1; l > 0; --l) {
        const FractionBitCounts bits = getFractionBits(l, layers_.size());
        sums_.resize(layers_[l].inputCount);
        runFixedBackward(layers_[l].weights.data(), example[l].deltas, sums_);
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            const std::int64_t backpropagatedError = roundAndSaturate(
                sums_[i], bits.delta + bits.weight - unusedWeightBits - backpropagatedFractionBits);
            example[l - 1].deltas[i] = roundAndSaturate(
                backpropagatedError * example[l].slopes[i],
                backpropagatedFractionBits + slopeFractionBits - hiddenDeltaFractionBits);
        }
    }
}

void FixedPointLearner::updateWeights(const ExampleTrace& example)
{
    constexpr std::int32_t one = 1 << biasInputFractionBits;
    for (std::size_t l = 0; l < layers_.size(); ++l) {
        FixedPointLayer& layer = layers_[l];
        applyFixedUpdate(layer.weights.data(), example[l].inputs, example[l].deltas,
                         layer.weightShift);
        applyFixedUpdate(layer.bias.data(), {&one, 1}, example[l].deltas, layer.biasShift);
    }
}

void FixedPointLearner::learn(std::span<const float> inputs, std::span<const float> targets,
                              std::span<float> outputs)
{
    const std::size_t inputWidth = layers_.front().inputCount;
    const std::size_t outputWidth = layers_.back().outputCount;
    for (std::size_t n = 0; n < inputs.size() / inputWidth; ++n) {
        ExampleTrace& example = delayLine_[oldestIndex_];
        updateWeights(example);
        runForward(&inputs[n * inputWidth], example, &outputs[n * outputWidth]);
        runBackward(&targets[n * outputWidth], example);
        oldestIndex_ = (oldestIndex_ + 1) % delayLine_.size();
    }
}

Matrix FixedPointLearner::infer(const Matrix& inputs)
{
    ExampleTrace scratch = delayLine_.front();
    Matrix outputs(inputs.rows(), layers_.back().outputCount);
    for (Index n = 0; n < inputs.rows(); ++n)
        runForward(inputs.row(n).data(), scratch, outputs.row(n).data());
    return outputs;
}

Perceptron FixedPointLearner::weights()
{
    assignFromFixed(network_, layers_);
    return network_;
}

} // namespace oscilab::mlp
