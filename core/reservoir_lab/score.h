#pragma once

#include "core/reservoir_lab/task_dataset.h"

namespace oscilab::tasks {

struct ReadoutSettings {
    double penalty = 0; ///< 0 selects it on a validation fold
    bool testsAllFolds = false;
    double carryOver = 0; ///< fraction of a node's state carried into the next node
};

/// The outputs of a ridge readout for held-out examples.
struct Predictions {
    std::vector<Index> exampleIndices;
    Matrix outputs; ///< one row per example
    /// That of the last fold: outputs = states * weights + bias.
    nn::DenseLayer readout;
};

/// `states` has one row per example.
Predictions predictHeldOut(const TaskDataset& dataset, Matrix states,
                           const ReadoutSettings& settings, const Job& job);

/// The baseline: the same readout applied directly to the inputs.
Predictions predictWithoutReservoir(const TaskDataset& dataset, ReadoutSettings settings,
                                    const Job& job);

/// The baseline of a time series with memory but no nonlinearity: the same readout applied to the
/// last N inputs, for N virtual nodes.
Predictions predictWithDelayLine(const TaskDataset& dataset, ReadoutSettings settings,
                                 const Job& job);

/// Depending on the metric: the RMSE divided by the target's standard deviation; the sum of the
/// squared correlations of outputs and targets; or the fraction of
/// examples whose argmax is their class.
double computeScore(const TaskDataset& dataset, const Predictions& predictions);

/// The terms of Metric::Capacity.
std::vector<float> computeSquaredCorrelations(const TaskDataset& dataset,
                                              const Predictions& predictions);

struct ConfidenceInterval {
    double low = 0;
    double high = 0;
};

/// The 95 % interval: a block bootstrap for a time series, and at least Wilson's for an accuracy.
ConfidenceInterval computeConfidenceInterval(const TaskDataset& dataset,
                                             const Predictions& predictions);

} // namespace oscilab::tasks
