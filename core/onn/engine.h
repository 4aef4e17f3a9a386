#pragma once

#include "core/onn/incremental_learner.h"
#include "core/settings/setting.h"

#include <optional>
#include <string>

namespace oscilab::onn {

/// A recall that has not terminated after this many periods has Status::Timeout.
constexpr int maximumPeriods = 64;

/// Half a period, which is no limit.
constexpr int maxPhaseStep = ticksPerPeriod / 2;

enum class Status : std::uint8_t { Steady, Cycle, Timeout };

/// "steady", "cycle" or "timeout".
std::string_view toString(Status status);

struct RecallSettings {
    bool softStart = true;
    int phaseStep = maxPhaseStep; ///< the most ticks that a phase moves in one period
};

/// For display: a wrong pixel turns through every phase, so a recall takes about ten periods.
constexpr RecallSettings gradualRecall{.softStart = false, .phaseStep = 1};

Settings describeSettings(RecallSettings& settings);

struct Termination {
    Status status = Status::Timeout;
    int periods = 0; ///< includes the final period, excludes the soft start

    bool operator==(const Termination&) const = default;
};

struct RecallResult {
    Phases phases;
    Termination termination;

    bool operator==(const RecallResult&) const = default;
};

struct Trace {
    /// Element 0 is the initial state of period 1: the cue, or the result of the soft start.
    /// Element k is the phases after period k.
    std::vector<Phases> phases;
    Status status = Status::Timeout;

    RecallResult toRecallResult() const
    {
        return {phases.back(), {status, static_cast<int>(phases.size()) - 1}};
    }
    bool operator==(const Trace&) const = default;
};

struct RecallBatch {
    Phases phases; ///< the results, concatenated
    std::vector<Termination> terminations;
};

/// The weights learned by a board's processor, and the time taken for the new patterns.
struct OnChipLearning {
    Weights weights;
    double computeSeconds = 0;
    double transferSeconds = 0; ///< from the processor to the core
};

/// Periods of the optimisation mode, in which the neurons update one at a time, with noise.
struct NoisyPeriods {
    static constexpr int maxNoiseAmplitude = 1023;

    int periodCount = 1;
    int noiseAmplitude = 0; ///< the peak of a triangular distribution, in units of weight
    std::uint32_t seed = 1; ///< not 0
};

/// What an engine supports beyond recall with integer weights.
struct EngineFeatures {
    bool hasPhaseStep = false;
    bool hasOptimisation = false;
    bool hasFullPrecision = false;
};

/// The digital network of docs/oscillators.md, in software or on a board. All implementations give
/// bit-identical results. Not thread-safe. The public functions validate their arguments and throw
/// an Error, so an implementation receives only valid weights and cues.
class Engine {
public:
    virtual ~Engine() = default;

    /// Display name, such as "Software".
    virtual std::string name() const = 0;
    /// Maximum neuron count.
    virtual int capacity() const = 0;

    virtual EngineFeatures getFeatures() const { return {}; }

    /// Neuron count of the current weights, or 0 if none are set.
    int getNeuronCount() const { return neuronCount_; }
    void setWeights(const Weights& weights);
    /// Alternative to setWeights(): learns `patterns` on the engine's processor, sending only those
    /// that it has not yet learned. Returns nullopt, with no effect, if `patterns` is empty, `rule`
    /// is not incremental or the engine has no processor.
    std::optional<OnChipLearning> learnOnChip(std::span<const Pattern> patterns, Rule rule,
                                              int weightBits = maximumWeightBits);

    RecallResult recallCue(PhaseView cue, const RecallSettings& settings);
    /// Like recallCue(), but returns the phases after each period.
    Trace traceRecall(PhaseView cue, const RecallSettings& settings);
    /// `cues` is the concatenation of all cues.
    RecallBatch recallBatch(PhaseView cues, const RecallSettings& settings);

    /// Returns the phases, each white or black, after `periods` from `phases`.
    Phases optimisePhases(PhaseView phases, const NoisyPeriods& periods);

private:
    virtual void loadWeights(const Weights& weights) = 0;
    virtual bool hasProcessor() const { return false; }
    /// Learns the patterns on the engine's processor. Called only if hasProcessor() is true.
    virtual OnChipLearning learnOnDevice(std::span<const Pattern>, Rule, int /*weightBits*/)
    {
        return {};
    }
    /// Recalls one cue for each element of `terminations`; `results` has the same size as `cues`.
    virtual void run(PhaseView cues, const RecallSettings& settings, std::span<Phase> results,
                     std::span<Termination> terminations) = 0;
    virtual Trace runTraced(PhaseView cue, const RecallSettings& settings) = 0;

    /// Called only with EngineFeatures::hasOptimisation.
    virtual void runOptimisation(std::span<Phase> /*phases*/, const NoisyPeriods&) {}

    void requireFeature(bool isSupported, std::string_view featureName) const;
    void checkSettings(const RecallSettings& settings) const;
    void checkCapacity(int neuronCount) const;
    void checkCues(PhaseView cues, std::size_t cueCount) const;

    int neuronCount_ = 0;
};

} // namespace oscilab::onn
