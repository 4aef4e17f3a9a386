#include "core/onn/engine.h"

#include "core/base/error.h"

#include <array>
#include <format>
#include <numeric>

namespace oscilab::onn {

std::string_view toString(Status status)
{
    constexpr std::array names{"steady", "cycle", "timeout"};
    return names[static_cast<std::size_t>(status)];
}

Settings describeSettings(RecallSettings& settings)
{
    return {{{"soft-start", "Soft start", "",
              "Before the first period, weight each pixel by its distance from mid-grey."},
             settings.softStart},
            {{"phase-step", "Phase step", "ticks",
              "The furthest that a phase moves in one period. 8 is no limit; with 1, a wrong pixel "
              "takes eight periods to turn."},
             settings.phaseStep,
             1,
             maxPhaseStep}};
}

void Engine::requireFeature(bool isSupported, std::string_view featureName) const
{
    if (!isSupported)
        throw Error(std::format("{} does not support {}.", name(), featureName),
                    "Use the software engine, or a design that supports it.");
}

void Engine::checkSettings(const RecallSettings& settings) const
{
    if (settings.phaseStep < 1 || settings.phaseStep > maxPhaseStep)
        throw Error(std::format("Invalid phase step {}.", settings.phaseStep), "Use 1 to 8.");
    if (settings.phaseStep < maxPhaseStep)
        requireFeature(getFeatures().hasPhaseStep, "a \"phase-step\" below 8");
}

void Engine::checkCapacity(int neuronCount) const
{
    checkNeuronCount(neuronCount);
    if (neuronCount > capacity())
        throw Error(std::format("{} supports at most {} neurons, but the network has {}.", name(),
                                capacity(), neuronCount),
                    "Use a smaller grid, or the software engine.");
}

void Engine::setWeights(const Weights& weights)
{
    checkCapacity(weights.getNeuronCount());
    if (weights.isFullPrecision())
        requireFeature(getFeatures().hasFullPrecision, "full-precision weights");
    neuronCount_ = 0; // a failed load leaves the weights invalid
    loadWeights(weights);
    neuronCount_ = weights.getNeuronCount();
}

std::optional<OnChipLearning> Engine::learnOnChip(std::span<const Pattern> patterns, Rule rule,
                                                  int weightBits)
{
    if (patterns.empty() || !isIncremental(rule) || !hasProcessor())
        return std::nullopt;
    const int neuronCount = static_cast<int>(patterns.front().size());
    checkCapacity(neuronCount);
    for (const Pattern& pattern : patterns)
        checkPattern(pattern, neuronCount);
    neuronCount_ = 0;
    OnChipLearning learned = learnOnDevice(patterns, rule, weightBits);
    neuronCount_ = neuronCount;
    return learned;
}

RecallResult Engine::recallCue(PhaseView cue, const RecallSettings& settings)
{
    checkSettings(settings);
    checkCues(cue, 1);
    RecallResult result{Phases(cue.size())};
    run(cue, settings, result.phases, {&result.termination, 1});
    return result;
}

Trace Engine::traceRecall(PhaseView cue, const RecallSettings& settings)
{
    checkSettings(settings);
    checkCues(cue, 1);
    return runTraced(cue, settings);
}

RecallBatch Engine::recallBatch(PhaseView cues, const RecallSettings& settings)
{
    const std::size_t cueCount = cues.size() / std::max(neuronCount_, 1);
    checkSettings(settings);
    checkCues(cues, cueCount);
    RecallBatch batch{Phases(cues.size()), std::vector<Termination>(cueCount)};
    run(cues, settings, batch.phases, batch.terminations);
    return batch;
}

Phases Engine::optimisePhases(PhaseView phases, const NoisyPeriods& periods)
{
    requireFeature(getFeatures().hasOptimisation, "the optimisation mode");
    checkCues(phases, 1);
    if (periods.periodCount < 1 || periods.seed == 0 || periods.noiseAmplitude < 0 ||
        periods.noiseAmplitude > NoisyPeriods::maxNoiseAmplitude)
        throw Error(std::format("Invalid period count {}, noise amplitude {} or seed {}.",
                                periods.periodCount, periods.noiseAmplitude, periods.seed),
                    "Use at least 1 period, an amplitude from 0 to 1023, and a nonzero seed.");
    Phases result(phases.begin(), phases.end());
    runOptimisation(result, periods);
    return result;
}

void Engine::checkCues(PhaseView cues, std::size_t cueCount) const
{
    if (neuronCount_ == 0)
        throw Error("The engine has no weights loaded.", "Learn a pattern first.");
    if (cues.size() != cueCount * neuronCount_)
        throw Error(std::format("The cue data has {} phases, but the network has {} neurons.",
                                cues.size(), neuronCount_),
                    "Provide one phase for each neuron.");
    // 64 independent OR accumulators let the compiler pipeline several SIMD vectors.
    std::array<Phase, 64> accumulators{};
    for (; cues.size() >= accumulators.size(); cues = cues.subspan(accumulators.size()))
        for (std::size_t i = 0; i < accumulators.size(); ++i)
            accumulators[i] |= cues[i];
    const auto reduceBitwiseOr = [](PhaseView phases) {
        return std::accumulate(phases.begin(), phases.end(), 0, std::bit_or());
    };
    if ((reduceBitwiseOr(accumulators) | reduceBitwiseOr(cues)) >= ticksPerPeriod)
        throw Error("A phase in the cue is out of range.", "Use phases from 0 to 15.");
}

} // namespace oscilab::onn
