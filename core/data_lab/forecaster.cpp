#include "core/data_lab/forecaster.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data_lab/online_readout.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <format>

namespace oscilab::data {
namespace {

constexpr Index maxWarmUpRowCount = 200;
constexpr Index maxSearchRowCount = 8000;
constexpr Index maxScalingRowCount = 2048;

/// Calls consume(features, firstRow) for consecutive chunks of the rows [first, end) of `inputs`.
void streamRows(ReservoirStream& stream, const Eigen::Ref<const Matrix>& inputs, Index first,
                Index end, const Job& job, const auto& consume)
{
    for (Index row = first; row < end; row += ReservoirStream::rowsPerChunk) {
        job.reportProgress("Driving the device",
                           static_cast<double>(row) / static_cast<double>(inputs.rows()));
        consume(stream.pushRows(
                    inputs.middleRows(row, std::min(ReservoirStream::rowsPerChunk, end - row))),
                row);
    }
}

/// Accumulates the input rows [first, end), after a warm-up, and sets the scaling of `readout`.
RidgeRegressionDouble accumulateRows(const ForecastData& data, ReservoirStream& stream, Index first,
                                     Index end, Readout& readout, const Job& job)
{
    const Index warmUpCount = std::min(maxWarmUpRowCount, (end - first) / 10);
    stream.pushRows(data.inputs.middleRows(first, warmUpCount));
    first += warmUpCount;
    Matrix head =
        stream.pushRows(data.inputs.middleRows(first, std::min(maxScalingRowCount, end - first)));
    readout.fitScaling(head);
    RidgeRegressionDouble ridge(end - first, head.cols(), data.targets.cols());
    const auto addRows = [&](Matrix features, Index row) {
        const Matrix targets = data.targets.middleRows(row + data.horizon, features.rows());
        ridge.addBatch(readout.scaleFeatures(std::move(features)), targets);
    };
    const Index headEnd = first + head.rows();
    addRows(std::move(head), first);
    streamRows(stream, data.inputs, headEnd, end, job, addRows);
    return ridge;
}

/// The geometric mean of the squared errors of closed loops that start in the training rows from
/// `first`. The one-step error does not show how the loop amplifies it.
float measureLoopError(const ForecastData& data, const TrainedReservoir& model, Index first,
                       const Backend& backend, const Job& job)
{
    constexpr Index startCount = 6;
    const Index rowCount = data.firstTestRow - first;
    const Index length = std::min<Index>(rowCount / 2, 100);
    double logSum = 0;
    for (Index i = 0; i < startCount; ++i) {
        const Index start = first + (rowCount - length) * i / (startCount - 1);
        logSum += std::log((generateRows(model, data.inputs.topRows(start), length, backend, job) -
                            data.targets.middleRows(start, length))
                               .squaredNorm());
    }
    return static_cast<float>(std::exp(logSum / startCount));
}

} // namespace

ForecastChoice chooseOnValidation(const ForecastData& data, std::span<const Reservoir> reservoirs,
                                  double penalty, const Backend& backend, const Job& job)
{
    const std::vector<double> penalties =
        penalty > 0 ? std::vector{penalty} : std::vector{1.0, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-13};
    if (reservoirs.size() * penalties.size() == 1)
        return {0, penalty};
    const Index end = data.firstTestRow - data.horizon;
    const Index first = std::max<Index>(0, end - maxSearchRowCount);
    const Index validationCount = (end - first) / 4;
    const Index firstValidationRow = data.firstTestRow - validationCount;
    std::vector<std::pair<float, double>> results(reservoirs.size(), {HUGE_VALF, penalties[0]});
    parallelFor(std::ssize(reservoirs), job, "Tuning", [&](Index index) {
        const Job quietJob{.stopToken = job.stopToken};
        TrainedReservoir model{.reservoir = reservoirs[index],
                               .horizon = static_cast<int>(data.horizon)};
        ReservoirStream stream(model.reservoir, backend);
        Readout& readout = model.readout;
        const RidgeRegressionDouble ridge =
            accumulateRows(data, stream, first, end - validationCount, readout, quietJob);
        const Matrix features = readout.scaleFeatures(
            stream.pushRows(data.inputs.middleRows(end - validationCount, validationCount)));
        for (const double candidate : penalties) {
            job.throwIfCancelled();
            std::optional<LinearMap> map = ridge.solveWeights(candidate);
            if (!map)
                continue;
            readout.map = std::move(*map);
            const float error =
                data.isClosedLoop
                    ? measureLoopError(data, model, firstValidationRow, backend, quietJob)
                    : (readout.computeOutputs(features) -
                       data.targets.middleRows(firstValidationRow, validationCount))
                          .squaredNorm();
            // A smaller penalty must gain clearly, since it is the less robust.
            if (error < 0.99F * results[index].first)
                results[index] = {error, candidate};
        }
    });
    const auto best = std::ranges::min_element(results);
    return {static_cast<std::size_t>(best - results.begin()), best->second};
}

ForecastFit fitAndTest(const ForecastData& data, const Reservoir& reservoir, double penalty,
                       std::optional<double> forgetting, const Backend& backend, const Job& job)
{
    const Index firstOrigin = data.firstTestRow - data.horizon;
    ReservoirStream stream(reservoir, backend);
    ForecastFit fit{.outputs =
                        Matrix(data.targets.rows() - data.firstTestRow, data.targets.cols())};
    const RidgeRegressionDouble ridge =
        accumulateRows(data, stream, 0, firstOrigin, fit.readout, job);
    const std::optional<LinearMap> map = ridge.solveWeights(penalty);
    if (!map)
        throw Error(std::format("The readout cannot be solved with a \"penalty\" of {}.",
                                formatNumber(penalty)),
                    "Increase \"penalty\", and check that the device responds to its input.");
    fit.readout.map = *map;

    Readout current = fit.readout;
    std::optional<OnlineReadout> online;
    if (forgetting)
        online.emplace(ridge, data.targets.cols(), penalty, *forgetting);
    std::deque<RowVector> pendingRows; // their targets lie in the future
    const auto testRows = [&](Matrix rawFeatures, Index origin) {
        const Matrix features = current.scaleFeatures(std::move(rawFeatures));
        if (!online)
            fit.outputs.middleRows(origin - firstOrigin, features.rows()) =
                current.computeOutputs(features);
        for (Index row = 0; online && row < features.rows(); ++row, ++origin) {
            if (std::ssize(pendingRows) == std::max<Index>(data.horizon, 1)) {
                online->addRow(pendingRows.front(),
                               data.targets.row(origin - std::ssize(pendingRows) + data.horizon));
                pendingRows.pop_front();
                current.map = online->computeMap();
            }
            fit.outputs.row(origin - firstOrigin) =
                current.computeOutputs(pendingRows.emplace_back(features.row(row)));
        }
    };
    streamRows(stream, data.inputs, firstOrigin, data.inputs.rows() - data.horizon, job, testRows);
    fit.adaptedMap = current.map;
    return fit;
}

Matrix predictRows(const TrainedReservoir& model, const Matrix& inputs, const Backend& backend,
                   const Job& job)
{
    ReservoirStream stream(model.reservoir, backend);
    Matrix outputs(inputs.rows(), std::ssize(model.outputNames));
    streamRows(stream, inputs, 0, inputs.rows(), job, [&](const Matrix& features, Index row) {
        outputs.middleRows(row, features.rows()) =
            model.readout.computeOutputs(model.readout.scaleFeatures(features));
    });
    return outputs;
}

void checkClosedLoop(const TrainedReservoir& model)
{
    if (model.horizon != 1 || model.inputNames != model.outputNames)
        throw Error("A closed loop needs a model that predicts its own inputs one step ahead.",
                    "Use a \"horizon\" of 1, and no \"inputs\" or \"states\".");
}

Matrix generateRows(const TrainedReservoir& model, const Eigen::Ref<const Matrix>& history,
                    Index stepCount, const Backend& backend, const Job& job)
{
    checkClosedLoop(model);
    // Beyond the history's range the readout extrapolates, and the loop could diverge.
    const RowVector margin =
        (history.colwise().maxCoeff() - history.colwise().minCoeff()).cwiseMax(4) / 2;
    const RowVector low = history.colwise().minCoeff() - margin;
    const RowVector high = history.colwise().maxCoeff() + margin;
    ReservoirStream stream(model.reservoir, backend);
    Matrix features =
        stream.pushRows(history.bottomRows(std::min(2 * maxWarmUpRowCount, history.rows())))
            .bottomRows(1);
    Matrix rows(stepCount, history.cols());
    for (Index step = 0; step < stepCount; ++step) {
        job.throwIfCancelled();
        rows.row(step) = model.readout.computeOutputs(model.readout.scaleFeatures(features))
                             .cwiseMax(low)
                             .cwiseMin(high);
        features = stream.pushRows(rows.middleRows(step, 1));
    }
    return rows;
}

double computeNrmse(const Matrix& outputs, const Eigen::Ref<const Matrix>& targets)
{
    double sum = 0;
    for (Index column = 0; column < targets.cols(); ++column) {
        const Eigen::ArrayXd target = targets.col(column).cast<double>();
        const double variance = (target - target.mean()).square().mean();
        // A constant test part has the training part's variance, which is 1.
        sum += (outputs.col(column).array().cast<double>() - target).square().mean() /
               (variance > 1e-12 ? variance : 1);
    }
    return std::sqrt(sum / static_cast<double>(targets.cols()));
}

} // namespace oscilab::data
