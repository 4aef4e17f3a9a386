#include "core/onn/learning.h"

#include "core/base/error.h"
#include "core/onn/dense_kernels.h"
#include "core/onn/perceptron_rule.h"

#include <cmath>
#include <format>
#include <numeric>

namespace oscilab::onn {
namespace {

constexpr std::array ruleNames{"hebbian", "storkey", "pseudo-inverse", "perceptron"};
constexpr std::string_view learningStage = "Learning";

/// For every rule, the weight matrix is the sum over patterns k of a[k] s[k]' + s[k] a[k]', minus
/// its diagonal. Updating the vectors a[k] costs O(P N) per step; updating the matrix would cost
/// O(N^2).
class FactoredWeights {
public:
    FactoredWeights(int neuronCount, std::span<const Pattern> patterns)
        : neuronCount_(neuronCount),
          patternCount_(static_cast<int>(patterns.size())),
          a_(patternCount_, neuronCount),
          s_(patternCount_, neuronCount),
          field_(1, neuronCount),
          diagonal_(neuronCount)
    {
        for (int k = 0; k < patternCount_; ++k)
            std::ranges::copy(patterns[k], s_[k]);
    }

    void learnHebbian()
    {
        for (int k = 0; k < patternCount_; ++k)
            std::transform(s_[k], s_[k] + neuronCount_, a_[k], [](double s) { return s / 2; });
    }

    /// The rule multiplies the previous matrix by 1 + 2 / N at each step. Dividing the new terms
    /// instead changes only the scale, which quantisation removes.
    void learnStorkey(const Job& job)
    {
        double scale = 1;
        for (int k = 0; k < patternCount_; ++k) {
            job.reportProgress(learningStage, static_cast<double>(k) / patternCount_);
            const double* field = computeLocalField(k);
            const double nextScale = scale * (1 + 2.0 / neuronCount_);
            for (int i = 0; i < neuronCount_; ++i)
                addToFactor(k, i, (s_[k][i] / 2 - scale * field[i]) / (neuronCount_ * nextScale));
            scale = nextScale;
        }
    }

    /// pinv(S) S projects onto the span of the patterns, so it is the Hebbian matrix of an
    /// orthonormal basis, computed by Gram-Schmidt. If most of a pattern cancels, a second pass
    /// removes the rounding error of the first.
    void learnPseudoInverse(const Job& job)
    {
        for (int k = 0; k < patternCount_; ++k) {
            job.reportProgress(learningStage, static_cast<double>(k) / patternCount_);
            double* residual = s_[k];
            double squaredNorm = neuronCount_;
            for (int pass = 0; pass < 2; ++pass) {
                std::fill_n(field_[0], neuronCount_, 0.0);
                addProjection(a_, s_, k, residual, field_[0]);
                std::transform(residual, residual + neuronCount_, field_[0], residual,
                               std::minus());
                squaredNorm =
                    std::transform_reduce(residual, residual + neuronCount_, residual, 0.0);
                if (2 * squaredNorm > neuronCount_)
                    break;
            }
            const bool isIndependent = squaredNorm > 1e-16 * neuronCount_;
            for (int i = 0; i < neuronCount_; ++i)
                a_[k][i] = isIndependent ? residual[i] / squaredNorm : 0;
        }
    }

    void learnPerceptron(std::span<const Pattern> patterns, bool mayApproximate, const Job& job)
    {
        const Matrix factors = learnPerceptronFactors(patterns, mayApproximate, job);
        for (int k = 0; k < patternCount_; ++k)
            std::copy_n(&factors(k, 0), neuronCount_, a_[k]);
    }

    Weights toWeights(const LearningSettings& settings) const
    {
        if (!settings.isFullPrecision &&
            (isIncremental(settings.rule) || settings.scaling == WeightScaling::Global))
            return computeSymmetricProduct(a_, s_, neuronCount_, settings.weightBits);
        const std::vector<double> exact = computeExactSymmetricProduct(a_, s_, neuronCount_);
        return settings.isFullPrecision ? Weights::fromFullPrecision(neuronCount_, exact)
                                        : quantiseRows(neuronCount_, exact, settings.weightBits);
    }

private:
    void addToFactor(int k, int i, double increment)
    {
        a_[k][i] += increment;
        diagonal_[i] += 2 * increment * s_[k][i];
    }

    /// Returns w s[k], where w includes only the patterns before k.
    const double* computeLocalField(int k)
    {
        for (int i = 0; i < neuronCount_; ++i)
            field_[0][i] = -diagonal_[i] * s_[k][i];
        addProjection(a_, s_, k, s_[k], field_[0]);
        addProjection(s_, a_, k, s_[k], field_[0]);
        return field_[0];
    }

    int neuronCount_;
    int patternCount_;
    VectorStack a_;
    VectorStack s_;
    VectorStack field_;
    std::vector<double> diagonal_;
};

} // namespace

std::string_view toString(Rule rule)
{
    return ruleNames[static_cast<std::size_t>(rule)];
}

Settings describeSettings(LearningSettings& settings)
{
    Settings all{
        {{"rule", "Rule", "",
          "The learning rule. Hebbian and Storkey are incremental; the other two have a higher "
          "capacity and separate correlated patterns."},
         settings.rule,
         {ruleNames.begin(), ruleNames.end()}},
        {{"weight-bits", "Precision", "bits", "The bit width of a weight, including the sign bit."},
         settings.weightBits,
         2,
         maximumWeightBits},
        {{"scaling", "Scaling", "",
          "Scale each neuron's weights to the full range (row), or the whole matrix at once "
          "(global), which rounds the weights of a shared background to zero.",
          true},
         settings.scaling,
         {"row", "global"}},
        {{"full-precision", "Full precision", "",
          "Do not quantise the weights: a reference, in software only.", true},
         settings.isFullPrecision},
    };
    addCondition(all, {"weight-bits", "scaling"}, "without full precision",
                 [&settings] { return !settings.isFullPrecision; });
    addCondition(all, {"scaling"}, "with the rule pseudo-inverse or perceptron",
                 [&settings] { return !isIncremental(settings.rule); });
    return all;
}

void checkPatternCount(std::size_t patternCount)
{
    if (patternCount > maximumPatterns)
        throw Error(std::format("The pattern count {} is too large.", patternCount),
                    std::format("The limit is {}.", maximumPatterns));
}

Weights learnWeights(int neuronCount, std::span<const Pattern> patterns,
                     const LearningSettings& settings, const Job& job)
{
    checkNeuronCount(neuronCount);
    checkPatternCount(patterns.size());
    for (const Pattern& pattern : patterns)
        checkPattern(pattern, neuronCount);

    // With more patterns than neurons, the Storkey factors grow until their sum loses precision
    // through cancellation.
    if (settings.rule == Rule::Storkey && std::ssize(patterns) > neuronCount) {
        IncrementalLearner learner(neuronCount, settings.rule);
        for (const Pattern& pattern : patterns) {
            job.throwIfCancelled();
            learner.learnPattern(pattern);
        }
        return settings.isFullPrecision
                   ? Weights::fromFullPrecision(neuronCount, learner.getExactWeights())
                   : learner.getWeights(settings.weightBits);
    }

    FactoredWeights factors(neuronCount, patterns);
    switch (settings.rule) {
    case Rule::Hebbian:
        factors.learnHebbian();
        break;
    case Rule::Storkey:
        factors.learnStorkey(job);
        break;
    case Rule::PseudoInverse:
        factors.learnPseudoInverse(job);
        break;
    case Rule::Perceptron:
        factors.learnPerceptron(patterns, settings.scaling == WeightScaling::Row, job);
        break;
    }
    return factors.toWeights(settings);
}

} // namespace oscilab::onn
