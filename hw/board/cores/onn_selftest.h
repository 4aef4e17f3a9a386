#pragma once

#include "core/base/job.h"
#include "core/onn/engine.h"

#include <array>

namespace oscilab {

struct OnnSelftestSettings {
    int recallCount = 200;
    int maxNeuronCount = 100;
    bool testsModes = true; ///< phase steps and optimisation, which an older design lacks
};

struct OnnComparison {
    int recallCount = 0;
    std::array<int, 3> statusCounts{}; ///< recall count per onn::Status
    std::string difference;            ///< the first mismatch; empty if none
};

struct LearningComparison {
    int stepCount = 0;
    /// Mean times per step on the paper's 15 neurons, measured by the board.
    double computeSeconds = 0;
    double transferSeconds = 0;
    std::string difference; ///< the first mismatch; empty if none
};

/// Compares `engine` with the software, period by period, on random networks and cues. Stops at the
/// first mismatch.
OnnComparison compareOnn(onn::Engine& engine, const OnnSelftestSettings& settings, int seed,
                         const Job& job = {});

/// Learns random patterns incrementally with both rules, and compares the weights and recall with
/// the software. `engine` must support on-chip learning.
LearningComparison compareLearning(onn::Engine& engine, const OnnSelftestSettings& settings,
                                   int seed, const Job& job = {});

} // namespace oscilab
