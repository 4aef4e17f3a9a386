#include "core/onn/trial.h"

namespace oscilab::onn {
namespace {

Trajectory runSeededAnalogueModel(const Network& network, PhaseView cue, AnalogueSettings analogue,
                                  int seed, const Job& job)
{
    analogue.seed = seed;
    return computeAnalogueTrajectory(network, cue, analogue, job);
}

} // namespace

bool matchesPattern(PhaseView phases, Termination termination, const Pattern& expected)
{
    return termination.status == Status::Steady &&
           std::ranges::equal(phases, expected, {}, toPixel);
}

Phases makeCue(const Phases& image, Grid grid, const TrialSettings& settings)
{
    RandomGenerator random(settings.seed);
    return corruptPhases(image, grid, settings.corruption, random);
}

RecallTrial runTrial(const std::shared_ptr<const Network>& network, const Phases& image,
                     const TrialSettings& settings, Engine& engine, const Job& job,
                     bool recordsTrajectory)
{
    RecallTrial trial{.network = network,
                      .model = settings.model,
                      .sourceIndex = findStoredPattern(network->storedPatterns, toPattern(image))};
    const Phases cue = makeCue(image, network->grid, settings);
    if (settings.model == OscillatorModel::Analogue) {
        trial.trajectory =
            runSeededAnalogueModel(*network, cue, settings.analogue, settings.seed, job);
    } else {
        trial.engineName = engine.name();
        if (recordsTrajectory)
            trial.trajectory = computeDigitalTrajectory(*network, cue, settings.recall, engine);
        else
            trial.trajectory.recall = engine.recallCue(cue, settings.recall);
    }
    trial.classification = classifyRecall(network->storedPatterns, trial.trajectory.recall);
    return trial;
}

double measureRecallRate(const Network& network, const TrialSettings& settings, int trialCount,
                         Engine& engine, const Job& job)
{
    RandomGenerator random(settings.seed, 1 << 20);
    RandomGenerator noiseRandom(settings.seed, 1 << 21);
    int correctCount = 0;
    for (int trialIndex = 0; trialIndex < trialCount; ++trialIndex) {
        job.reportProgress("Recalling", static_cast<double>(trialIndex) / trialCount);
        const Pattern& expected =
            network.storedPatterns[trialIndex % network.storedPatterns.size()].pattern;
        const Phases cue =
            corruptPhases(toPhases(expected), network.grid, settings.corruption, random);
        const RecallResult recall = settings.model == OscillatorModel::Analogue
                                        ? runSeededAnalogueModel(network, cue, settings.analogue,
                                                                 noiseRandom.sampleIndex(1 << 30),
                                                                 {.stopToken = job.stopToken})
                                              .recall
                                        : engine.recallCue(cue, settings.recall);
        correctCount += matchesPattern(recall.phases, recall.termination, expected) ? 1 : 0;
    }
    return static_cast<double>(correctCount) / trialCount;
}

} // namespace oscilab::onn
