#include "core/data_lab/capacity.h"

#include "core/base/error.h"
#include "core/math/ridge.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <numeric>
#include <ranges>

namespace oscilab::data {
namespace {

/// The delay of each factor, ascending; a delay that occurs d times has the polynomial of degree d.
using Delays = std::vector<int>;

void appendProducts(Delays prefix, int degree, int delayCount, std::vector<Delays>& products)
{
    if (std::ssize(prefix) == degree)
        return products.push_back(std::move(prefix));
    const int firstDelay = prefix.empty() ? 0 : prefix.back();
    prefix.push_back(0);
    for (prefix.back() = firstDelay; prefix.back() < delayCount; ++prefix.back())
        appendProducts(prefix, degree, delayCount, products);
}

/// By degree. A short record gets shorter delays, so that it has three rows for each product.
std::vector<Delays> listProducts(Index rowCount)
{
    constexpr std::array<int, Capacities::maxDegree> delayCounts{201, 20, 10, 6, 5};
    std::vector<Delays> products;
    for (int tenths = 10; tenths > 0 && (products.empty() || 3 * std::ssize(products) > rowCount);
         --tenths) {
        products.clear();
        for (int degree = 1; degree <= Capacities::maxDegree; ++degree)
            appendProducts({}, degree, std::max(delayCounts[degree - 1] * tenths / 10, 1),
                           products);
    }
    return products;
}

/// Column d holds the Legendre polynomial of degree d of the input, scaled to [-1, 1].
Eigen::ArrayXXf computePolynomials(const Eigen::VectorXd& input)
{
    const double low = input.minCoeff();
    const double high = input.maxCoeff();
    if (low == high)
        throw Error("The input is constant.",
                    "Select the column that drives the system as \"input\".");
    Eigen::ArrayXXf values = Eigen::ArrayXXf::Ones(input.size(), Capacities::maxDegree + 1);
    values.col(1) = ((2 * input.array() - low - high) / (high - low)).cast<float>();
    for (int d = 2; d <= Capacities::maxDegree; ++d)
        values.col(d) = (static_cast<float>(2 * d - 1) * values.col(1) * values.col(d - 1) -
                         static_cast<float>(d - 1) * values.col(d - 2)) /
                        static_cast<float>(d);
    return values;
}

Matrix evaluateProducts(const std::vector<Delays>& products, const Eigen::ArrayXXf& polynomials,
                        Index first, Index count)
{
    Eigen::ArrayXXf values = Eigen::ArrayXXf::Ones(count, std::ssize(products));
    for (Index k = 0; k < values.cols(); ++k)
        for (const auto factor : products[k] | std::views::chunk_by(std::equal_to()))
            values.col(k) *=
                polynomials.col(std::ssize(factor)).segment(first - factor.front(), count);
    return values;
}

/// The capacity that chance exceeds with a probability near 1e-5: a quantile of chi-squared with
/// `rank` degrees of freedom, by the Wilson-Hilferty approximation.
double computeChanceThreshold(double rank, double rowCount)
{
    constexpr double normalQuantile = 4.3;
    const double variance = 2 / (9 * rank);
    return rank * std::pow(1 - variance + normalQuantile * std::sqrt(variance), 3) / rowCount;
}

} // namespace

double Capacities::getMemory() const
{
    return std::accumulate(memoryCurve.begin() + 1, memoryCurve.end(), 0.0);
}

double Capacities::getTotal() const
{
    return std::ranges::fold_left(byDegree, 0.0, std::plus());
}

Capacities computeCapacities(const Eigen::VectorXd& input, Index stateCount,
                             const std::function<Matrix(Index, Index)>& readStates, const Job& job)
{
    constexpr Index rowsPerChunk = 256;
    constexpr Index maxStateCount = 4096;
    if (stateCount > maxStateCount || input.size() < std::max<Index>(5 * stateCount, 100))
        throw Error(std::format("There are {} rows for {} states.", input.size(), stateCount),
                    "Provide at least 100 rows, and five for each of at most 4096 states.");
    const std::vector<Delays> products = listProducts(input.size());
    const Index productCount = std::ssize(products);
    const Eigen::ArrayXXf polynomials = computePolynomials(input);
    const Index firstRow = std::ranges::count(products, 1U, &Delays::size);
    readStates(0, firstRow);
    RidgeRegressionDouble sums(input.size(), stateCount, productCount);
    for (Index row = firstRow; row < input.size(); row += rowsPerChunk) {
        job.reportProgress("Correlating",
                           static_cast<double>(row) / static_cast<double>(input.size()));
        const Index count = std::min(rowsPerChunk, input.size() - row);
        sums.addBatch(readStates(row, count), evaluateProducts(products, polynomials, row, count));
    }
    const auto rowCount = static_cast<double>(input.size() - firstRow);
    const Eigen::MatrixXd moments =
        Eigen::MatrixXd(sums.getGram().selfadjointView<Eigen::Lower>()) / rowCount;
    if (!moments.allFinite())
        throw Error("The device's response diverges.", "Reduce \"feedback\" or \"amplitude\".");
    const Eigen::MatrixXd covariance = moments - moments.col(stateCount) * moments.row(stateCount);

    // Relative to each state's magnitude, rounding is the same in every direction.
    constexpr double roundingVariance = 3e-7 * 3e-7;
    const Eigen::VectorXd gains =
        moments.diagonal().head(stateCount).cwiseMax(1e-300).cwiseSqrt().cwiseInverse();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> components(
        gains.asDiagonal() * covariance.topLeftCorner(stateCount, stateCount) * gains.asDiagonal());
    const Eigen::ArrayXd variances = components.eigenvalues().array().max(0);
    Capacities result{.rank = static_cast<int>((variances > roundingVariance).count())};
    for (const double variance : variances.reverse())
        result.singularValues.push_back(
            static_cast<float>(std::sqrt(variance / (variances.maxCoeff() + 1e-300))));

    // Gram-Schmidt on the products, as a Cholesky factorisation that skips the dependent ones.
    Eigen::MatrixXd correlations = variances.tail(result.rank).rsqrt().matrix().asDiagonal() *
                                   components.eigenvectors().rightCols(result.rank).transpose() *
                                   gains.asDiagonal() *
                                   covariance.topRightCorner(stateCount, productCount);
    Eigen::MatrixXd factor = covariance.bottomRightCorner(productCount, productCount);
    const double chanceLevel = result.rank / rowCount;
    const double threshold = computeChanceThreshold(std::max(result.rank, 1), rowCount);
    for (Index k = 0; k < productCount; ++k) {
        job.throwIfCancelled();
        const double variance = factor(k, k);
        const Eigen::VectorXd earlier = factor.row(k).head(k);
        auto column = factor.col(k).tail(productCount - k);
        column -= factor.bottomLeftCorner(productCount - k, k) * earlier;
        const double gain =
            column[0] > 1e-8 * variance && variance > 1e-12 ? 1 / std::sqrt(column[0]) : 0;
        column *= gain;
        correlations.col(k) = gain * (correlations.col(k) - correlations.leftCols(k) * earlier);
        const double measured = std::min(correlations.col(k).squaredNorm(), 1.0);
        const double capacity =
            measured > threshold ? (measured - chanceLevel) / (1 - chanceLevel) : 0;
        result.byDegree[products[k].size() - 1] += capacity;
        if (products[k].size() == 1)
            result.memoryCurve.push_back(static_cast<float>(capacity));
    }
    return result;
}

} // namespace oscilab::data
