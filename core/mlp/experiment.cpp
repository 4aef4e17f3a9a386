#include "core/mlp/experiment.h"

#include "core/mlp/perceptron_file.h"

#include <format>

namespace oscilab {
namespace {

/// One row per held-out example, in the table's units; and one row per point of the learning curve.
void addExampleArrays(const mlp::LearningTask& task, const mlp::TrainingResult& trainingResult,
                      std::map<std::string, Matrix>& arrays)
{
    arrays["inputs"] = task.inputScaling.toRaw(task.heldOut.inputs);
    arrays["targets"] = task.targetScaling.toRaw(task.heldOut.targets);
    arrays["outputs"] =
        task.targetScaling.toRaw(trainingResult.network.predictOutputs(task.heldOut.inputs));
    Matrix& curve = arrays["curve"];
    curve.resize(std::ssize(trainingResult.curve), 3);
    for (Index row = 0; const mlp::CurvePoint& point : trainingResult.curve)
        curve.row(row++) << static_cast<float>(point.exampleCount),
            static_cast<float>(point.heldOutNmse), static_cast<float>(point.nmse);
}

} // namespace

Settings MlpConfig::getSettings()
{
    Settings all = concatSettings(
        {describeSettings(training),
         {{{"weights", "Initial weights", "", "Continue from these weights, in their shape."},
           weightsFile},
          {{"compare", "Compare", "",
            "The additional runs that the page trains on the same examples: other delays and "
            "learning rates, the other presets and the other update schedule, or none."},
           comparison,
           {"delays", "presets", "nothing"}},
          {{"curve", "Curves", "",
            "held-out evaluates the weights on examples excluded from training. windowed is the "
            "paper's moving average of the training errors, which lags by 10,000 examples."},
           score,
           {"held-out", "windowed"}}},
         describeSettings(pipeline)});
    addCondition(all, {"layers", "hidden", "hidden-2", "hidden-3", "activation"},
                 "without initial weights", [this] { return weightsFile.empty(); });
    addCondition(all, {"compare"}, "on the Learning page", [] { return false; });
    return all;
}

std::vector<MetricDescriptor> MlpConfig::getMetrics() const
{
    return {{"log_nmse", "log10 NMSE, held out"},
            {"nmse", "NMSE, windowed"},
            {"examples_to_goal", "Examples to the goal"},
            {"diverged", "Diverged"},
            {"seconds_to_goal", "The pipeline's time to the goal (s)"},
            {"latency", "The pipeline's latency (clocks)"},
            {"multipliers", "The pipeline's multipliers"}};
}

std::optional<mlp::Perceptron> MlpConfig::loadInitialWeights() const
{
    return weightsFile.empty() ? std::nullopt : std::optional(mlp::loadPerceptron(weightsFile));
}

std::array<std::vector<mlp::LearningRule>, 2>
MlpConfig::makeComparisonRules(const mlp::NetworkShape& shape) const
{
    const mlp::LearningRule& baseRule = training.rule;
    std::array<std::vector<mlp::LearningRule>, 2> ruleSets{{{baseRule}, {baseRule}}};
    if (comparison == ComparisonMode::DelaysAndSteps) {
        for (const int delay : {0, 11, 41, 639})
            if (delay != baseRule.delay)
                ruleSets[0].push_back(
                    {baseRule.preset, baseRule.schedule, delay, baseRule.learningRate});
        for (const double factor : {0.25, 4.0, 16.0})
            if (const double step = factor * resolveLearningRate(baseRule, shape);
                step >= 1e-6 && step <= 128)
                ruleSets[1].push_back({baseRule.preset, baseRule.schedule, baseRule.delay, step});
    } else if (comparison == ComparisonMode::PresetsAndUpdates) {
        for (const auto preset : {mlp::Preset::Paper, mlp::Preset::General, mlp::Preset::Linear})
            if (preset != baseRule.preset)
                ruleSets[0].push_back({preset, baseRule.schedule, baseRule.delay});
        const auto otherSchedule = baseRule.schedule == mlp::UpdateSchedule::Block
                                       ? mlp::UpdateSchedule::Delayed
                                       : mlp::UpdateSchedule::Block;
        if (baseRule.preset != mlp::Preset::Board)
            ruleSets[1].push_back(
                {baseRule.preset, otherSchedule, baseRule.delay, baseRule.learningRate});
    }
    return ruleSets;
}

MlpResult run(const MlpConfig& config, const Backend& backend, const Job& job,
              const RunOptions& /*options*/,
              const std::function<void(const MlpResult&)>& onProgress)
{
    const mlp::TrainingContext context(config.training, config.loadInitialWeights());
    MlpResult result{context.task};
    if (config.selectStepSize) {
        mlp::Trainer trainer =
            context.createTrainer(config.training.rule, backend.getLearnerFactory());
        for (int stepSize = config.selectStepSize(trainer); stepSize > 0 && !trainer.isFinished();
             stepSize = config.selectStepSize(trainer))
            trainer.advanceTraining(stepSize, job);
        result.runs = {{config.training.rule, trainer.getResult()}};
        return result;
    }
    std::vector rules{config.training.rule};
    if (config.trainsComparisons) {
        const auto [firstSet, secondSet] = config.makeComparisonRules(context.shape);
        rules = firstSet;
        rules.append_range(std::span(secondSet).subspan(1));
        result.firstSetSize = firstSet.size();
    }
    mlp::ProgressCallback reportRuns;
    if (onProgress)
        reportRuns = [&](const std::vector<mlp::TrainingRun>& runs) {
            onProgress({context.task, runs, result.firstSetSize});
        };
    result.runs = compareRules(context, rules, backend.getLearnerFactory(), backend.isOnBoard(),
                               job, reportRuns);
    return result;
}

ExperimentResult summariseResult(const MlpConfig& config, const MlpResult& mlpResult,
                                 const RunOptions& options)
{
    const mlp::TrainingResult& trainingResult = mlpResult.getPrimaryResult();
    const mlp::Pipeline hardware = makePipeline(trainingResult.network.getShape(), config.pipeline);
    const double logNmse = std::log10(trainingResult.getHeldOutNmse());
    ExperimentResult result{
        {{"log_nmse", logNmse},
         {"nmse", trainingResult.getNmse()},
         {"diverged", trainingResult.divergence.has_value()},
         {"latency", hardware.latency},
         {"multipliers", hardware.getMultiplierCount()}},
        trainingResult.divergence
            ? trainingResult.divergence->what()
            : std::format("After {} examples, log10 NMSE on held-out ones is {:.2f}.",
                          mlp::formatWithSeparators(trainingResult.exampleCount), logNmse)};
    if (trainingResult.examplesToGoal) {
        const auto examplesToGoal = static_cast<double>(*trainingResult.examplesToGoal);
        result.values["examples_to_goal"] = examplesToGoal;
        result.values["seconds_to_goal"] =
            examplesToGoal / hardware.getExamplesPerSecond(config.training.rule);
        result.summary += std::format(" The goal took {} examples.",
                                      mlp::formatWithSeparators(*trainingResult.examplesToGoal));
    }
    if (const auto accuracy = mlpResult.task->computeHeldOutAccuracy(trainingResult.network))
        result.summary += std::format(" The held-out accuracy is {:.1f} %.", 100 * *accuracy);
    if (mlpResult.task->schema)
        result.summary += ' ' + mlpResult.task->formatImportReports();
    result.hasDiverged = trainingResult.divergence.has_value();
    if (options.includesModel)
        result.saveModel = [trainingResult, settings = config.training](const Path& path) {
            if (trainingResult.divergence && exists(path))
                throw Error(std::format("The training diverged, so \"{}\" was not replaced.",
                                        path.string()),
                            "Save its best weights under a new name.");
            savePerceptron(path, trainingResult.network, settings);
        };
    if (options.includesDetails) {
        const mlp::NetworkSnapshot& lastSnapshot = *trainingResult.curve.back().snapshot;
        result.figures = {makeCurvesFigure({mlpResult.runs.data(), 1}, config.score),
                          mlp::makeLinearMapFigure(lastSnapshot.linearMap),
                          makeOutputsFigure(*mlpResult.task, lastSnapshot)};
        addExampleArrays(*mlpResult.task, trainingResult, result.arrays);
        for (std::size_t l = 0; l < trainingResult.network.layers.size(); ++l) {
            result.arrays[std::format("weights{}", l + 1)] =
                trainingResult.network.layers[l].weights;
            result.arrays[std::format("bias{}", l + 1)] = trainingResult.network.layers[l].bias;
        }
    }
    return result;
}

} // namespace oscilab
