#pragma once

#include "core/mlp/pipeline.h"
#include "core/mlp/training.h"

// Comparisons of several training runs on one task.
namespace oscilab::mlp {

/// State common to all runs: everything except the learning rule.
struct TrainingContext {
    /// Loads the table if the task is TaskKind::Table.
    TrainingContext(TrainingSettings trainingSettings,
                    std::optional<Perceptron> initialWeights = {});

    Trainer createTrainer(const LearningRule& rule,
                          const LearnerFactory& makeLearner = makeSoftwareLearner) const;

    TrainingSettings settings;
    std::optional<Perceptron> initialNetwork;
    std::shared_ptr<const LearningTask> task;
    NetworkShape shape;
};

struct TrainingRun {
    LearningRule rule;
    TrainingResult result; ///< its curve is empty until the run has started
};

/// Called periodically with the current state of every run, from any thread but never concurrently.
using ProgressCallback = std::function<void(const std::vector<TrainingRun>&)>;

/// Trains once for each of `rules`, on the same examples. In software the runs advance in parallel
/// on all cores; set `sequential` for a board, which holds one network.
std::vector<TrainingRun> compareRules(const TrainingContext& context,
                                      std::span<const LearningRule> rules,
                                      const LearnerFactory& makeLearner, bool sequential,
                                      const Job& job, const ProgressCallback& onProgress = {});

/// The paper's figure 9 (learning rate 5e-4), and its figure 10 and NMSE table (1e-4), each for
/// five delays.
struct PaperStudy {
    static constexpr std::array<int, 5> delays{1, 11, 21, 31, 41};
    /// One value per element of `delays`; the fourth is unknown.
    static constexpr std::array<std::optional<double>, 5> publishedNmse{
        1.8575e-3, 1.8735e-3, 1.8909e-3, std::nullopt, 1.9301e-3};
    static constexpr int exampleCount = 50'000'000; ///< for the table; figure 9 uses a fifth

    std::vector<TrainingRun> figure9;
    std::vector<TrainingRun> figure10;
};

PaperStudy reproducePaper(int exampleCount, int seed, const Job& job,
                          const std::function<void(const PaperStudy&)>& onProgress = {});

/// Convergence of a preset as a function of learning rate and delay.
struct StabilityMap {
    std::vector<int> delays;           ///< 0, 1, 3, 7 ...
    std::vector<double> learningRates; ///< geometric, with ratio 2
    /// One row per learning rate and one column per delay: log10 of the final held-out NMSE,
    /// infinity if the run diverged, or NaN if it has not completed.
    Matrix scores;
};

/// Each cell is a complete software training run with the settings of `context`.
StabilityMap computeStabilityMap(const TrainingContext& context, const Job& job,
                                 const std::function<void(const StabilityMap&)>& onProgress = {});

/// Net effect of a delay on a pipeline: throughput is higher, but more examples are required.
struct NetGain {
    LearningRule rule;
    double examplesPerSecond = 0;
    TrainingResult result;

    /// Returns std::nullopt if the goal was not reached.
    std::optional<double> getSecondsToGoal() const;
};

/// Several times the example count that `preset` typically requires to reach the goal.
int getExampleBudget(Preset preset);

/// Evaluates delay 0, the delay of `context` with both update schedules, and the minimum delay that
/// fills `pipeline`. Each run trains in software until it reaches the goal, for at most the larger
/// of the example count of `context` and getExampleBudget().
std::vector<NetGain> measureNetGains(TrainingContext context, const Pipeline& pipeline,
                                     const Job& job);

} // namespace oscilab::mlp
