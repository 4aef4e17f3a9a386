#pragma once

#include "core/mlp/kernels.h"
#include "core/mlp/learner.h"

namespace oscilab::mlp {

/// Implements the presets Paper, General and Linear in float32.
class FloatLearner final : public Learner {
public:
    FloatLearner(const Perceptron& initialNetwork, const LearningRule& rule);

    std::string name() const override { return "Software"; }
    void learn(std::span<const float> inputs, std::span<const float> targets,
               std::span<float> outputs) override;
    Matrix infer(const Matrix& inputs) override { return weights().predictOutputs(inputs); }
    Perceptron weights() override;

private:
    struct alignas(rowPadding * sizeof(float)) AlignedChunk {
        float values[rowPadding];
    };

    /// Running means over a layer's input vectors a, whose covariance is C.
    struct InputMoments {
        double power = 0;         ///< |a|^2, the trace of C
        double concentration = 0; ///< (a[n] . a[n+1])^2 / power^2 = 1 / effective rank of C
    };

    float* allocateBuffer(Index size);
    /// The delay-line row of `exampleIndex`, which may be negative.
    Index getDelayLineRow(std::int64_t exampleIndex) const
    {
        return (exampleIndex + delayLineRowCount_) % delayLineRowCount_;
    }
    Index getMaxBlockSize() const;
    void runPass(PassKind pass, Index count, Index updateRow, const float* targets);
    void applySummedUpdates();
    void updateMoments(Index exampleCount);
    void normaliseLearningRates();

    Perceptron network_;
    NetworkShape shape_;
    LearningRule rule_;
    double learningRate_;
    Index delayLineRowCount_;
    std::vector<std::vector<AlignedChunk>> storage_;
    std::vector<LayerView> layers_;
    std::vector<InputMoments> moments_;
    float* targets_;
    float* outputs_;
    std::int64_t processedCount_ = 0;
};

} // namespace oscilab::mlp
