#include "core/onn/capacity_studies.h"

#include "core/base/numbers.h"
#include "core/base/stopwatch.h"
#include "core/math/parallel.h"
#include "core/onn/trial.h"

#include <mutex>

namespace oscilab::onn {
namespace {

std::vector<StoredPattern> generateRandomPatterns(int count, int neuronCount,
                                                  RandomGenerator& random)
{
    std::vector<StoredPattern> storedPatterns(count);
    for (StoredPattern& storedPattern : storedPatterns)
        storedPattern.pattern = generateRandomPattern(neuronCount, random);
    return storedPatterns;
}

struct TrialTotals {
    int correctCount = 0;
    double seconds = 0;
};

/// Runs trials `first` to `end - 1`; trial t corrupts the stored pattern at index t mod the pattern
/// count.
void runTrials(const Network& network, const CapacitySettings& settings, int first, int end,
               Engine& engine, RandomGenerator& random, TrialTotals& totals)
{
    const int n = network.grid.getNeuronCount();
    const auto getExpectedPattern = [&](int trialIndex) -> const Pattern& {
        return network.storedPatterns[trialIndex % network.storedPatterns.size()].pattern;
    };
    Phases cues;
    for (int trialIndex = first; trialIndex < end; ++trialIndex) {
        const Phases cue = corruptPhases(toPhases(getExpectedPattern(trialIndex)), network.grid,
                                         settings.corruption, random);
        cues.insert(cues.end(), cue.begin(), cue.end());
    }
    const Stopwatch stopwatch;
    const RecallBatch batch = engine.recallBatch(cues, settings.recall);
    totals.seconds += stopwatch.getElapsedSeconds();
    for (int k = 0; k < end - first; ++k)
        totals.correctCount += matchesPattern(PhaseView(batch.phases).subspan(k * n, n),
                                              batch.terminations[k], getExpectedPattern(first + k));
}

RecallCurves sweepRules(CapacitySettings& settings, std::vector<double> parameterValues,
                        const std::function<void(double)>& setParameter, Engine& engine,
                        const Job& job, std::string_view stage)
{
    RecallCurves curves{std::move(parameterValues)};
    for (const double parameterValue : curves.parameterValues) {
        job.reportProgress(stage, parameterValue / curves.parameterValues.back());
        setParameter(parameterValue);
        for (std::size_t r = 0; r < allRules.size(); ++r) {
            settings.learning.rule = allRules[r];
            curves.rates[r].push_back(static_cast<float>(
                measureCapacity(settings, engine, {.stopToken = job.stopToken}).recallRate));
        }
    }
    return curves;
}

} // namespace

Settings describeSettings(CapacitySettings& settings)
{
    return {
        {{"neurons", "Neurons", "", "The number of neurons in the network."},
         settings.neuronCount,
         2,
         maximumNeurons},
        {{"patterns", "Patterns", "", "The number of random patterns to store."},
         settings.patternCount,
         1,
         maximumPatterns},
        {{"trials", "Trials", "", "The total number of corrupted cues to recall."},
         settings.trialCount,
         1,
         100'000'000},
        {{"draws", "Draws", "",
          "The number of random pattern sets over which the trials are distributed."},
         settings.drawCount,
         1,
         10'000},
        makeSeedSetting(settings.seed),
    };
}

CapacityResult measureCapacity(const CapacitySettings& settings, Engine& engine, const Job& job)
{
    constexpr int batchSize = 2048;
    const bool isBuiltIn = !settings.patternSetName.empty();
    const PatternSet set = isBuiltIn ? loadPatternSet(settings.patternSetName)
                                     : PatternSet{makeSquarestGrid(settings.neuronCount)};
    const int patternCount =
        isBuiltIn ? static_cast<int>(set.images.size()) : settings.patternCount;
    // Limits `drawCount` so that every learned pattern is tested by at least one cue.
    const int drawCount =
        isBuiltIn ? 1 : std::clamp(settings.trialCount / patternCount, 1, settings.drawCount);

    std::mutex engineMutex;
    TrialTotals totals;
    int completedCount = 0;
    parallelFor(drawCount, [&](std::ptrdiff_t drawIndex) {
        RandomGenerator random(settings.seed, drawIndex);
        const Network network = learnNetwork(
            set.grid,
            isBuiltIn ? toStoredPatterns(set)
                      : generateRandomPatterns(patternCount, settings.neuronCount, random),
            settings.learning, {.stopToken = job.stopToken});

        const std::scoped_lock lock(engineMutex);
        engine.setWeights(network.weights);
        const int end = static_cast<int>(settings.trialCount * (drawIndex + 1) / drawCount);
        for (int first = static_cast<int>(settings.trialCount * drawIndex / drawCount); first < end;
             first += batchSize) {
            const int count = std::min(batchSize, end - first);
            runTrials(network, settings, first, first + count, engine, random, totals);
            job.reportProgress("Recalling",
                               static_cast<double>(completedCount += count) / settings.trialCount);
        }
    });
    return {set.grid.getNeuronCount(), patternCount,
            static_cast<double>(totals.correctCount) / settings.trialCount,
            settings.trialCount / totals.seconds};
}

RecallCurves measureRecallVersusLoad(CapacitySettings settings, Engine& engine, const Job& job)
{
    const int step = computeCeilDiv(settings.neuronCount, 25);
    const int maxPatternCount =
        std::min(computeCeilDiv(7 * settings.neuronCount, 10), maximumPatterns);
    std::vector<double> patternCounts{1};
    for (int count = std::max(step, 2); count <= maxPatternCount; count += step)
        patternCounts.push_back(count);
    const auto setPatternCount = [&](double count) {
        settings.patternCount = static_cast<int>(count);
    };
    return sweepRules(settings, patternCounts, setPatternCount, engine, job, "Varying the load");
}

RecallCurves measureRecallVersusCorruption(CapacitySettings settings, Engine& engine,
                                           const Job& job)
{
    constexpr int stepCount = 20;
    const double maxAmount = settings.corruption.kind == Corruption::Kind::Flip ? 0.5 : 1;
    std::vector<double> amounts(stepCount + 1);
    for (int step = 0; step <= stepCount; ++step)
        amounts[step] = maxAmount * step / stepCount;
    const auto setCorruptionAmount = [&](double amount) { settings.corruption.amount = amount; };
    return sweepRules(settings, amounts, setCorruptionAmount, engine, job, "Varying the damage");
}

PaperExperiment runPaperExperiment(Engine& engine)
{
    PaperExperiment experiment{loadPatternSet("paper-tests")};
    const std::vector<StoredPattern> digits = toStoredPatterns(loadPatternSet("digits-5x3"));
    for (const Rule rule : {Rule::Hebbian, Rule::Storkey}) {
        IncrementalLearner learner(experiment.testSet.grid.getNeuronCount(), rule);
        std::vector<Pattern> learnedPatterns;
        for (const StoredPattern& digit : digits) {
            learner.learnPattern(learnedPatterns.emplace_back(digit.pattern));
            if (!engine.learnOnChip(learnedPatterns, rule))
                engine.setWeights(learner.getWeights());
            PaperExperiment::LearningStage stage{rule, learner.getPatternCount()};
            for (const NamedImage& image : experiment.testSet.images) {
                const StoredPattern& expected =
                    digits[stage.isCorrect.size() / PaperExperiment::imagesPerDigit];
                RecallResult recall = engine.recallCue(image.phases, {.softStart = false});
                stage.isCorrect.push_back(
                    matchesPattern(recall.phases, recall.termination, expected.pattern));
                stage.recalls.push_back(std::move(recall));
            }
            experiment.stages.push_back(std::move(stage));
        }
    }
    return experiment;
}

} // namespace oscilab::onn
