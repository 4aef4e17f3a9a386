#include "core/onn/perceptron_rule.h"

#include "core/base/numbers.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <cmath>

namespace oscilab::onn {
namespace {

constexpr Index patternsPerBlock = 64;
constexpr int maxSweepCount = 500;
constexpr Index largeSweepCost = Index{1} << 29; // patterns^2 * neurons

/// Returns an odd multiple of 16: rows that are a power of two apart share cache sets.
Index computePaddedSize(Index size)
{
    return (computeCeilDiv<Index>(size, 16) | 1) * 16;
}

/// Adds `left` * `right` to `result`, in parallel over bands of columns.
void addProductInParallel(const Matrix& left, const Matrix& right, Matrix& result)
{
    constexpr Index bandWidth = 128;
    parallelFor(computeCeilDiv(right.cols(), bandWidth), [&](Index band) {
        const Index first = band * bandWidth;
        multiplyMatrices(
            asMatrixView(left),
            asMatrixView(right.middleCols(first, std::min(bandWidth, right.cols() - first))),
            &result(0, first), result.cols(), AccumulateMode::Add);
    });
}

/// The field of pattern k is the sum over m of (s[m].s[k]) a[m] + (a[m].s[k]) s[m], minus the
/// diagonal's term. Patterns update in order; while a block of them does, the terms of the other
/// blocks are constant, and take two matrix products. Every value is an integer, which single
/// precision holds exactly below 2^24.
class PerceptronLearner {
public:
    PerceptronLearner(std::span<const Pattern> patterns, float maxStep)
        : patternCount_(std::ssize(patterns)),
          maxStep_(maxStep),
          margin_(10.0F * static_cast<float>(patterns[0].size())),
          s_(Matrix::Zero(computePaddedSize(patternCount_),
                          computePaddedSize(std::ssize(patterns[0])))),
          a_(s_),
          gram_(Matrix::Zero(s_.rows(), s_.rows())),
          cross_(gram_),
          diagonal_(RowVector::Zero(s_.cols()))
    {
        for (Index k = 0; k < patternCount_; ++k)
            std::ranges::copy(patterns[k], &s_(k, 0));
        transposedPatterns_ = s_.transpose();
        addProductInParallel(s_, transposedPatterns_, gram_);
    }

    /// Returns the smallest margin that the sweep met, as a fraction of the required one.
    float runSweep(const Job& job)
    {
        minStability_ = margin_;
        for (Index first = 0; first < s_.rows(); first += patternsPerBlock) {
            job.throwIfCancelled();
            updateBlock(first, std::min(patternsPerBlock, s_.rows() - first));
        }
        return minStability_ / margin_;
    }

    const Matrix& getFactors() const { return a_; }

private:
    void updateBlock(Index first, Index count)
    {
        const bool hasOtherBlocks = count < s_.rows();
        Matrix fields = Matrix::Zero(count, s_.cols());
        if (hasOtherBlocks) {
            const auto addOtherBlocks = [&](Matrix coefficients, const Matrix& vectors) {
                coefficients.middleCols(first, count).setZero();
                addProductInParallel(coefficients, vectors, fields);
            };
            addOtherBlocks(gram_.middleRows(first, count), a_);
            addOtherBlocks(cross_.middleCols(first, count).transpose(), s_);
        }
        for (Index k = first; k < std::min(first + count, patternCount_); ++k) {
            float* field = &fields(k - first, 0);
            multiplyMatrices({&gram_(k, first), 1, count, 0},
                             asMatrixView(a_.middleRows(first, count)), field, 0,
                             AccumulateMode::Add);
            multiplyMatrices({&cross_(first, k), 1, count, 0, cross_.cols()},
                             asMatrixView(s_.middleRows(first, count)), field, 0,
                             AccumulateMode::Add);
            if (updatePattern(k, field))
                multiplyMatrices({&a_(k, 0), 1, a_.cols(), 0},
                                 asMatrixView(transposedPatterns_.middleCols(first, count)),
                                 &cross_(k, first), 0);
        }
        if (hasOtherBlocks) {
            Matrix products = Matrix::Zero(count, s_.rows());
            addProductInParallel(a_.middleRows(first, count), transposedPatterns_, products);
            cross_.middleRows(first, count) = products;
        }
    }

    /// Returns whether a pixel was below the margin.
    bool updatePattern(Index k, float* field)
    {
        const auto s = s_.row(k).array();
        Eigen::Map<Eigen::Array<float, 1, Eigen::Dynamic>> stabilities(field, s.size());
        // The last term excludes the padding.
        stabilities = s * stabilities - diagonal_.array() + margin_ * (1 - s.square());
        const float minStability = stabilities.minCoeff();
        minStability_ = std::min(minStability_, minStability);
        if (minStability >= margin_)
            return false;
        // A unit step raises the stability by between N and 2 N, and the margin is 10 N.
        if (maxStep_ > 1)
            stabilities = ((margin_ - stabilities) / (0.15F * margin_)).ceil().max(0).min(maxStep_);
        else
            stabilities = (margin_ - stabilities).max(0).min(1);
        const auto& steps = stabilities;
        a_.row(k).array() += steps * s;
        diagonal_.array() += 2 * steps;
        return true;
    }

    Index patternCount_;
    float maxStep_;
    float margin_;
    Matrix s_; ///< zero-padded, as are the others
    Matrix a_;
    Matrix gram_;  ///< s[m].s[k]
    Matrix cross_; ///< a[m].s[k]
    RowVector diagonal_;
    Matrix transposedPatterns_;
    float minStability_ = 0;
};

} // namespace

Matrix learnPerceptronFactors(std::span<const Pattern> patterns, bool mayApproximate,
                              const Job& job)
{
    if (patterns.empty())
        return {};
    const bool isLarge =
        std::ssize(patterns) * std::ssize(patterns) * std::ssize(patterns[0]) > largeSweepCost;
    const bool isApproximate = mayApproximate && isLarge;
    PerceptronLearner learner(patterns, isApproximate ? 16 : 1);
    for (int sweep = 0; sweep < maxSweepCount; ++sweep) {
        // Progress is logarithmic, because most pattern sets converge in a few sweeps.
        job.reportProgress("Learning", std::log1p(sweep) / std::log1p(maxSweepCount));
        if (learner.runSweep(job) >= (isApproximate ? 0.9F : 1))
            break;
    }
    return learner.getFactors();
}

} // namespace oscilab::onn
