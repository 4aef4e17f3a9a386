#include "core/mlp/studies.h"

#include "core/base/stopwatch.h"
#include "core/math/parallel.h"

#include <cmath>
#include <mutex>
#include <set>

namespace oscilab::mlp {
namespace {

constexpr double progressIntervalSeconds = 0.05;

/// Advances `runs` in lockstep, in chunks whose size doubles until a chunk takes
/// progressIntervalSeconds.
void runInLockstep(std::span<TrainingRun> runs,
                   const std::function<Trainer(const LearningRule&)>& createTrainer, const Job& job,
                   const std::function<void(std::int64_t exampleCount)>& onChunkCompleted)
{
    std::vector<Trainer> trainers;
    trainers.reserve(runs.size());
    for (const TrainingRun& run : runs)
        trainers.push_back(createTrainer(run.rule));
    std::int64_t chunkSize = 64;
    for (std::int64_t processedCount = 0; !std::ranges::all_of(trainers, &Trainer::isFinished);) {
        const Stopwatch stopwatch;
        parallelFor(std::ssize(runs), [&](std::ptrdiff_t i) {
            trainers[i].advanceTraining(chunkSize, {{}, job.stopToken});
            runs[i].result = trainers[i].getResult();
        });
        onChunkCompleted(processedCount += chunkSize);
        if (stopwatch.getElapsedSeconds() < progressIntervalSeconds)
            chunkSize *= 2;
    }
}

} // namespace

TrainingContext::TrainingContext(TrainingSettings trainingSettings,
                                 std::optional<Perceptron> initialWeights)
    : settings(std::move(trainingSettings)),
      initialNetwork(std::move(initialWeights)),
      task(LearningTask::fromSettings(settings, initialNetwork ? &*initialNetwork : nullptr)),
      shape(initialNetwork ? initialNetwork->getShape()
                           : makeShape(settings, task->getInputCount(), task->getOutputCount()))
{
}

Trainer TrainingContext::createTrainer(const LearningRule& rule,
                                       const LearnerFactory& makeLearner) const
{
    TrainingSettings runSettings = settings;
    runSettings.rule = rule;
    return Trainer(runSettings, makeLearner, task, initialNetwork ? &*initialNetwork : nullptr);
}

std::vector<TrainingRun> compareRules(const TrainingContext& context,
                                      std::span<const LearningRule> rules,
                                      const LearnerFactory& makeLearner, bool sequential,
                                      const Job& job, const ProgressCallback& onProgress)
{
    const auto createTrainer = [&](const LearningRule& rule) {
        return context.createTrainer(rule, makeLearner);
    };
    std::vector<TrainingRun> runs;
    runs.reserve(rules.size());
    for (const LearningRule& rule : rules)
        runs.push_back({rule});

    const std::size_t groupSize = sequential ? 1 : runs.size();
    for (std::size_t firstIndex = 0; firstIndex < runs.size(); firstIndex += groupSize)
        runInLockstep(
            std::span(runs).subspan(firstIndex, groupSize), createTrainer, job,
            [&](std::int64_t processedCount) {
                const double fraction = std::min(1.0, static_cast<double>(processedCount) /
                                                          context.settings.exampleCount);
                job.reportProgress("Learning", (static_cast<double>(firstIndex) +
                                                fraction * static_cast<double>(groupSize)) /
                                                   static_cast<double>(runs.size()));
                if (onProgress)
                    onProgress(runs);
            });
    return runs;
}

PaperStudy reproducePaper(int exampleCount, int seed, const Job& job,
                          const std::function<void(const PaperStudy&)>& onProgress)
{
    PaperStudy study;
    const auto computeFigure = [&](std::vector<TrainingRun>& figure, double learningRate,
                                   int figureExampleCount, const Job& subJob) {
        std::vector<LearningRule> rules;
        rules.reserve(PaperStudy::delays.size());
        for (const int delay : PaperStudy::delays)
            rules.push_back({Preset::Paper, UpdateSchedule::Delayed, delay, learningRate});
        compareRules(TrainingContext({.exampleCount = figureExampleCount, .seed = seed}), rules,
                     makeSoftwareLearner, false, subJob, [&](const std::vector<TrainingRun>& runs) {
                         figure = runs;
                         if (onProgress)
                             onProgress(study);
                     });
    };
    computeFigure(study.figure9, 5e-4, std::max(1, exampleCount / 5),
                  job.makeSubJob("Figure", 0, 2));
    computeFigure(study.figure10, 1e-4, exampleCount, job.makeSubJob("Figure", 1, 2));
    return study;
}

StabilityMap computeStabilityMap(const TrainingContext& context, const Job& job,
                                 const std::function<void(const StabilityMap&)>& onProgress)
{
    constexpr int delayCount = 11;
    constexpr int learningRateCount = 12;
    StabilityMap map{{}, {}, Matrix::Constant(learningRateCount, delayCount, NAN)};
    for (int i = 0; i < delayCount; ++i)
        map.delays.push_back((1 << i) - 1);
    const double minLearningRate = context.settings.rule.preset == Preset::Paper ? 1e-4 : 1.0 / 256;
    for (int i = 0; i < learningRateCount; ++i)
        map.learningRates.push_back(std::ldexp(minLearningRate, i));

    std::mutex mutex;
    parallelFor(map.scores.size(), job, "Mapping", [&](std::ptrdiff_t cellIndex) {
        LearningRule rule = context.settings.rule;
        rule.learningRate = map.learningRates[cellIndex / delayCount];
        rule.delay = map.delays[cellIndex % delayCount];
        Trainer trainer = context.createTrainer(rule);
        trainer.disableIntermediateScoring();
        trainer.advanceTraining(context.settings.exampleCount, {{}, job.stopToken});
        const TrainingResult& result = trainer.getResult();

        const std::scoped_lock lock(mutex);
        map.scores(cellIndex) =
            result.divergence ? INFINITY : static_cast<float>(std::log10(result.getHeldOutNmse()));
        if (onProgress)
            onProgress(map);
    });
    return map;
}

std::optional<double> NetGain::getSecondsToGoal() const
{
    if (!result.examplesToGoal)
        return std::nullopt;
    return static_cast<double>(*result.examplesToGoal) / examplesPerSecond;
}

int getExampleBudget(Preset preset)
{
    return preset == Preset::Paper ? 25'000'000 : preset == Preset::General ? 1'000'000 : 100'000;
}

std::vector<NetGain> measureNetGains(TrainingContext context, const Pipeline& pipeline,
                                     const Job& job)
{
    const LearningRule baseRule = context.settings.rule;
    context.settings.exampleCount =
        std::max(context.settings.exampleCount, getExampleBudget(baseRule.preset));
    const auto fullRateDelayExamples =
        static_cast<int>(std::min<std::int64_t>(pipeline.getFullRateDelay(), maxDelay));

    std::vector<NetGain> gains;
    for (const int delay : std::set{0, baseRule.delay, fullRateDelayExamples}) {
        gains.push_back({{baseRule.preset, UpdateSchedule::Delayed, delay, baseRule.learningRate}});
        if (delay == baseRule.delay && delay > 0 && baseRule.preset != Preset::Board)
            gains.push_back(
                {{baseRule.preset, UpdateSchedule::Block, delay, baseRule.learningRate}});
    }
    parallelFor(std::ssize(gains), job, "Learning", [&](std::ptrdiff_t i) {
        Trainer trainer = context.createTrainer(gains[i].rule);
        while (!trainer.isFinished() && !trainer.getResult().examplesToGoal)
            trainer.advanceTraining(1024, {{}, job.stopToken});
        gains[i].examplesPerSecond = pipeline.getExamplesPerSecond(gains[i].rule);
        gains[i].result = trainer.getResult();
    });
    return gains;
}

} // namespace oscilab::mlp
