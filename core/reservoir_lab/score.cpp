#include "core/reservoir_lab/score.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/math/ridge.h"
#include "core/nn/network.h"

#include <format>
#include <map>

namespace oscilab::tasks {
namespace {

/// The standardisation of each feature: (value - mean) * gain.
struct FeatureScaling {
    RowVector mean;
    RowVector gain;
};

/// Subtracts `carryOver` times the preceding node from each node, which decorrelates the readout's
/// features, and standardises them.
FeatureScaling preconditionStates(Matrix& states, Index nodeCount, float carryOver)
{
    RowVector previous;
    Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(states.cols());
    for (auto row : states.rowwise()) {
        for (Index first = 0; first < row.size() && carryOver > 0; first += nodeCount) {
            previous = row.segment(first, nodeCount - 1);
            row.segment(first + 1, nodeCount - 1) -= carryOver * previous;
        }
        sums += row.cast<double>();
    }
    const RowVector mean = (sums / states.rows()).cast<float>();
    RowVector squares = RowVector::Zero(states.cols());
    for (auto row : states.rowwise())
        squares += (row -= mean).cwiseAbs2();
    if (!squares.allFinite())
        throw Error("The device's response diverges.", "Reduce \"feedback\" or \"amplitude\".");
    const RowVector gain = (squares.array() / states.rows()).max(1e-30F).rsqrt();
    for (auto row : states.rowwise())
        row.array() *= gain.array();
    return {mean, gain};
}

/// Converts `map` from preconditioned states to those before preconditionStates().
nn::DenseLayer removePreconditioning(const LinearMap& map, const FeatureScaling& scaling,
                                     Index nodeCount, float carryOver)
{
    Matrix weights = scaling.gain.asDiagonal() * map.weights;
    Matrix bias = map.bias - (scaling.mean.cast<double>() * weights.cast<double>()).cast<float>();
    for (Index feature = 1; feature < weights.rows(); ++feature)
        if (feature % nodeCount != 0)
            weights.row(feature - 1) -= carryOver * weights.row(feature);
    return {std::move(weights), std::move(bias)};
}

std::vector<Index> selectExamplesByFold(const TaskDataset& dataset, const auto& isFoldSelected)
{
    std::vector<Index> examples;
    for (Index i = 0; i < std::ssize(dataset.folds); ++i)
        if (isFoldSelected(dataset.folds[i]))
            examples.push_back(i);
    return examples;
}

Matrix selectRows(const Matrix& source, const std::vector<Index>& rowIndices)
{
    Matrix selected(rowIndices.size(), source.cols());
    for (Index i = 0; i < selected.rows(); ++i)
        selected.row(i) = source.row(rowIndices[i]);
    return selected;
}

Matrix applyLinearMap(const LinearMap& map, const Matrix& features)
{
    return computeProduct(features, map.weights).rowwise() + map.bias.row(0);
}

/// Trains on all folds except `testFold`. `penalties` are in descending order.
template <class Regression>
LinearMap fitReadout(int testFold, const TaskDataset& dataset, const Matrix& states,
                     const std::vector<double>& penalties, const Job& job)
{
    const int validationFold = penalties.size() == 1 ? -1 : testFold == 0 ? 1 : testFold - 1;
    const auto trainingIndices =
        selectExamplesByFold(dataset, [=](int f) { return f != testFold && f != validationFold; });
    const auto validationIndices =
        selectExamplesByFold(dataset, [=](int f) { return f == validationFold; });
    Regression ridge(std::ssize(trainingIndices) + std::ssize(validationIndices), states.cols(),
                     dataset.targets.cols());
    ridge.addBatch(selectRows(states, trainingIndices),
                   selectRows(dataset.targets, trainingIndices));

    double bestPenalty = penalties.front();
    if (!validationIndices.empty()) {
        const Matrix features = selectRows(states, validationIndices);
        const Matrix targets = selectRows(dataset.targets, validationIndices);
        float minError = HUGE_VALF;
        for (const double penalty : penalties) {
            job.throwIfCancelled();
            const auto map = ridge.solveWeights(penalty);
            const float error =
                map ? (applyLinearMap(*map, features) - targets).squaredNorm() : HUGE_VALF;
            if (error < minError) {
                minError = error;
                bestPenalty = penalty;
            }
        }
        ridge.addBatch(features, targets);
    }
    if (auto map = ridge.solveWeights(bestPenalty))
        return std::move(*map);
    throw Error(std::format("The readout cannot be solved with a \"penalty\" of {}.",
                            formatNumber(bestPenalty)),
                "Increase \"penalty\", and check that the device responds to its input.");
}

/// Sufficient statistics for every metric; they are additive across groups of examples.
enum SumIndex { Count, Correct, Target, TargetSquared, Output, OutputSquared, Product, SumCount };
using MetricSums = Eigen::Array<double, SumCount, Eigen::Dynamic, Eigen::RowMajor>;

std::vector<MetricSums> accumulateGroupSums(const TaskDataset& dataset,
                                            const Predictions& predictions)
{
    std::map<int, std::size_t> groupIndices;
    std::vector<MetricSums> groups;
    for (Index i = 0; i < predictions.outputs.rows(); ++i) {
        const Index exampleIndex = predictions.exampleIndices[i];
        const auto [entry, isNew] =
            groupIndices.emplace(dataset.groups[exampleIndex], groups.size());
        if (isNew)
            groups.emplace_back(MetricSums::Zero(SumCount, dataset.targets.cols()));
        MetricSums& sums = groups[entry->second];
        const auto target = dataset.targets.row(exampleIndex).array().cast<double>();
        const auto output = predictions.outputs.row(i).array().cast<double>();
        sums.row(Count) += 1;
        if (target.size() > 1)
            sums(Correct, 0) += target(nn::findArgmax(predictions.outputs.row(i)));
        else // the nearest of the symbols -3, -1, 1 and 3
            sums(Correct, 0) += std::abs(std::clamp(output(0), -3.0, 3.0) - target(0)) < 1 ? 1 : 0;
        sums.row(Target) += target;
        sums.row(TargetSquared) += target.square();
        sums.row(Output) += output;
        sums.row(OutputSquared) += output.square();
        sums.row(Product) += target * output;
    }
    return groups;
}

MetricSums addGroupSums(const std::vector<MetricSums>& groups)
{
    MetricSums total = groups.front();
    for (const MetricSums& group : std::span(groups).subspan(1))
        total += group;
    return total;
}

/// n times the covariance of a and b, given the sums of a, of b and of their product.
Eigen::ArrayXd computeScaledCovariance(const MetricSums& sums, SumIndex a, SumIndex b,
                                       SumIndex product)
{
    return sums.row(product) - sums.row(a) * sums.row(b) / sums.row(Count);
}

/// A term that chance could explain counts as 0. For n independent examples, r^2 exceeds t by
/// chance with a probability below (1 - t)^((n - 2) / 2), which is set to 1 % over all the delays.
Eigen::ArrayXd computeSquaredCorrelationsFromSums(const MetricSums& sums)
{
    constexpr double falsePositiveRate = 0.01;
    const double chanceLevel = 1 - std::pow(falsePositiveRate / static_cast<double>(sums.cols()),
                                            2 / std::max(sums(Count, 0) - 2, 1.0));
    const Eigen::ArrayXd squares = computeScaledCovariance(sums, Target, Output, Product).square() /
                                   (computeScaledCovariance(sums, Target, Target, TargetSquared) *
                                    computeScaledCovariance(sums, Output, Output, OutputSquared))
                                       .max(1e-12);
    return (squares > chanceLevel).select(squares, 0);
}

double computeScoreFromSums(ScoreMetric metric, const MetricSums& sums)
{
    if (metric == ScoreMetric::Accuracy)
        return sums(Correct, 0) / sums(Count, 0);
    if (metric == ScoreMetric::Capacity)
        return computeSquaredCorrelationsFromSums(sums).sum();
    const double error = sums(TargetSquared, 0) - 2 * sums(Product, 0) + sums(OutputSquared, 0);
    return std::sqrt(std::max(error, 0.0) /
                     computeScaledCovariance(sums, Target, Target, TargetSquared)(0));
}

} // namespace

Predictions predictHeldOut(const TaskDataset& dataset, Matrix states,
                           const ReadoutSettings& settings, const Job& job)
{
    if (std::min(states.rows(), states.cols()) > maxReadoutDimension)
        throw Error(std::format("A readout is limited to {} for the minimum of its example count "
                                "and feature count.",
                                maxReadoutDimension),
                    "Use fewer \"nodes\".");
    const auto carryOver = static_cast<float>(settings.carryOver);
    const FeatureScaling scaling = preconditionStates(states, dataset.getNodeCount(), carryOver);
    const std::vector<double> penalties = settings.penalty > 0 ? std::vector{settings.penalty}
                                          : dataset.isTimeSeries()
                                              ? std::vector{1e-2, 1e-4, 1e-6, 1e-8, 1e-10}
                                              : std::vector{3.0, 1.0, 0.3, 0.1, 0.03, 0.01};
    const auto fit =
        dataset.isTimeSeries() ? fitReadout<RidgeRegressionDouble> : fitReadout<RidgeRegression>;

    const int lastFold = std::ranges::max(dataset.folds);
    const int firstFold = settings.testsAllFolds ? 0 : lastFold;
    Predictions predictions{
        selectExamplesByFold(dataset, [=](int fold) { return fold >= firstFold; })};
    Matrix outputs(states.rows(), dataset.targets.cols());
    for (int fold = firstFold; fold <= lastFold; ++fold) {
        job.reportProgress("Training the readout",
                           (fold - firstFold) / (lastFold + 1.0 - firstFold));
        const auto testIndices = selectExamplesByFold(dataset, [=](int f) { return f == fold; });
        const LinearMap map = fit(fold, dataset, states, penalties, job);
        outputs(testIndices, Eigen::all) = applyLinearMap(map, selectRows(states, testIndices));
        predictions.readout =
            removePreconditioning(map, scaling, dataset.getNodeCount(), carryOver);
    }
    predictions.outputs = selectRows(outputs, predictions.exampleIndices);
    return predictions;
}

Predictions predictWithoutReservoir(const TaskDataset& dataset, ReadoutSettings settings,
                                    const Job& job)
{
    settings.carryOver = 0;
    return predictHeldOut(dataset, dataset.poolExamples(dataset.inputs.values), settings, job);
}

Predictions predictWithDelayLine(const TaskDataset& dataset, ReadoutSettings settings,
                                 const Job& job)
{
    // Before the series begins, the delay line holds its first value.
    const Index tapCount = dataset.getNodeCount();
    const auto series = asSpan(dataset.inputs.values);
    std::vector<float> padded(tapCount - 1, series.front());
    padded.append_range(series);
    Matrix taps(dataset.targets.rows(), tapCount);
    const Index firstStep = std::ssize(series) - taps.rows();
    for (Index row = 0; row < taps.rows(); ++row)
        taps.row(row) = asRowVector(std::span(padded).subspan(firstStep + row, tapCount));
    settings.carryOver = 0;
    return predictHeldOut(dataset, std::move(taps), settings, job);
}

double computeScore(const TaskDataset& dataset, const Predictions& predictions)
{
    return computeScoreFromSums(dataset.metric,
                                addGroupSums(accumulateGroupSums(dataset, predictions)));
}

std::vector<float> computeSquaredCorrelations(const TaskDataset& dataset,
                                              const Predictions& predictions)
{
    const Eigen::ArrayXd squares =
        computeSquaredCorrelationsFromSums(addGroupSums(accumulateGroupSums(dataset, predictions)));
    return {squares.begin(), squares.end()};
}

ConfidenceInterval computeConfidenceInterval(const TaskDataset& dataset,
                                             const Predictions& predictions)
{
    const std::vector<MetricSums> groups = accumulateGroupSums(dataset, predictions);
    const MetricSums sums = addGroupSums(groups);
    const double pointEstimate = computeScoreFromSums(dataset.metric, sums);
    // Few blocks can all have the same accuracy, so the interval is never narrower than Wilson's.
    ConfidenceInterval interval{pointEstimate, pointEstimate};
    if (dataset.metric == ScoreMetric::Accuracy) {
        constexpr double z = 1.96;
        const double p = pointEstimate;
        const double n = sums(Count, 0);
        const double margin = z * std::sqrt(n * p * (1 - p) + z * z / 4);
        interval = {(n * p + z * z / 2 - margin) / (n + z * z),
                    (n * p + z * z / 2 + margin) / (n + z * z)};
    }
    if (!dataset.isTimeSeries())
        return interval;
    constexpr int resampleCount = 1000;
    RandomGenerator random(1);
    std::vector<double> scores(resampleCount);
    for (double& score : scores) {
        MetricSums total = MetricSums::Zero(SumCount, dataset.targets.cols());
        for (std::size_t i = 0; i < groups.size(); ++i)
            total += groups[random.sampleIndex(std::ssize(groups))];
        score = computeScoreFromSums(dataset.metric, total);
    }
    // Centred on the point estimate, since resampling biases a squared correlation upwards.
    std::ranges::sort(scores);
    const double shift = pointEstimate - scores[resampleCount / 2];
    return {std::min(interval.low, scores[resampleCount / 40] + shift),
            std::max(interval.high, scores[resampleCount - 1 - resampleCount / 40] + shift)};
}

} // namespace oscilab::tasks
