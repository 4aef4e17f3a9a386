#include "core/math/cholesky.h"

#include "core/math/parallel.h"

#include <Eigen/Cholesky>

#include <vector>

namespace oscilab {
namespace {

constexpr Index gramTileSize = 384;
constexpr Index choleskyBlockSize = 128;
constexpr Index bandRowCount = 96;

/// Returns the inverse of the Cholesky factor of the small block `lower`.
std::optional<Matrix> invertCholeskyFactor(const Eigen::Ref<const Matrix>& lower)
{
    const Eigen::LLT<Eigen::MatrixXf> factorised(lower);
    if (factorised.info() != Eigen::Success)
        return std::nullopt;
    Eigen::MatrixXf inverse = Eigen::MatrixXf::Identity(lower.rows(), lower.rows());
    factorised.matrixL().solveInPlace(inverse);
    return inverse;
}

} // namespace

void accumulateGram(const Eigen::Ref<const Matrix>& rows, Eigen::Ref<Matrix> sum,
                    AccumulateMode mode, Index firstRow)
{
    const Index size = rows.rows();
    std::vector<std::pair<Index, Index>> tileOrigins;
    for (Index r = firstRow; r < size; r += gramTileSize)
        for (Index c = 0; c < std::min(r + gramTileSize, size); c += gramTileSize / 2)
            tileOrigins.emplace_back(r, c);
    parallelFor(std::ssize(tileOrigins), [&](Index tileIndex) {
        const auto [top, c] = tileOrigins[tileIndex];
        const Index r = std::max(top, c);
        multiplyMatrices(
            asMatrixView(rows.middleRows(r, std::min(top + gramTileSize, size) - r)),
            asMatrixView(rows.middleRows(c, std::min(gramTileSize / 2, size - c))).toTransposed(),
            &sum(r, c), sum.outerStride(), mode);
    });
}

std::optional<Matrix> solvePositiveDefinite(Matrix lower, Matrix rightHandSides)
{
    // Blocked factorisation A = L L', fused with the forward substitution L y = b. Each diagonal
    // block is replaced by its inverse, so that matrix products dominate the cost.
    const Index size = lower.rows();
    for (Index first = 0; first < size; first += choleskyBlockSize) {
        const Index width = std::min(choleskyBlockSize, size - first);
        const Index trailingRowCount = size - first - width;
        const auto inverse = invertCholeskyFactor(lower.block(first, first, width, width));
        if (!inverse)
            return std::nullopt;
        lower.block(first, first, width, width) = *inverse;
        auto solved = rightHandSides.middleRows(first, width);
        solved = computeProduct(*inverse, solved);

        const Matrix inverseTransposed = inverse->transpose();
        Matrix panel(trailingRowCount, width);
        parallelFor((trailingRowCount + bandRowCount - 1) / bandRowCount, [&](Index bandIndex) {
            const Index top = bandIndex * bandRowCount;
            const Index rowCount = std::min(bandRowCount, trailingRowCount - top);
            auto factorRows = lower.block(first + width + top, first, rowCount, width);
            auto panelRows = panel.middleRows(top, rowCount);
            multiplyMatrices(asMatrixView(factorRows), asMatrixView(inverseTransposed),
                             panelRows.data(), width);
            factorRows = panelRows;
            rightHandSides.middleRows(first + width + top, rowCount) -=
                computeProduct(panelRows, solved);
        });
        accumulateGram(panel, lower.bottomRightCorner(trailingRowCount, trailingRowCount),
                       AccumulateMode::Subtract);
    }
    for (Index first = (size - 1) / choleskyBlockSize * choleskyBlockSize; first >= 0;
         first -= choleskyBlockSize) {
        const Index width = std::min(choleskyBlockSize, size - first);
        auto solved = rightHandSides.middleRows(first, width);
        solved = computeProduct(lower.block(first, first, width, width).transpose(), solved);
        rightHandSides.topRows(first) -=
            computeProduct(lower.block(first, 0, width, first).transpose(), solved);
    }
    if (!rightHandSides.allFinite())
        return std::nullopt;
    return rightHandSides;
}

std::optional<Eigen::MatrixXd> solvePositiveDefiniteDouble(Eigen::MatrixXd lower,
                                                           const Eigen::MatrixXd& rightHandSides)
{
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factorised(lower);
    if (factorised.info() != Eigen::Success)
        return std::nullopt;
    return factorised.solve(rightHandSides);
}

} // namespace oscilab
