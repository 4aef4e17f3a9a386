#pragma once

#include "core/onn/analogue.h"
#include "core/onn/corruption.h"

#include <memory>

namespace oscilab::onn {

/// Corruption and recall settings for one trial.
struct TrialSettings {
    Corruption corruption{.amount = 0.3};
    int seed = 1;
    OscillatorModel model = OscillatorModel::Digital;
    RecallSettings recall;
    AnalogueSettings analogue;
};

/// The result of one recall.
struct RecallTrial {
    std::shared_ptr<const Network> network;
    std::vector<int> unstableIndices; ///< into storedPatterns; runTrial() leaves it empty
    OscillatorModel model;
    std::string engineName;
    std::optional<int> sourceIndex; ///< the stored pattern that equals the input image, if any
    Trajectory trajectory;
    RecallClassification classification;
};

/// Whether a recall reached a steady state whose pixels equal `expected`.
bool matchesPattern(PhaseView phases, Termination termination, const Pattern& expected);

Phases makeCue(const Phases& image, Grid grid, const TrialSettings& settings);

/// Corrupts `image` and recalls it. `engine` must have the weights of `network` loaded.
RecallTrial runTrial(const std::shared_ptr<const Network>& network, const Phases& image,
                     const TrialSettings& settings, Engine& engine, const Job& job,
                     bool recordsTrajectory = true);

/// The fraction of `trialCount` corrupted cues that are recalled exactly. The cues are made from
/// the stored patterns in round-robin order.
double measureRecallRate(const Network& network, const TrialSettings& settings, int trialCount,
                         Engine& engine, const Job& job);

} // namespace oscilab::onn
