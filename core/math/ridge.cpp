#include "core/math/ridge.h"

#include "core/base/numbers.h"
#include "core/math/cholesky.h"
#include "core/math/gram_double.h"
#include "core/math/parallel.h"

#include <numeric>

namespace oscilab {

namespace {

/// Calls body(first, count) for each band of rows, in parallel. Even a plain copy benefits, because
/// first-touch page faults dominate its time.
void forEachBand(Index rowCount, const std::function<void(Index, Index)>& body)
{
    constexpr Index bandSize = 32;
    parallelFor(computeCeilDiv(rowCount, bandSize),
                [&](Index i) { body(i * bandSize, std::min(bandSize, rowCount - i * bandSize)); });
}

} // namespace

RidgeRegression::RidgeRegression(Index maxRowCount, Index featureCount, Index outputCount)
    : usesDualForm_(maxRowCount <= featureCount)
{
    const Index size = usesDualForm_ ? maxRowCount : featureCount + 1;
    rows_.resize(usesDualForm_ ? maxRowCount : 0, featureCount + 1);
    gram_.resize(size, size);
    forEachBand(size, [&](Index first, Index count) { gram_.middleRows(first, count).setZero(); });
    rightHandSides_.setZero(size, outputCount);
}

void RidgeRegression::addBatch(const Matrix& features, const Matrix& targets)
{
    const Index count = features.rows();
    const Index width = features.cols();
    if (count == 0)
        return;
    if (rowCount_ == 0)
        origin_ = computeProduct(RowVector::Constant(count, 1.0F / count).eval(), features);

    Matrix transposedBatch(width + 1, usesDualForm_ ? 0 : count);
    std::vector<float> squaredNorms(count);
    forEachBand(count, [&](Index first, Index bandRowCount) {
        Matrix band(usesDualForm_ ? 0 : bandRowCount, width);
        auto centred = usesDualForm_ ? rows_.block(rowCount_ + first, 0, bandRowCount, width)
                                     : band.block(0, 0, bandRowCount, width);
        for (Index r = 0; r < bandRowCount; ++r) {
            centred.row(r) = features.row(first + r) - origin_;
            squaredNorms[first + r] = centred.row(r).squaredNorm();
        }
        if (!usesDualForm_)
            transposedBatch.block(0, first, width, bandRowCount) = band.transpose();
    });
    sumOfSquares_ = std::accumulate(squaredNorms.begin(), squaredNorms.end(), sumOfSquares_);
    if (rowCount_ == 0 && sumOfSquares_ > 0)
        biasFeature_ = static_cast<float>(std::sqrt(sumOfSquares_ / count));

    if (usesDualForm_) {
        rows_.col(width).segment(rowCount_, count).setConstant(biasFeature_);
        rightHandSides_.middleRows(rowCount_, count) = targets;
        accumulateGram(rows_.topRows(rowCount_ + count), gram_, AccumulateMode::Add, rowCount_);
    } else {
        transposedBatch.row(width).setConstant(biasFeature_);
        forEachBand(width + 1, [&](Index first, Index bandRowCount) {
            rightHandSides_.middleRows(first, bandRowCount) +=
                computeProduct(transposedBatch.middleRows(first, bandRowCount), targets);
        });
        accumulateGram(transposedBatch, gram_, AccumulateMode::Add);
    }
    rowCount_ += count;
}

std::optional<LinearMap> RidgeRegression::solveWeights(double penalty) const
{
    const Index width = origin_.size();
    const Index size = usesDualForm_ ? rowCount_ : gram_.rows();
    Matrix system(size, size);
    forEachBand(size, [&](Index first, Index count) {
        system.middleRows(first, count) = gram_.block(first, 0, count, size);
    });
    system.diagonal().array() += static_cast<float>(penalty * sumOfSquares_ / width);
    auto solution = solvePositiveDefinite(std::move(system), rightHandSides_.topRows(size));
    if (!solution)
        return std::nullopt;
    if (usesDualForm_)
        solution = computeProduct(solution->transpose(), rows_.topRows(rowCount_)).transpose();

    LinearMap map{solution->topRows(width), biasFeature_ * solution->bottomRows(1)};
    map.bias -= computeProduct(origin_, map.weights);
    return map;
}

RidgeRegressionDouble::RidgeRegressionDouble(Index /*rows*/, Index featureCount, Index outputCount)
    : featureCount_(featureCount)
{
    gram_.setZero(featureCount + 1 + outputCount, featureCount + 1 + outputCount);
}

void RidgeRegressionDouble::addBatch(const Matrix& features, const Matrix& targets)
{
    constexpr Index chunkRowCount = 256;
    Matrix augmented;
    for (Index first = 0; first < features.rows(); first += chunkRowCount) {
        const Index count = std::min(chunkRowCount, features.rows() - first);
        augmented.resize(count, gram_.cols());
        augmented << features.middleRows(first, count), Matrix::Ones(count, 1),
            targets.middleRows(first, count);
        addGramDouble(augmented.data(), count, augmented.cols(), gram_.data());
    }
}

std::optional<LinearMap> RidgeRegressionDouble::solveWeights(double penalty) const
{
    const Index size = featureCount_ + 1;
    Eigen::MatrixXd system = gram_.topLeftCorner(size, size);
    auto diagonal = system.diagonal().head(featureCount_);
    diagonal.array() += penalty * std::max(diagonal.mean(), 1.0);
    const auto solution = solvePositiveDefiniteDouble(
        std::move(system), gram_.bottomLeftCorner(gram_.rows() - size, size).transpose());
    if (!solution)
        return std::nullopt;
    return LinearMap{solution->topRows(featureCount_).cast<float>(),
                     solution->bottomRows(1).cast<float>()};
}

} // namespace oscilab
