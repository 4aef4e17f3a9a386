#pragma once

#include "core/reservoir_lab/task_dataset.h"

namespace oscilab::tasks {

/// One input value per step, and the readout's targets for that step.
struct TimeSeries {
    std::vector<float> input;
    Matrix targets;
};

/// For any task but Words. docs/reservoir.md gives the equations.
TimeSeries generateTimeSeries(TaskKind task, Index stepCount, int lag, int seed);

/// x, y and z at steps of 0.02, for sigma = 10, rho = 28 and beta = 8/3, from a point on the
/// attractor.
Eigen::MatrixXd generateLorenzSystem(Index stepCount, int seed);

/// The time series with a random input mask, split into folds of consecutive steps.
TaskDataset makeTimeSeriesDataset(const TaskSettings& settings);

} // namespace oscilab::tasks
