#include "core/mlp/kernels.h"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mlp/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::mlp::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::ptrdiff_t;

constexpr hn::CappedTag<float, rowPadding> tag;
constexpr ptrdiff_t laneCount = hn::MaxLanes(tag);
using FloatVector = hn::Vec<decltype(tag)>;
// Half of the registers hold weights: 16 of AVX-512's 32, or 8 of AVX2's 16.
constexpr int tileRowCount = laneCount == 8 ? 4 : 8;

/// For each example in order: weights += updateLeft' updateRight, then sums += inputs weights.
struct FusedPassOperands {
    float* weights;
    ptrdiff_t rowCount;
    ptrdiff_t columnCount;
    ptrdiff_t exampleCount;
    const float* updateLeft;
    const float* updateRight;
    const float* inputs;
    float* sums;
};

template <PassKind Kind, int Vectors>
void processTile(const FusedPassOperands& operands, ptrdiff_t row, ptrdiff_t column)
{
    const auto [weights, rowCount, columnCount, exampleCount, updateLeft, updateRight, inputs,
                sums] = operands;
    float* const tileOrigin = weights + row * columnCount + column;
    FloatVector tile[tileRowCount][Vectors];
#pragma GCC unroll 16
    for (int i = 0; i < tileRowCount * Vectors; ++i)
        tile[i / Vectors][i % Vectors] =
            hn::Load(tag, tileOrigin + i / Vectors * columnCount + i % Vectors * laneCount);

    for (ptrdiff_t n = 0, left = row, right = column; n < exampleCount;
         ++n, left += rowCount, right += columnCount) {
        if constexpr (Kind != PassKind::Evaluate) {
            FloatVector pendingDeltas[Vectors];
            for (int v = 0; v < Vectors; ++v)
                pendingDeltas[v] = hn::Load(tag, updateRight + right + v * laneCount);
            for (int r = 0; r < tileRowCount; ++r)
                for (int v = 0; v < Vectors; ++v)
                    tile[r][v] = hn::MulAdd(hn::Set(tag, updateLeft[left + r]), pendingDeltas[v],
                                            tile[r][v]);
        }
        if constexpr (Kind != PassKind::Update) {
            FloatVector sum[Vectors];
            for (int v = 0; v < Vectors; ++v)
                sum[v] = hn::Load(tag, sums + right + v * laneCount);
            for (int r = 0; r < tileRowCount; ++r)
                for (int v = 0; v < Vectors; ++v)
                    sum[v] = hn::MulAdd(hn::Set(tag, inputs[left + r]), tile[r][v], sum[v]);
            for (int v = 0; v < Vectors; ++v)
                hn::Store(sum[v], tag, sums + right + v * laneCount);
        }
    }
    if constexpr (Kind != PassKind::Evaluate) {
#pragma GCC unroll 16
        for (int i = 0; i < tileRowCount * Vectors; ++i)
            hn::Store(tile[i / Vectors][i % Vectors], tag,
                      tileOrigin + i / Vectors * columnCount + i % Vectors * laneCount);
    }
}

template <PassKind Kind>
void runFusedPass(const FusedPassOperands& operands)
{
    for (ptrdiff_t row = 0; row < operands.rowCount; row += tileRowCount) {
        ptrdiff_t column = 0;
        for (; column + 2 * laneCount <= operands.columnCount; column += 2 * laneCount)
            processTile<Kind, 2>(operands, row, column);
        if constexpr (laneCount == rowPadding)
            if (column < operands.columnCount)
                processTile<Kind, 1>(operands, row, column);
    }
}

void runFusedPass(PassKind pass, const FusedPassOperands& operands)
{
    if (pass == PassKind::UpdateAndEvaluate)
        runFusedPass<PassKind::UpdateAndEvaluate>(operands);
    else if (pass == PassKind::Update)
        runFusedPass<PassKind::Update>(operands);
    else
        runFusedPass<PassKind::Evaluate>(operands);
}

/// Coefficients are in order of descending degree.
template <class Tag>
HWY_INLINE hn::Vec<Tag> evaluatePolynomial(Tag d, hn::Vec<Tag> x, float highest, auto... lower)
{
    auto sum = hn::Set(d, highest);
    ((sum = hn::MulAdd(sum, x, hn::Set(d, lower))), ...);
    return sum;
}

/// exp(-z) = 2^integerPart * 2^f, with a Taylor series for 2^f that is accurate to 2e-7 for |f| <=
/// 1/2.
template <class Tag>
HWY_INLINE hn::Vec<Tag> computeSigmoid(Tag d, hn::Vec<Tag> z)
{
    constexpr float ln2 = std::numbers::ln2_v<float>;
    const auto power = hn::Min(hn::Max(z * hn::Set(d, -1 / ln2), hn::Set(d, -40)), hn::Set(d, 40));
    const auto integerPart = hn::NearestInt(power);
    const auto remainder = (power - hn::ConvertTo(d, integerPart)) * hn::Set(d, ln2);
    const auto series = evaluatePolynomial(d, remainder, 1.0F / 720, 1.0F / 120, 1.0F / 24,
                                           1.0F / 6, 0.5F, 1.0F, 1.0F);
    const auto exponent = integerPart + hn::Set(hn::RebindToSigned<Tag>(), 127);
    const auto one = hn::Set(d, 1);
    return one / hn::MulAdd(series, hn::BitCast(d, hn::ShiftLeft<23>(exponent)), one);
}

/// Initialises each example's sums with the bias in effect for that example, and scales the pending
/// deltas by the learning rate.
void initialiseSums(const ExampleBlock& block, const LayerView& layer, float* sums)
{
    const ptrdiff_t width = layer.outputWidth;
    const ptrdiff_t end = block.exampleCount * width;
    const PassKind pass = block.pass;
    const float* const pendingDeltas = layer.deltas + block.updateRow * width;
    float* const scaledDeltas = layer.scaledDeltas;
    const FloatVector learningRate = hn::Set(tag, layer.learningRate);
    const FloatVector biasLearningRate = hn::Set(tag, layer.biasLearningRate);
    for (ptrdiff_t column = 0; column < width; column += laneCount) {
        FloatVector bias = hn::Load(tag, layer.bias + column);
        for (ptrdiff_t i = column; i < end; i += width) {
            if (pass != PassKind::Evaluate) {
                const FloatVector delta = hn::Load(tag, pendingDeltas + i);
                bias = hn::MulAdd(biasLearningRate, delta, bias);
                hn::Store(learningRate * delta, tag, scaledDeltas + i);
            }
            if (pass != PassKind::Update)
                hn::Store(bias, tag, sums + i);
        }
        hn::Store(bias, tag, layer.bias + column);
    }
}

void applyActivation(const LayerView& layer, ptrdiff_t exampleCount, float centre, float* sums)
{
    const ptrdiff_t width = layer.outputWidth;
    for (ptrdiff_t column = 0; column < width; column += laneCount) {
        const FloatVector mask = hn::Load(tag, layer.mask + column);
        const FloatVector offset = mask * hn::Set(tag, centre);
        for (ptrdiff_t i = column; i < exampleCount * width; i += width)
            hn::Store(hn::MulSub(computeSigmoid(tag, hn::Load(tag, sums + i)), mask, offset), tag,
                      sums + i);
    }
}

/// deltas *= h (1 - h), where h = activation + centre.
void applySigmoidDerivative(const float* activations, float centre, ptrdiff_t size, float* deltas)
{
    for (ptrdiff_t i = 0; i < size; i += laneCount) {
        const FloatVector h = hn::Load(tag, activations + i) + hn::Set(tag, centre);
        hn::Store(hn::Load(tag, deltas + i) * hn::NegMulAdd(h, h, h), tag, deltas + i);
    }
}

void propagateForward(const ExampleBlock& block)
{
    for (const LayerView& layer : block.layers) {
        const bool isLastLayer = &layer == &block.layers.back();
        float* const sums = isLastLayer
                                ? block.outputs
                                : (&layer + 1)->activations + block.firstRow * layer.outputWidth;
        initialiseSums(block, layer, sums);
        runFusedPass(block.pass,
                     {layer.weights, layer.inputWidth, layer.outputWidth, block.exampleCount,
                      layer.activations + block.updateRow * layer.inputWidth, layer.scaledDeltas,
                      layer.activations + block.firstRow * layer.inputWidth, sums});
        if (block.pass != PassKind::Update && (!isLastLayer || block.sigmoidOutput))
            applyActivation(layer, block.exampleCount, isLastLayer ? 0 : block.centre, sums);
    }
}

void computeOutputErrors(const ExampleBlock& block)
{
    const LayerView& lastLayer = block.layers.back();
    float* const errors = lastLayer.deltas + block.firstRow * lastLayer.outputWidth;
    const ptrdiff_t size = block.exampleCount * lastLayer.outputWidth;
    const float* const targets = block.targets;
    const float* const outputs = block.outputs;
    for (ptrdiff_t i = 0; i < size; i += laneCount)
        hn::Store(hn::LoadU(tag, targets + i) - hn::Load(tag, outputs + i), tag, errors + i);
    if (block.sigmoidOutput)
        applySigmoidDerivative(outputs, 0, size, errors);
}

void propagateBackward(const ExampleBlock& block)
{
    for (std::size_t l = block.layers.size() - 1; l > 0; --l) {
        const LayerView& layer = block.layers[l];
        float* const sums = block.layers[l - 1].deltas + block.firstRow * layer.inputWidth;
        const ptrdiff_t size =
            block.pass == PassKind::Update ? 0 : block.exampleCount * layer.inputWidth;
        std::fill_n(sums, size, 0.0F);
        runFusedPass(block.pass,
                     {layer.transposed, layer.outputWidth, layer.inputWidth, block.exampleCount,
                      layer.scaledDeltas, layer.activations + block.updateRow * layer.inputWidth,
                      layer.deltas + block.firstRow * layer.outputWidth, sums});
        applySigmoidDerivative(layer.activations + block.firstRow * layer.inputWidth, block.centre,
                               size, sums);
    }
}

HWY_INLINE float sumLanes(FloatVector values)
{
    return hn::GetLane(hn::SumOfLanes(tag, values));
}

constexpr hn::RebindToUnsigned<decltype(tag)> bitsTag;
using Uint32Vector = hn::Vec<decltype(bitsTag)>;

/// Returns the next xoshiro128++ output as a float in (0, 1].
HWY_INLINE FloatVector generateUniform(Uint32Vector (&state)[4])
{
    const Uint32Vector bits = hn::RotateRight<25>(state[0] + state[3]) + state[0];
    const Uint32Vector shifted = hn::ShiftLeft<9>(state[1]);
    state[2] = hn::Xor(state[2], state[0]);
    state[3] = hn::Xor(state[3], state[1]);
    state[1] = hn::Xor(state[1], state[2]);
    state[0] = hn::Xor(state[0], state[3]);
    state[2] = hn::Xor(state[2], shifted);
    state[3] = hn::RotateRight<21>(state[3]);
    const auto top = hn::BitCast(hn::RebindToSigned<decltype(tag)>(), hn::ShiftRight<8>(bits));
    const FloatVector unit = hn::Set(tag, 0x1p-24F);
    return hn::MulAdd(hn::ConvertTo(tag, top), unit, unit);
}

// Box-Muller transform. Highway's logarithm, sine and cosine support the full argument range, which
// makes them twice as slow.

/// sqrt(-2 ln u), for u = 2^exponent * m with m near 1, where ln m = 2 atanh((m - 1) / (m + 1)).
HWY_INLINE FloatVector computeRadius(FloatVector uniform)
{
    const hn::RebindToSigned<decltype(tag)> integerTag;
    constexpr std::int32_t rootOfHalf = 0x3F3504F3;
    const auto bits = hn::BitCast(integerTag, uniform);
    const auto exponent = hn::ShiftRight<23>(bits - hn::Set(integerTag, rootOfHalf));
    const FloatVector m = hn::BitCast(tag, bits - hn::ShiftLeft<23>(exponent));
    const FloatVector s = (m - hn::Set(tag, 1)) / (m + hn::Set(tag, 1));
    return hn::Sqrt(
        hn::MulAdd(hn::ConvertTo(tag, exponent), hn::Set(tag, -2 * std::numbers::ln2_v<float>),
                   s * evaluatePolynomial(tag, s * s, -4.0F / 7, -4.0F / 5, -4.0F / 3, -4.0F)));
}

/// Stores in `x` and `y` the point at `radius` and at `angleFraction` of a full revolution, using
/// Taylor series of the half angle.
HWY_INLINE void storePoint(FloatVector radius, FloatVector angleFraction, float* x, float* y)
{
    constexpr float pi = std::numbers::pi_v<float>;
    const FloatVector half = hn::MulSub(angleFraction, hn::Set(tag, pi), hn::Set(tag, pi / 2));
    const FloatVector square = half * half;
    const FloatVector sine = half * evaluatePolynomial(tag, square, -1.0F / 39916800, 1.0F / 362880,
                                                       -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1.0F);
    const FloatVector cosine = evaluatePolynomial(tag, square, -1.0F / 3628800, 1.0F / 40320,
                                                  -1.0F / 720, 1.0F / 24, -0.5F, 1.0F);
    const FloatVector chord = (radius + radius) * sine;
    hn::StoreU(hn::NegMulAdd(chord, sine, radius), tag, x);
    hn::StoreU(chord * cosine, tag, y);
}

} // namespace

void runBlockKernel(const ExampleBlock& block)
{
    propagateForward(block);
    if (block.pass != PassKind::Update)
        computeOutputErrors(block);
    propagateBackward(block);
}

void applySigmoidKernel(std::span<float> values, float centre)
{
    ptrdiff_t i = 0;
    const auto processVectors = [&](auto d) HWY_ATTR {
        for (const ptrdiff_t stride = hn::Lanes(d); i + stride <= std::ssize(values); i += stride)
            hn::StoreU(computeSigmoid(d, hn::LoadU(d, &values[i])) - hn::Set(d, centre), d,
                       &values[i]);
    };
    processVectors(tag);
    processVectors(hn::CappedTag<float, 1>());
}

float computeSumOfSquaresKernel(std::span<const float> values)
{
    FloatVector sums[4] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    for (ptrdiff_t i = 0; i < std::ssize(values); i += 4 * laneCount)
        for (int v = 0; v < 4 && i + v * laneCount < std::ssize(values); ++v) {
            const FloatVector value = hn::Load(tag, &values[i + v * laneCount]);
            sums[v] = hn::MulAdd(value, value, sums[v]);
        }
    return sumLanes(sums[0] + sums[1] + sums[2] + sums[3]);
}

float sumSquaredDotProductsKernel(std::span<const float> rows, ptrdiff_t width)
{
    float sum = 0;
    for (ptrdiff_t row = width; row < std::ssize(rows); row += width) {
        FloatVector products = hn::Zero(tag);
        for (ptrdiff_t i = row; i < row + width; i += laneCount)
            products =
                hn::MulAdd(hn::Load(tag, &rows[i]), hn::Load(tag, &rows[i - width]), products);
        const float dotProduct = sumLanes(products);
        sum += dotProduct * dotProduct;
    }
    return sum;
}

void computeSquaredErrorsKernel(std::span<const float> outputs, const float* targets,
                                std::span<float> errors)
{
    const ptrdiff_t width = std::ssize(outputs) / std::ssize(errors);
    ptrdiff_t i = 0;
    for (float& error : errors) {
        const ptrdiff_t end = i + width;
        FloatVector squares = hn::Zero(tag);
        for (; i + laneCount <= end; i += laneCount) {
            const FloatVector difference =
                hn::LoadU(tag, targets + i) - hn::LoadU(tag, &outputs[i]);
            squares = hn::MulAdd(difference, difference, squares);
        }
        error = sumLanes(squares);
        for (; i < end; ++i)
            error += (targets[i] - outputs[i]) * (targets[i] - outputs[i]);
    }
}

void fillNormalKernel(NormalGeneratorState& state, std::span<float> values)
{
    constexpr ptrdiff_t generatorCount = 16;
    for (ptrdiff_t first = 0; first < generatorCount; first += laneCount) {
        Uint32Vector words[4];
        for (int w = 0; w < 4; ++w)
            words[w] = hn::LoadU(bitsTag, &state[w * generatorCount + first]);
        for (ptrdiff_t i = first; i < std::ssize(values); i += 2 * generatorCount) {
            const FloatVector radius = computeRadius(generateUniform(words));
            storePoint(radius, generateUniform(words), &values[i], &values[i + generatorCount]);
        }
        for (int w = 0; w < 4; ++w)
            hn::StoreU(words[w], bitsTag, &state[w * generatorCount + first]);
    }
}

// These scalar loops are auto-vectorised, once for each instruction set.

void runFixedForwardKernel(const std::int32_t* weights, Int32Span inputs,
                           std::span<std::int64_t> sums)
{
    for (const std::int32_t input : inputs)
        for (std::int64_t& sum : sums)
            sum += (*weights++ >> 8) * input;
}

void runFixedBackwardKernel(const std::int32_t* weights, Int32Span deltas,
                            std::span<std::int64_t> sums)
{
    for (std::int64_t& sum : sums) {
        sum = 0;
        for (const std::int32_t delta : deltas)
            sum += (*weights++ >> 8) * delta;
    }
}

void applyFixedUpdateKernel(std::int32_t* HWY_RESTRICT weights, Int32Span inputs, Int32Span deltas,
                            int shift)
{
    for (const std::int32_t input : inputs) {
        for (const std::int32_t delta : deltas) {
            const std::int32_t sum = *weights + (((input * delta >> (shift - 1)) + 1) >> 1);
            *weights++ = std::min(std::max(sum, -0x800000), 0x7FFFFF);
        }
    }
}

} // namespace oscilab::mlp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab::mlp {

HWY_EXPORT(runBlockKernel);
HWY_EXPORT(applySigmoidKernel);
HWY_EXPORT(computeSumOfSquaresKernel);
HWY_EXPORT(sumSquaredDotProductsKernel);
HWY_EXPORT(computeSquaredErrorsKernel);
HWY_EXPORT(fillNormalKernel);
HWY_EXPORT(runFixedForwardKernel);
HWY_EXPORT(runFixedBackwardKernel);
HWY_EXPORT(applyFixedUpdateKernel);

void runBlock(const ExampleBlock& block)
{
    HWY_DYNAMIC_DISPATCH(runBlockKernel)(block);
}

void applySigmoid(std::span<float> values, float centre)
{
    HWY_DYNAMIC_DISPATCH(applySigmoidKernel)(values, centre);
}

float computeSumOfSquares(std::span<const float> values)
{
    return HWY_DYNAMIC_DISPATCH(computeSumOfSquaresKernel)(values);
}

float sumSquaredDotProducts(std::span<const float> rows, std::ptrdiff_t width)
{
    return HWY_DYNAMIC_DISPATCH(sumSquaredDotProductsKernel)(rows, width);
}

void computeSquaredErrors(std::span<const float> outputs, const float* targets,
                          std::span<float> errors)
{
    HWY_DYNAMIC_DISPATCH(computeSquaredErrorsKernel)(outputs, targets, errors);
}

void fillNormal(NormalGeneratorState& state, std::span<float> values)
{
    HWY_DYNAMIC_DISPATCH(fillNormalKernel)(state, values);
}

void runFixedForward(const std::int32_t* weights, Int32Span inputs, std::span<std::int64_t> sums)
{
    HWY_DYNAMIC_DISPATCH(runFixedForwardKernel)(weights, inputs, sums);
}

void runFixedBackward(const std::int32_t* weights, Int32Span deltas, std::span<std::int64_t> sums)
{
    HWY_DYNAMIC_DISPATCH(runFixedBackwardKernel)(weights, deltas, sums);
}

void applyFixedUpdate(std::int32_t* weights, Int32Span inputs, Int32Span deltas, int shift)
{
    HWY_DYNAMIC_DISPATCH(applyFixedUpdateKernel)(weights, inputs, deltas, shift);
}

} // namespace oscilab::mlp
#endif
