#pragma once

#include "core/base/job.h"
#include "core/ising/machine.h"
#include "core/settings/setting.h"

namespace oscilab::ising {

enum class Problem { MaxCut, Colouring };
enum class SolverKind { Oscillator, Anneal, Digital };

struct SolverSettings {
    Problem problem = Problem::MaxCut;
    int colourCount = 3;
    SolverKind solver = SolverKind::Oscillator;
    int stepCount = 2000;
    double seconds = 0;   ///< if positive, it replaces the step count
    int replicaCount = 0; ///< 0 chooses it
    double noiseScale = 1;
    double lockingScale = 1;
    int seed = 1;

    int getLabelCount() const { return problem == Problem::MaxCut ? 2 : colourCount; }
};

Settings describeSettings(SolverSettings& settings);

/// The state after a stage of a run. An objective is a cut, or a number of conflicts.
struct Checkpoint {
    std::int64_t stepCount = 0;
    double seconds = 0;
    SchedulePoint controls;
    double meanObjective = 0; ///< over the replicas
    double bestObjective = 0; ///< of any replica so far
};

struct Solution {
    Labels labels;
    double objective = 0;                  ///< recounted from `labels`
    std::vector<double> replicaObjectives; ///< the best of each replica, likewise
    std::int64_t stepCount = 0;            ///< a colouring ends as soon as it has no conflict
    double seconds = 0;
    std::vector<Checkpoint> checkpoints;
    std::string noiseTitle;
    /// The best replica's phases at each checkpoint, where a turn is 256. Empty unless requested,
    /// or for a large graph.
    std::vector<std::vector<std::uint8_t>> frames;
};

/// Runs independent replicas on all cores. Unless `seconds` is set, the result depends only on the
/// graph and the settings. `engine` is used by SolverKind::Digital.
Solution solveGraph(const Graph& graph, const SolverSettings& settings, onn::Engine& engine,
                    const Job& job = {}, bool recordsFrames = false);

} // namespace oscilab::ising
