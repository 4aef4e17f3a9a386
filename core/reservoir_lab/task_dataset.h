#pragma once

#include "core/base/job.h"
#include "core/nn/layers.h"
#include "core/reservoir/software_node.h"
#include "core/reservoir_lab/task_settings.h"

namespace oscilab::tasks {

/// The device-independent data of a task. An example is one step of a time series, after the
/// warm-up, or one complete word.
struct TaskDataset {
    ScoreMetric metric = ScoreMetric::Nrmse;
    nn::Batch inputs; ///< the device is reset before each sequence
    nn::DenseLayer mask;
    int poolSegmentCount = 0; ///< per word; 0 for a time series
    Matrix targets;           ///< one row per example; one-hot for Accuracy
    std::vector<int> folds;   ///< fold index of each example
    std::vector<int> groups;  ///< dependent examples have the same group index
    std::vector<std::string> labels;
    Matrix cachedDrive; ///< see cacheDrive()

    bool isTimeSeries() const { return poolSegmentCount == 0; }
    Index getNodeCount() const { return mask.weights.cols(); }

    /// Whether the dimensions and fold indices are consistent; those read from a file may not be.
    bool isConsistent() const;

    /// The masked drive of `frameCount` frames from `firstFrame`: one row per frame, one column per
    /// node.
    Matrix computeDrive(Index firstFrame, Index frameCount) const;

    /// Precomputes `cachedDrive` for reuse across runs, unless it would exceed 512 MB.
    void cacheDrive();

    /// Converts `frames`, one row per frame of every sequence, to one row per example.
    Matrix poolExamples(const Matrix& frames) const;
};

/// Adds to each node's drive a constant that is uniform on [-maxBias, maxBias].
void addMaskBias(nn::DenseLayer& mask, double maxBias, int seed);

struct SimulatedStates {
    Matrix states; ///< one row per example
    DriveStatistics drive;
};

SimulatedStates simulateStates(const TaskDataset& dataset, const Device& device,
                               const ReservoirNodeFactory& makeNode, const Job& job);

} // namespace oscilab::tasks
