#pragma once

#include "core/experiment/lab.h"
#include "core/mlp/result_figures.h"

namespace oscilab {

/// Training of the delayed-adaptation MLP, as on the Learning page.
struct MlpConfig {
    static constexpr auto kind = "mlp";
    static constexpr FileFormat modelFormat = formats::perceptron;

    enum class ComparisonMode { DelaysAndSteps, PresetsAndUpdates, None };

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;

    /// A board computes in fixed point.
    void applyBoardDefaults() { training.rule.preset = mlp::Preset::Board; }

    /// Loads `weightsFile`; nullopt if it is empty.
    std::optional<mlp::Perceptron> loadInitialWeights() const;
    /// The two rule sets that the page compares. Each starts with `training.rule`.
    std::array<std::vector<mlp::LearningRule>, 2>
    makeComparisonRules(const mlp::NetworkShape& shape) const;

    mlp::TrainingSettings training;
    Path weightsFile; ///< initial weights, to resume training
    ComparisonMode comparison = ComparisonMode::DelaysAndSteps;
    mlp::ScoreKind score = mlp::ScoreKind::HeldOut;
    mlp::PipelineSettings pipeline;
    bool trainsComparisons = false; ///< also trains the rules of makeComparisonRules()
    /// If set, called before the first example and after each step. It may inspect the trainer, and
    /// returns the number of examples in the next step, or 0 to stop.
    std::function<int(mlp::Trainer&)> selectStepSize;
};

struct MlpResult {
    std::shared_ptr<const mlp::LearningTask> task;
    /// The run of `training.rule`, then the rest of the first comparison set, then of the second.
    std::vector<mlp::TrainingRun> runs;
    std::size_t firstSetSize = 1;

    const mlp::TrainingResult& getPrimaryResult() const { return runs.front().result; }
};

/// `onProgress` receives partial results, from any thread but never concurrently.
MlpResult run(const MlpConfig& config, const Backend& backend, const Job& job,
              const RunOptions& options = {},
              const std::function<void(const MlpResult&)>& onProgress = {});

ExperimentResult summariseResult(const MlpConfig& config, const MlpResult& mlpResult,
                                 const RunOptions& options = {});

} // namespace oscilab
