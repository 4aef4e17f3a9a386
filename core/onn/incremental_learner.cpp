#include "core/onn/incremental_learner.h"

#include "core/base/error.h"

#include <format>
#include <numeric>

namespace oscilab::onn {

void checkPattern(const Pattern& pattern, int neuronCount)
{
    if (std::ssize(pattern) != neuronCount)
        throw Error(std::format("The pattern has {} pixels, but the network has {} neurons.",
                                pattern.size(), neuronCount),
                    "Provide one pixel for each neuron.");
    if (!std::ranges::all_of(pattern, [](int pixel) { return pixel == 1 || pixel == -1; }))
        throw Error("The pattern is not binary: a pixel is neither +1 nor -1.",
                    "Use +1 for white and -1 for black.");
}

IncrementalLearner::IncrementalLearner(int neuronCount, Rule rule)
    : neuronCount_(neuronCount), rule_(rule)
{
    checkNeuronCount(neuronCount);
    if (!isIncremental(rule))
        throw Error("The learning rule is not incremental.", "Use Hebbian or Storkey.");
    exactWeights_.resize(neuronCount * neuronCount);
}

void IncrementalLearner::learnPattern(const Pattern& pattern)
{
    checkPattern(pattern, neuronCount_);
    const int n = neuronCount_;
    const std::vector<double> s(pattern.begin(), pattern.end());

    // Both rules are w = growth w + (s u' + u s').
    const double growth = rule_ == Rule::Storkey ? 1 + 2.0 / n : 1;
    std::vector<double> u(n);
    for (int i = 0; i < n; ++i) {
        u[i] = s[i] / 2;
        if (rule_ == Rule::Storkey)
            u[i] =
                (u[i] - std::transform_reduce(s.begin(), s.end(), &exactWeights_[i * n], 0.0)) / n;
    }
    for (int i = 0; i < n; ++i) {
        double* row = &exactWeights_[i * n];
        for (int j = 0; j < n; ++j)
            row[j] = growth * row[j] + (s[i] * u[j] + u[i] * s[j]);
        row[i] = 0;
    }
    ++patternCount_;
}

Weights IncrementalLearner::getWeights(int bits) const
{
    return quantiseWeights(neuronCount_, exactWeights_, bits);
}

} // namespace oscilab::onn
