// Peer implementations for suite_mlp.py, timed on cache-resident examples:
//   oscilab-mlp-peers fann|eigen INPUTS HIDDEN DELAY     prints the CPU seconds per example
//   oscilab-mlp-peers replay                             trains 32-32-32 on floats from standard
//   input
#include <Eigen/Core>
#include <floatfann.h>

#include <cstdio>
#include <ctime>
#include <memory>
#include <string>
#include <vector>

namespace {

constexpr float learningRate = 1e-4F;
constexpr int cachedExampleCount = 256;

/// Direct implementation of the paper's rule, with compile-time sizes.
template <int InputCount, int HiddenCount>
struct ReferenceLearner {
    using IoVector = Eigen::Matrix<float, InputCount, 1>;
    using HiddenVector = Eigen::Matrix<float, HiddenCount, 1>;
    struct PendingUpdate {
        IoVector x = IoVector::Zero(), e = IoVector::Zero();
        HiddenVector h = HiddenVector::Zero(), d = HiddenVector::Zero();
    };

    explicit ReferenceLearner(int delay) : pendingUpdates(delay + 1) {}

    void learnExample(const float* inputs, const float* targets)
    {
        auto& [x, e, h, d] = pendingUpdates[oldestIndex];
        w1.noalias() += (learningRate * d) * x.transpose();
        b1 += learningRate * d;
        w2.noalias() += (learningRate * e) * h.transpose();
        b2 += learningRate * e;

        x = IoVector::Map(inputs);
        h = (1 + (-(w1 * x + b1).array()).exp()).inverse();
        e = IoVector::Map(targets) - (w2 * h + b2);
        d = (w2.transpose() * e).array() * h.array() * (1 - h.array());
        oldestIndex = oldestIndex + 1 == pendingUpdates.size() ? 0 : oldestIndex + 1;
    }

    Eigen::Matrix<float, HiddenCount, InputCount> w1 = decltype(w1)::Random() / 10;
    Eigen::Matrix<float, InputCount, HiddenCount> w2 = decltype(w2)::Random() / 10;
    HiddenVector b1 = HiddenVector::Zero();
    IoVector b2 = IoVector::Zero();
    std::vector<PendingUpdate> pendingUpdates;
    std::size_t oldestIndex = 0;
};

double measureSecondsPerExample(int width, const auto& learnExample)
{
    Eigen::MatrixXf inputs = Eigen::MatrixXf::Random(width, cachedExampleCount);
    Eigen::MatrixXf targets = Eigen::MatrixXf::Random(width, width) * inputs;
    const std::clock_t start = std::clock();
    for (double processedCount = cachedExampleCount;; processedCount += cachedExampleCount) {
        for (int n = 0; n < cachedExampleCount; ++n)
            learnExample(&inputs(0, n), &targets(0, n));
        if (static_cast<long>(processedCount) % (16 * cachedExampleCount) != 0)
            continue;
        if (const double elapsedSeconds =
                static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            elapsedSeconds > 0.15)
            return elapsedSeconds / processedCount;
    }
}

template <int InputCount, int HiddenCount>
double timeEigen(int delay)
{
    const auto learner = std::make_unique<ReferenceLearner<InputCount, HiddenCount>>(delay);
    const double seconds = measureSecondsPerExample(
        InputCount, [&](float* x, float* t) { learner->learnExample(x, t); });
    return learner->w2.allFinite() ? seconds : 0;
}

/// FANN does not support delayed updates.
double timeFann(int inputCount, int hiddenCount)
{
    const std::unique_ptr<fann, decltype(&fann_destroy)> network(
        fann_create_standard(3, inputCount, hiddenCount, inputCount), fann_destroy);
    fann_set_training_algorithm(network.get(), FANN_TRAIN_INCREMENTAL);
    fann_set_activation_function_hidden(network.get(), FANN_SIGMOID);
    fann_set_activation_function_output(network.get(), FANN_LINEAR);
    fann_set_train_error_function(network.get(), FANN_ERRORFUNC_LINEAR);
    fann_set_learning_rate(network.get(), learningRate);
    return measureSecondsPerExample(inputCount,
                                    [&](float* x, float* t) { fann_train(network.get(), x, t); });
}

/// Reads both layers' weights and then examples from standard input, and writes the final weights
/// to standard output.
void replayTraining()
{
    ReferenceLearner<32, 32> learner(41);
    const auto readValues = [](auto& values) {
        return std::fread(values.data(), sizeof(float) * values.size(), 1, stdin) == 1;
    };
    Eigen::Matrix<float, 32, 2> example;
    if (readValues(learner.w1) && readValues(learner.w2))
        while (readValues(example))
            learner.learnExample(&example(0, 0), &example(0, 1));
    for (const auto* weights : {&learner.w1, &learner.w2})
        std::fwrite(weights->data(), sizeof(float), weights->size(), stdout);
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 5) {
        replayTraining();
        return 0;
    }
    const int inputCount = std::stoi(argv[2]);
    const int delay = std::stoi(argv[4]);
    std::printf("%g\n", std::string(argv[1]) == "fann" ? timeFann(inputCount, std::stoi(argv[3]))
                        : inputCount == 32             ? timeEigen<32, 32>(delay)
                        : inputCount == 20             ? timeEigen<20, 50>(delay)
                                                       : timeEigen<64, 128>(delay));
}
