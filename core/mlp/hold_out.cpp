#include "core/mlp/hold_out.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <set>

namespace oscilab::mlp {
namespace {

/// If the rows are grouped by class, returns the first row of each class, followed by the row
/// count. Otherwise the table is one block.
std::vector<Index> findClassBoundaries(const Matrix& targets)
{
    constexpr Index minMeanBlockLength = 5;
    std::vector<Index> boundaries;
    std::set<std::vector<float>> classes;
    for (Index row = 0; row < targets.rows(); ++row) {
        if (row > 0 && targets.row(row) == targets.row(row - 1))
            continue;
        boundaries.push_back(row);
        if (!classes.emplace(targets.row(row).begin(), targets.row(row).end()).second ||
            std::ssize(boundaries) * minMeanBlockLength > targets.rows())
            return {0, targets.rows()};
    }
    boundaries.push_back(targets.rows());
    return boundaries;
}

/// The lag-1 autocorrelation of `column` about the mean of each block; 0 if it is constant.
double computeAutocorrelation(const Eigen::VectorXf& column, const std::vector<Index>& boundaries)
{
    double covariance = 0;
    double variance = 0;
    for (const auto [begin, end] : std::views::pairwise(boundaries)) {
        Eigen::ArrayXd block = column.segment(begin, end - begin).cast<double>();
        block -= block.mean();
        covariance += (block.head(block.size() - 1) * block.tail(block.size() - 1)).sum();
        variance += block.square().sum();
    }
    return variance > 0 ? covariance / variance : 0;
}

/// True for a sorted column, or one that repeats a sorted sequence as an axis of a grid does. Its
/// order is by design, not by time.
bool isSweepAxis(const Eigen::VectorXf& column)
{
    std::vector<float> values;
    std::ranges::unique_copy(column, std::back_inserter(values));
    const auto periodEnd = std::find(values.begin() + 1, values.end(), values[0]);
    const std::ranges::subrange period(values.begin(), periodEnd);
    return (std::ranges::is_sorted(period) || std::ranges::is_sorted(period, std::greater())) &&
           std::equal(periodEnd, values.end(), values.begin());
}

/// The highest autocorrelation that an input and a target both reach.
double computeSerialCorrelation(const Matrix& inputs, const Matrix& targets,
                                const std::vector<Index>& boundaries)
{
    double inputCorrelation = 0;
    double targetCorrelation = 0;
    for (const Eigen::VectorXf column : inputs.colwise())
        if (!isSweepAxis(column))
            inputCorrelation =
                std::max(inputCorrelation, computeAutocorrelation(column, boundaries));
    for (const Eigen::VectorXf column : targets.colwise())
        targetCorrelation =
            std::max(targetCorrelation, computeAutocorrelation(column, {0, targets.rows()}));
    return std::min(inputCorrelation, targetCorrelation);
}

} // namespace

RowSplit splitRows(const Matrix& inputs, const Matrix& targets, HoldOutMethod method, int seed)
{
    const Index rowCount = inputs.rows();
    const Index heldOutCount = std::min(maxHeldOutCount, rowCount / 5);
    const std::vector<Index> boundaries = method == HoldOutMethod::Auto
                                              ? findClassBoundaries(targets)
                                              : std::vector<Index>{0, rowCount};
    const double correlation = computeSerialCorrelation(inputs, targets, boundaries);
    // The estimate's standard error for independent rows is 1 / sqrt(rowCount).
    const bool isCorrelated = correlation > std::clamp(3 / std::sqrt(rowCount), 0.5, 0.7);
    RowSplit split{.isByTime = method == HoldOutMethod::Last ||
                               (method == HoldOutMethod::Auto && isCorrelated)};

    if (split.isByTime) {
        for (const auto [begin, end] : std::views::pairwise(boundaries)) {
            const Index firstHeldOut =
                end - (end * heldOutCount / rowCount - begin * heldOutCount / rowCount);
            split.trainingRows.append_range(std::views::iota(begin, firstHeldOut));
            split.heldOutRows.append_range(std::views::iota(firstHeldOut, end));
        }
        split.description =
            std::format("Held out by time: the last {} of {} rows{}.", heldOutCount, rowCount,
                        boundaries.size() > 2 ? ", taken from the end of each class" : "");
    } else {
        std::vector<Index> order(rowCount);
        std::ranges::iota(order, 0);
        RandomGenerator(seed, heldOutStream).shuffleRange(order);
        split.heldOutRows.assign(order.begin(), order.begin() + heldOutCount);
        split.trainingRows.assign(order.begin() + heldOutCount, order.end());
        split.description =
            std::format("Held out at random: {} of {} rows, which measures interpolation.",
                        heldOutCount, rowCount);
    }
    if (isCorrelated)
        split.description +=
            std::format(" The rows are serially correlated (lag-1 autocorrelation {:.2f}), so a "
                        "random split underestimates the error on later rows.",
                        correlation);
    return split;
}

} // namespace oscilab::mlp
