#include "core/mlp/task.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/mlp/hold_out.h"
#include "core/mlp/table_import.h"
#include "core/nn/network.h"

#include <format>
#include <numeric>
#include <ranges>

namespace oscilab::mlp {
namespace {

constexpr float controlGain = 1.6F;
/// Standard deviation of the paper's targets, for which the presets' constants are tuned.
constexpr double targetDeviation = 4;

void requireUnitRange(const Matrix& targets)
{
    for (Index row = 0; row < targets.rows(); ++row)
        for (Index column = 0; column < targets.cols(); ++column)
            if (const float target = targets(row, column); target < 0 || target > 1)
                throw Error(
                    std::format(
                        "Target {} of example {} is {}, outside the sigmoid's range [0, 1].",
                        column + 1, row + 1, formatNumber(target)),
                    "Scale the targets to [0, 1], or use linear outputs.");
}

/// Each column's mean and standard deviation.
ColumnScaling computeColumnStatistics(const Matrix& values)
{
    ColumnScaling statistics{Matrix(1, values.cols()), Matrix(1, values.cols())};
    for (Index c = 0; c < values.cols(); ++c) {
        const Eigen::ArrayXd column = values.col(c).cast<double>();
        statistics.offset(c) = static_cast<float>(column.mean());
        statistics.unit(c) =
            static_cast<float>(std::sqrt((column - column.mean()).square().mean()));
    }
    return statistics;
}

ColumnScaling makeScaling(double deviation, const Matrix& values)
{
    ColumnScaling scaling = computeColumnStatistics(values);
    for (float& unit : asSpan(scaling.unit))
        unit = std::isnormal(unit) ? static_cast<float>(unit / deviation) : 1;
    return scaling;
}

void requireMatchingShape(const Perceptron* initialNetwork, Index inputCount, Index targetCount)
{
    if (initialNetwork && (initialNetwork->getShape().front() != inputCount ||
                           initialNetwork->getShape().back() != targetCount))
        throw Error(
            std::format("The network shape is {}, but the task has {} inputs and {} targets.",
                        toString(initialNetwork->getShape()), inputCount, targetCount),
            "Select the task that the network was trained on, or train without initial weights.");
}

void fillFromTable(LearningTask& task, const TrainingSettings& settings,
                   const Perceptron* initialNetwork)
{
    const ImportedExamples dataset = importExamples(settings, initialNetwork);
    const OutputActivation output =
        initialNetwork ? initialNetwork->outputActivation : settings.outputActivation;
    if (output == OutputActivation::Sigmoid)
        requireUnitRange(dataset.targets);

    const RowSplit split =
        splitRows(dataset.inputs, dataset.targets, settings.holdOutMethod, settings.seed);
    task.schema = dataset.schema;
    task.importReports = dataset.reports;
    task.importReports.back().notes.push_back(split.description);
    task.isHeldOutByTime = split.isByTime;
    const auto selectRows = [&](const std::vector<Index>& rowIndices) {
        return ExampleBatch{dataset.inputs(rowIndices, Eigen::all),
                            dataset.targets(rowIndices, Eigen::all)};
    };
    task.heldOut = selectRows(split.heldOutRows);
    task.trainingSet = selectRows(split.trainingRows);

    task.inputScaling =
        initialNetwork ? initialNetwork->inputScaling : makeScaling(1, task.trainingSet.inputs);
    if (output == OutputActivation::Linear)
        task.targetScaling = initialNetwork
                                 ? initialNetwork->targetScaling
                                 : makeScaling(targetDeviation, task.trainingSet.targets);
    for (ExampleBatch* examples : {&task.trainingSet, &task.heldOut})
        *examples = {task.inputScaling.toScaled(std::move(examples->inputs)),
                     task.targetScaling.toScaled(std::move(examples->targets))};
    task.targetPower = computeColumnStatistics(task.trainingSet.targets).unit.squaredNorm();
    if (!std::isnormal(task.targetPower))
        throw Error(
            std::format("The targets in \"{}\" have zero variance.", settings.tablePath.string()),
            "Select the targets with --predict, or make them the last columns.");
}

} // namespace

Matrix makeDftMatrix(int pointCount)
{
    Matrix transform(2 * pointCount, 2 * pointCount);
    for (int n = 0; n < pointCount; ++n) {
        for (int k = 0; k < pointCount; ++k) {
            const double angle = -2 * std::numbers::pi * (k * n % pointCount) / pointCount;
            transform(n, k) = transform(pointCount + n, pointCount + k) =
                static_cast<float>(std::cos(angle));
            transform(n, pointCount + k) = static_cast<float>(std::sin(angle));
            transform(pointCount + n, k) = -transform(n, pointCount + k);
        }
    }
    return transform;
}

std::shared_ptr<const LearningTask> LearningTask::fromSettings(const TrainingSettings& settings,
                                                               const Perceptron* initialNetwork)
{
    const auto task = std::make_shared<LearningTask>();
    task->kind = settings.task;
    if (settings.task == TaskKind::Table) {
        fillFromTable(*task, settings, initialNetwork);
        return task;
    }
    if ((initialNetwork ? initialNetwork->outputActivation : settings.outputActivation) ==
        OutputActivation::Sigmoid)
        throw Error("\"activation\" is sigmoid, but the Fourier transform's targets are not "
                    "confined to [0, 1].",
                    "Use linear outputs for this task.");
    requireMatchingShape(initialNetwork, 2 * settings.pointCount, 2 * settings.pointCount);
    task->transform = makeDftMatrix(settings.pointCount);
    task->targetPower = 2.0 * settings.pointCount * settings.pointCount;
    if (settings.task == TaskKind::Control) {
        constexpr double meanSquaredTanh = 0.394294; // of a standard normal variable
        task->transform *= controlGain;
        task->targetPower *= controlGain * controlGain * meanSquaredTanh;
    }
    ExampleStream(*task, settings.seed, heldOutStream).fillBatch(task->heldOut, maxHeldOutCount);
    return task;
}

double LearningTask::computeHeldOutNmse(const Matrix& outputs) const
{
    return (outputs - heldOut.targets).squaredNorm() / static_cast<double>(outputs.rows()) /
           targetPower;
}

std::optional<double> LearningTask::computeHeldOutAccuracy(const Perceptron& network) const
{
    if (!schema || schema->targets.size() != 1 || schema->targets[0].classes.empty())
        return std::nullopt;
    const Matrix outputs = targetScaling.toRaw(network.predictOutputs(heldOut.inputs));
    const Matrix targets = targetScaling.toRaw(heldOut.targets);
    double correctCount = 0;
    for (Index row = 0; row < outputs.rows(); ++row)
        correctCount +=
            nn::findArgmax(outputs.row(row)) == nn::findArgmax(targets.row(row)) ? 1 : 0;
    return correctCount / static_cast<double>(outputs.rows());
}

std::string LearningTask::formatImportReports() const
{
    return joinText(importReports | std::views::transform(formatImportReport), " ");
}

ExampleStream::ExampleStream(const LearningTask& task, int seed, std::uint64_t stream)
    : task_(&task), random_(seed, stream), order_(task.trainingSet.inputs.rows())
{
    for (std::uint32_t& word : normalState_)
        word = static_cast<std::uint32_t>(random_.nextUint64());
    std::ranges::iota(order_, 0);
}

void ExampleStream::fillBatch(ExampleBatch& examples, Index count)
{
    auto& [inputs, targets] = examples;
    if (task_->kind == TaskKind::Table) {
        inputs.resize(count, task_->trainingSet.inputs.cols());
        targets.resize(count, task_->trainingSet.targets.cols());
        for (Index row = 0; row < count; ++row, nextIndex_ = (nextIndex_ + 1) % order_.size()) {
            if (nextIndex_ == 0)
                random_.shuffleRange(order_);
            inputs.row(row) = task_->trainingSet.inputs.row(order_[nextIndex_]);
            targets.row(row) = task_->trainingSet.targets.row(order_[nextIndex_]);
        }
        return;
    }
    const Matrix& transform = task_->transform;
    inputs.resize(count, transform.rows());
    targets.resize(count, transform.cols());
    fillNormal(normalState_, asSpan(inputs));
    if (task_->kind == TaskKind::Dft) {
        multiplyMatrices(asMatrixView(inputs), asMatrixView(transform), targets.data(),
                         targets.cols());
        return;
    }
    // tanh(x) = 2 (sigmoid(2 x) - 1/2)
    Matrix tanhInputs = 2 * inputs;
    applySigmoid(asSpan(tanhInputs), 0.5F);
    tanhInputs *= 2;
    multiplyMatrices(asMatrixView(tanhInputs), asMatrixView(transform), targets.data(),
                     targets.cols());
}

} // namespace oscilab::mlp
