#include "hw/board/cores/mlp_selftest.h"

#include "core/base/numbers.h"
#include "hw/board/cores/board_mlp.h"

#include <format>

namespace oscilab {
namespace {

Matrix makeNormalMatrix(Index rowCount, Index columnCount, double standardDeviation,
                        RandomGenerator& random)
{
    Matrix values(rowCount, columnCount);
    for (float& value : asSpan(values))
        value = static_cast<float>(standardDeviation * random.sampleNormal());
    return values;
}

/// `rowName` labels the row index in the message, such as "learning, example".
std::string describeFirstMismatch(const Matrix& boardValues, const Matrix& softwareValues,
                                  std::string_view rowName)
{
    const auto [actual, expected] =
        std::ranges::mismatch(asSpan(boardValues), asSpan(softwareValues));
    const auto index = actual - asSpan(boardValues).begin();
    if (index == boardValues.size())
        return {};
    return std::format("{} {}, neuron {}: {} on the board, {} in software", rowName,
                       index / boardValues.cols(), index % boardValues.cols(),
                       formatNumber(*actual), formatNumber(*expected));
}

/// If `saturating`, the values are large enough to saturate every signal and weight.
std::string compareTraining(const std::shared_ptr<Board>& board, const mlp::NetworkShape& shape,
                            int delay, int exampleCount, bool saturating, RandomGenerator& random)
{
    auto initialNetwork =
        mlp::Perceptron::createInitial(shape, {}, mlp::Preset::Board, random.sampleIndex(1 << 30));
    for (nn::DenseLayer& layer : initialNetwork.layers)
        layer.bias = makeNormalMatrix(1, layer.bias.cols(), 0.2, random);
    Matrix& outputWeights = initialNetwork.layers.back().weights;
    outputWeights =
        makeNormalMatrix(outputWeights.rows(), outputWeights.cols(), saturating ? 10 : 2, random);
    const mlp::LearningRule rule{mlp::Preset::Board, mlp::UpdateSchedule::Delayed, delay,
                                 saturating ? 128.0 : 0};
    const Matrix inputs = makeNormalMatrix(exampleCount, shape.front(), saturating ? 5 : 1, random);
    const Matrix targets =
        makeNormalMatrix(exampleCount, shape.back(), saturating ? 20 : 4, random);

    BoardMlp core(board, initialNetwork, rule);
    mlp::FixedPointLearner model(initialNetwork, rule);
    const auto collectResults = [&](mlp::Learner& learner) {
        Matrix outputs(targets.rows(), targets.cols());
        learner.learn(asSpan(inputs), asSpan(targets), asSpan(outputs));
        std::vector<std::pair<std::string, Matrix>> actual{{"learning, example", outputs}};
        actual.emplace_back("inference, example",
                            learner.infer(inputs.topRows(std::min(exampleCount, 9))));
        int layer = 0;
        for (const auto& [weights, bias] : learner.weights().layers) {
            actual.emplace_back(std::format("layer {}, input", layer), weights);
            actual.emplace_back(std::format("layer {}, bias", layer++), bias);
        }
        return actual;
    };
    const auto actual = collectResults(core);
    const auto expected = collectResults(model);
    std::string difference;
    for (std::size_t i = 0; i < actual.size() && difference.empty(); ++i)
        difference = describeFirstMismatch(actual[i].second, expected[i].second, actual[i].first);
    return difference;
}

} // namespace

MlpComparison compareMlp(const std::shared_ptr<Board>& board, int exampleCount, int seed,
                         const Job& job)
{
    const MlpCoreInfo core = readMlpCoreInfo(*board).value();
    RandomGenerator random(seed);
    MlpComparison comparison;
    for (int& trainingIndex = comparison.trainingCount; comparison.exampleCount < exampleCount;
         ++trainingIndex) {
        job.reportProgress("Perceptron",
                           static_cast<double>(comparison.exampleCount) / exampleCount);
        mlp::NetworkShape shape = core.shape;
        if (trainingIndex % 3 == 2)
            for (int& width : shape)
                width = 1 + random.sampleIndex(width);
        const int maxDelay = trainingIndex % 4 == 3 ? core.maxDelay : std::min(core.maxDelay, 60);
        const int delay = trainingIndex < 4
                              ? std::min(maxDelay, std::array{41, 0, 3, maxDelay}[trainingIndex])
                              : random.sampleIndex(maxDelay + 1);
        const int length =
            std::min(exampleCount - comparison.exampleCount, delay + 150 + random.sampleIndex(100));
        const std::string difference =
            compareTraining(board, shape, delay, length, trainingIndex % 2 == 1, random);
        comparison.exampleCount += length;
        if (!difference.empty()) {
            comparison.difference = std::format("training {} ({}, delay {}), {}", trainingIndex,
                                                mlp::toString(shape), delay, difference);
            break;
        }
    }
    return comparison;
}

} // namespace oscilab
