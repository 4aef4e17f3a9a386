#include "core/mlp/learner.h"

#include "core/base/error.h"
#include "core/mlp/fixed_point.h"
#include "core/mlp/float_learner.h"

#include <format>

namespace oscilab::mlp {

std::unique_ptr<Learner> makeSoftwareLearner(const Perceptron& initialNetwork,
                                             const LearningRule& rule)
{
    if (rule.preset == Preset::Board)
        return std::make_unique<FixedPointLearner>(initialNetwork, rule);
    return std::make_unique<FloatLearner>(initialNetwork, rule);
}

Matrix runInference(const Perceptron& network, const Matrix& inputs,
                    const LearnerFactory& makeLearner)
{
    if (inputs.cols() != network.getShape().front())
        throw Error(
            std::format("The input table has {} columns, but the network expects {} inputs.",
                        inputs.cols(), network.getShape().front()),
            "Provide only the input columns, with one example per row.");
    const LearningRule rule{network.fixedPoint ? Preset::Board : Preset::General,
                            UpdateSchedule::Delayed, 0};
    return network.targetScaling.toRaw(
        makeLearner(network, rule)->infer(network.inputScaling.toScaled(inputs)));
}

} // namespace oscilab::mlp
