#pragma once

#include "core/mlp/perceptron.h"

#include <memory>

namespace oscilab::mlp {

/// Online backpropagation with delayed weight updates, in software or on a board. Results do not
/// depend on how the examples are partitioned among calls. Not thread-safe.
class Learner {
public:
    virtual ~Learner() = default;

    /// Display name, such as "Software".
    virtual std::string name() const = 0;

    /// Each span holds one row per example. `outputs` receives the network's prediction for each.
    virtual void learn(std::span<const float> inputs, std::span<const float> targets,
                       std::span<float> outputs) = 0;

    /// Inference mode: computes no update and applies no pending update.
    virtual Matrix infer(const Matrix& inputs) = 0;

    /// The current weights, excluding pending updates.
    virtual Perceptron weights() = 0;
};

/// Throws an Error if the backend cannot train `initialNetwork` with `rule`.
using LearnerFactory = std::function<std::unique_ptr<Learner>(const Perceptron& initialNetwork,
                                                              const LearningRule& rule)>;

std::unique_ptr<Learner> makeSoftwareLearner(const Perceptron& initialNetwork,
                                             const LearningRule& rule);

/// Evaluates `network` on `inputs` in inference mode. Inputs and outputs are unscaled table
/// values, encoded as in its TableSchema.
Matrix runInference(const Perceptron& network, const Matrix& inputs,
                    const LearnerFactory& makeLearner = makeSoftwareLearner);

} // namespace oscilab::mlp
