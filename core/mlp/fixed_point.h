#pragma once

#include "core/mlp/learner.h"

// The arithmetic of fpga/mlp. Signals are 16-bit; weights are 24-bit, and their top 16 bits are
// used in products. Sums are exact, then rounded half up once and saturated.
namespace oscilab::mlp {

/// Fraction bits of an input.
constexpr int inputFractionBits = 12;
constexpr int outputFractionBits = 10; ///< also used for targets and errors

/// Rounds `value` to the nearest 16-bit fixed-point signal.
std::int32_t toSignal(float value, int fractionBits);
float fromFixed(std::int32_t value, int fractionBits);

struct FixedPointLayer {
    int inputCount = 0;
    int outputCount = 0;
    std::vector<std::int32_t> weights; ///< one row per input
    std::vector<std::int32_t> bias;
    int weightShift = 1; ///< weight += input * delta / 2^weightShift
    int biasShift = 1;   ///< bias += 4096 * delta / 2^biasShift
};

/// Converts the weights of `network` and the learning rates of `rule` to the core's format. Throws
/// an Error if the core's arithmetic does not support them.
std::vector<FixedPointLayer> toFixed(const Perceptron& network, const LearningRule& rule);

/// Copies the weights of `layers` into `network` without loss.
void assignFromFixed(Perceptron& network, std::span<const FixedPointLayer> layers);

/// Software implementation of Preset::Board; bit-exact with the core for any fold factor.
class FixedPointLearner final : public Learner {
public:
    FixedPointLearner(const Perceptron& initialNetwork, const LearningRule& rule);

    std::string name() const override { return "Software"; }
    void learn(std::span<const float> inputs, std::span<const float> targets,
               std::span<float> outputs) override;
    Matrix infer(const Matrix& inputs) override;
    Perceptron weights() override;

private:
    /// Values that one layer stores for one example.
    struct LayerTrace {
        std::vector<std::int32_t> inputs;
        std::vector<std::int32_t> slopes; ///< derivatives of the previous layer's sigmoids
        std::vector<std::int32_t> deltas;
    };
    using ExampleTrace = std::vector<LayerTrace>;

    /// Also stores the outputs in the last layer's `deltas`.
    void runForward(const float* inputs, ExampleTrace& example, float* outputs);
    void runBackward(const float* targets, ExampleTrace& example);
    void updateWeights(const ExampleTrace& example);

    Perceptron network_;
    std::vector<FixedPointLayer> layers_;
    std::vector<ExampleTrace> delayLine_;
    std::size_t oldestIndex_ = 0;
    std::vector<std::int64_t> sums_;
};

} // namespace oscilab::mlp
