#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// SIMD kernels for the perceptron.
namespace oscilab::mlp {

/// Layer rows are zero-padded to a multiple of this many floats, and have the same alignment.
constexpr std::ptrdiff_t rowPadding = 16;
constexpr std::ptrdiff_t maxBlockSize = 32;

struct LayerView {
    std::ptrdiff_t inputWidth; ///< padded, like every row below
    std::ptrdiff_t outputWidth;
    float* weights;    ///< inputWidth x outputWidth
    float* transposed; ///< `weights` transposed, for the backward pass; null in the first layer
    float* bias;
    float* mask;         ///< 1 for each output, 0 for padding
    float* activations;  ///< delay line of inputs, one row per example
    float* deltas;       ///< delay line of negative loss gradients at the sums
    float* scaledDeltas; ///< buffer for one block of deltas * learningRate
    float learningRate = 0;
    float biasLearningRate = 0;
};

enum class PassKind { UpdateAndEvaluate, Update, Evaluate };

/// Consecutive examples whose pending updates are all known before the first is evaluated. A tile
/// of weights can therefore stay in registers while updates and evaluations alternate.
struct ExampleBlock {
    std::span<const LayerView> layers;
    PassKind pass;
    std::ptrdiff_t exampleCount;
    std::ptrdiff_t firstRow;  ///< delay-line row of the first example
    std::ptrdiff_t updateRow; ///< row of the update applied just before that example
    float centre;             ///< subtracted from each hidden sigmoid
    bool sigmoidOutput;
    const float* targets;
    float* outputs;
};

void runBlock(const ExampleBlock& block);

/// 1 / (1 + exp(-value)) - centre
void applySigmoid(std::span<float> values, float centre);

/// `values` must consist of aligned, padded rows.
float computeSumOfSquares(std::span<const float> values);
/// The sum over aligned, padded rows of (row . next row)^2.
float sumSquaredDotProducts(std::span<const float> rows, std::ptrdiff_t width);

/// Sets each element of `errors` to |output - target|^2 of one row; the row width is outputs.size()
/// / errors.size().
void computeSquaredErrors(std::span<const float> outputs, const float* targets,
                          std::span<float> errors);

/// State of sixteen xoshiro128++ generators, in word-major order.
using NormalGeneratorState = std::array<std::uint32_t, 64>;
/// Fills `values`, whose size must be a multiple of 32, with standard normal samples.
void fillNormal(NormalGeneratorState& state, std::span<float> values);

// Fixed point: `weights` has one row per input, and only the top 16 of its 24 bits are used in
// products.
using Int32Span = std::span<const std::int32_t>;

/// Adds inputs * weights to `sums`.
void runFixedForward(const std::int32_t* weights, Int32Span inputs, std::span<std::int64_t> sums);
/// sums = weights * deltas
void runFixedBackward(const std::int32_t* weights, Int32Span deltas, std::span<std::int64_t> sums);
/// Adds input * delta / 2^shift, rounded half up, to each weight, with saturation.
void applyFixedUpdate(std::int32_t* weights, Int32Span inputs, Int32Span deltas, int shift);

} // namespace oscilab::mlp
