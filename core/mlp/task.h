#pragma once

#include "core/mlp/kernels.h"
#include "core/mlp/perceptron.h"

#include <memory>
#include <optional>

namespace oscilab::mlp {

/// One row per example.
struct ExampleBatch {
    Matrix inputs;
    Matrix targets;
};

/// The target function or dataset, in network units. Any number of trainers may share one instance.
struct LearningTask {
    TaskKind kind = TaskKind::Dft;
    Matrix transform;         ///< dft and control: targets = f(inputs) * transform
    ExampleBatch trainingSet; ///< table: the training rows
    ExampleBatch heldOut;     ///< excluded from training
    double targetPower = 1;   ///< mean of |target - mean target|^2; the NMSE denominator
    ColumnScaling inputScaling;
    ColumnScaling targetScaling;
    // Only for a table.
    std::shared_ptr<const TableSchema> schema;
    std::vector<ImportReport> importReports; ///< the last one also describes the split
    bool isHeldOutByTime = false;

    /// Loads the table if the task is TaskKind::Table. If `initialNetwork` is given, its scaling is
    /// reused.
    static std::shared_ptr<const LearningTask>
    fromSettings(const TrainingSettings& settings, const Perceptron* initialNetwork = nullptr);

    int getInputCount() const { return static_cast<int>(heldOut.inputs.cols()); }
    int getOutputCount() const { return static_cast<int>(heldOut.targets.cols()); }

    /// The NMSE of `outputs` against the held-out targets.
    double computeHeldOutNmse(const Matrix& outputs) const;
    /// The fraction of held-out examples that `network` classifies correctly; nullopt unless the
    /// target is one text column.
    std::optional<double> computeHeldOutAccuracy(const Perceptron& network) const;
    /// `importReports` as text; empty if there are none.
    std::string formatImportReports() const;
};

/// The matrix of X[k] = sum of x[n] exp(-2 pi i k n / pointCount), with one row per input; real
/// parts precede imaginary parts.
Matrix makeDftMatrix(int pointCount);

/// An unbounded stream of a task's examples: newly generated ones, or the table's rows, reshuffled
/// in each epoch.
class ExampleStream {
public:
    ExampleStream(const LearningTask& task, int seed, std::uint64_t stream = 1);

    /// Overwrites `examples` with the next `count` examples; `count` must be a multiple of 32.
    void fillBatch(ExampleBatch& examples, Index count);

private:
    const LearningTask* task_;
    RandomGenerator random_;
    NormalGeneratorState normalState_{};
    std::vector<Index> order_;
    std::size_t nextIndex_ = 0;
};

} // namespace oscilab::mlp
