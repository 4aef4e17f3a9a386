#include "core/mlp/learner.h"
#include "core/mlp/task.h"
#include "tests/support/testing.h"

#include <complex>
#include <deque>

namespace oscilab::testing {
namespace {

/// Scalar double-precision reference for the paper's rule. Returns the prediction for each example.
Matrix trainScalarReference(const mlp::Perceptron& initialNetwork, const mlp::LearningRule& rule,
                            const Matrix& inputs, const Matrix& targets)
{
    using Vector = std::vector<double>;
    const mlp::NetworkShape shape = initialNetwork.getShape();
    const std::size_t layerCount = initialNetwork.layers.size();
    std::vector<Vector> weights; // the bias is the weight of an appended input of 1
    for (const nn::DenseLayer& layer : initialNetwork.layers) {
        weights.emplace_back(layer.weights.data(), layer.weights.data() + layer.weights.size());
        std::ranges::copy(asSpan(layer.bias), std::back_inserter(weights.back()));
    }

    std::deque<std::pair<std::vector<Vector>, std::vector<Vector>>> pendingUpdates;
    Matrix outputs(targets.rows(), targets.cols());
    for (Index n = 0; n < inputs.rows(); ++n) {
        std::vector<Vector> values{Vector(inputs.row(n).begin(), inputs.row(n).end())};
        const auto hasSigmoid = [&](std::size_t l) {
            return l + 1 < layerCount ||
                   initialNetwork.outputActivation == mlp::OutputActivation::Sigmoid;
        };
        for (std::size_t l = 0; l < layerCount; ++l) {
            values[l].push_back(1);
            Vector sums(shape[l + 1]);
            for (std::size_t k = 0; k < weights[l].size(); ++k)
                sums[k % sums.size()] += values[l][k / sums.size()] * weights[l][k];
            for (double& sum : sums)
                sum = hasSigmoid(l) ? 1 / (1 + std::exp(-sum)) : sum;
            values.push_back(sums);
        }

        std::vector<Vector> deltas(layerCount);
        Vector error;
        for (int o = 0; o < shape.back(); ++o) {
            outputs(n, o) = static_cast<float>(values.back()[o]);
            error.push_back(targets(n, o) - values.back()[o]);
        }
        for (std::size_t l = layerCount; l-- > 0;) {
            for (int o = 0; o < shape[l + 1]; ++o)
                deltas[l].push_back(
                    error[o] * (hasSigmoid(l) ? values[l + 1][o] * (1 - values[l + 1][o]) : 1));
            error.assign(shape[l] + 1, 0);
            for (std::size_t k = 0; k < weights[l].size(); ++k)
                error[k / shape[l + 1]] += weights[l][k] * deltas[l][k % shape[l + 1]];
        }

        pendingUpdates.emplace_back(values, deltas);
        if (std::ssize(pendingUpdates) <= rule.delay)
            continue;
        do {
            const auto& [a, d] = pendingUpdates.front();
            for (std::size_t l = 0; l < layerCount; ++l)
                for (std::size_t k = 0; k < weights[l].size(); ++k)
                    weights[l][k] +=
                        rule.learningRate * a[l][k / d[l].size()] * d[l][k % d[l].size()];
            pendingUpdates.pop_front();
        } while (rule.schedule == mlp::UpdateSchedule::Block && !pendingUpdates.empty());
    }
    return outputs;
}

Matrix trainInRandomChunks(mlp::Learner& learner, const Matrix& inputs, const Matrix& targets,
                           int seed)
{
    RandomGenerator random(seed);
    Matrix outputs(targets.rows(), targets.cols());
    for (Index offset = 0; offset < inputs.rows();) {
        const Index count = std::min<Index>(1 + random.sampleIndex(90), inputs.rows() - offset);
        const auto sliceRows = [&](auto& rows) {
            return asSpan(rows).subspan(offset * rows.cols(), count * rows.cols());
        };
        learner.learn(sliceRows(inputs), sliceRows(targets), sliceRows(outputs));
        offset += count;
    }
    return outputs;
}

} // namespace

class MlpLearnerTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScalarReference()
    {
        for (const mlp::NetworkShape& shape :
             {mlp::NetworkShape{32, 32, 32}, {3, 1}, {5, 47, 2}, {17, 9, 33, 16}}) {
            const Matrix inputs = makeRandomMatrix(300, shape.front(), 1);
            const Matrix targets = makeRandomMatrix(300, shape.back(), 2);
            for (const int delay : {0, 1, 7, 31, 41, 100}) {
                for (const auto schedule :
                     {mlp::UpdateSchedule::Delayed, mlp::UpdateSchedule::Block}) {
                    const mlp::LearningRule rule{mlp::Preset::Paper, schedule, delay, 0.002};
                    const auto initialNetwork = mlp::Perceptron::createInitial(
                        shape,
                        delay == 7 ? mlp::OutputActivation::Sigmoid : mlp::OutputActivation::Linear,
                        rule.preset, 3);
                    const Matrix expected =
                        trainScalarReference(initialNetwork, rule, inputs, targets);
                    forEachInstructionSet([&] {
                        const auto learner = mlp::makeSoftwareLearner(initialNetwork, rule);
                        QCOMPARE_LT(
                            computeRelativeError(trainInRandomChunks(*learner, inputs, targets, 4),
                                                 expected),
                            2e-5);
                    });
                }
            }
        }
    }

    void appliesUpdateAfterExactDelay()
    {
        for (const auto preset : {mlp::Preset::Paper, mlp::Preset::General, mlp::Preset::Board}) {
            for (const int delay : {0, 1, 41, 639}) {
                const auto initialNetwork =
                    mlp::Perceptron::createInitial({4, 6, 2}, {}, preset, 1);
                const auto learner = mlp::makeSoftwareLearner(initialNetwork, {preset, {}, delay});
                const Matrix outputs = trainInRandomChunks(*learner, Matrix::Ones(delay + 2, 4),
                                                           Matrix::Constant(delay + 2, 2, 20), 1);
                QVERIFY(outputs.row(delay) == outputs.row(0));
                QVERIFY(outputs.row(delay + 1) != outputs.row(0));
            }
        }
    }

    void isInvariantToChunkingAndInference()
    {
        const Matrix inputs = makeRandomMatrix(3000, 20, 1);
        const Matrix targets = inputs * makeRandomMatrix(20, 7, 2);
        for (const auto preset : {mlp::Preset::General, mlp::Preset::Linear, mlp::Preset::Board}) {
            const auto initialNetwork = mlp::Perceptron::createInitial({20, 24, 7}, {}, preset, 1);
            const auto firstLearner = mlp::makeSoftwareLearner(initialNetwork, {preset});
            const auto secondLearner = mlp::makeSoftwareLearner(initialNetwork, {preset});
            for (const int pass : {1, 2}) {
                QVERIFY(trainInRandomChunks(*firstLearner, inputs, targets, pass) ==
                        trainInRandomChunks(*secondLearner, inputs, targets, pass + 2));
                QCOMPARE_LT(computeRelativeError(firstLearner->infer(inputs), targets), 0.5);
            }
        }
    }

    void matchesFloatOutputsInFixedPoint()
    {
        mlp::Perceptron network =
            mlp::Perceptron::createInitial({9, 12, 5, 4}, {}, mlp::Preset::Paper, 1);
        network.layers.back().weights *= 50;
        const Matrix inputs = makeRandomMatrix(100, 9, 1);
        const Matrix expected = network.predictOutputs(inputs);
        QCOMPARE_LT(
            computeRelativeError(
                network.convertToPreset(mlp::Preset::General).predictOutputs(inputs), expected),
            1e-5);
        forEachInstructionSet([&] {
            QCOMPARE_LT(
                computeRelativeError(
                    network.convertToPreset(mlp::Preset::Board).predictOutputs(inputs), expected),
                0.02);
        });
    }

    void generatesNormalInputsWithDftTargets()
    {
        for (const auto kind : {mlp::TaskKind::Dft, mlp::TaskKind::Control}) {
            const auto task = mlp::LearningTask::fromSettings({.task = kind});
            forEachInstructionSet([&] {
                mlp::ExampleBatch examples;
                mlp::ExampleStream(*task, 1).fillBatch(examples, 16384);
                const Matrix& inputs = examples.inputs;
                QCOMPARE_LT(computeRelativeError(computeProduct(inputs.transpose(), inputs) / 16384,
                                                 Matrix::Identity(32, 32)),
                            0.04);
                QCOMPARE_LT(std::abs(inputs.mean()), 0.005);
                QCOMPARE_LT(std::abs(inputs.array().square().square().mean() - 3), 0.05);
                QCOMPARE_LT(
                    std::abs(examples.targets.squaredNorm() / 16384 / task->targetPower - 1), 0.01);

                const auto applyNonlinearity = [&](double x) {
                    return kind == mlp::TaskKind::Dft ? x : 1.6 * std::tanh(x);
                };
                for (int k = 0; k < 16; ++k) {
                    std::complex<double> sum;
                    for (int n = 0; n < 16; ++n)
                        sum += std::complex(applyNonlinearity(inputs(5, n)),
                                            applyNonlinearity(inputs(5, 16 + n))) *
                               std::polar(1.0, -2 * std::numbers::pi * k * n / 16);
                    QCOMPARE_LT(std::abs(sum - std::complex<double>(examples.targets(5, k),
                                                                    examples.targets(5, 16 + k))),
                                1e-5);
                }
            });
        }
    }
};

OSCILAB_TEST(MlpLearnerTest)

} // namespace oscilab::testing

#include "mlp_learner_test.moc"
