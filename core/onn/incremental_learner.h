#pragma once

#include "core/onn/weights.h"

namespace oscilab::onn {

enum class Rule { Hebbian, Storkey, PseudoInverse, Perceptron };

/// Whether `rule` can add a pattern without access to the previous patterns.
constexpr bool isIncremental(Rule rule)
{
    return rule == Rule::Hebbian || rule == Rule::Storkey;
}

/// Learns one pattern at a time, as a board's processor does, and retains the full-precision matrix
/// between patterns. Depends only on the standard library and fmt.
class IncrementalLearner {
public:
    /// Throws an Error unless `rule` is incremental.
    IncrementalLearner(int neuronCount, Rule rule);

    /// Hebbian: w += s s'. Storkey: f = w s, then w += (s s' - s f' - f s' + 2 w) / N.
    /// The diagonal stays zero.
    void learnPattern(const Pattern& pattern);

    int getNeuronCount() const { return neuronCount_; }
    int getPatternCount() const { return patternCount_; }
    Weights getWeights(int bits = maximumWeightBits) const;
    std::span<const double> getExactWeights() const { return exactWeights_; }

private:
    int neuronCount_;
    Rule rule_;
    int patternCount_ = 0;
    std::vector<double> exactWeights_;
};

/// Throws an Error unless `pattern` has `neuronCount` elements, each +1 or -1.
void checkPattern(const Pattern& pattern, int neuronCount);

} // namespace oscilab::onn
