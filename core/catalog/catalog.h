#pragma once

#include "core/experiment/saved_run.h"
#include "core/experiment/sweep/sweep_plan.h"

// The list of labs, and the operations that look one up by an experiment's kind.
namespace oscilab {

/// Such as "speech" and "onn".
std::vector<std::string> listExperimentKinds();

/// Throws an Error if there is no such kind. `engineName` is Backend::getName(), since some
/// defaults differ on a board.
RunnerFactory getRunnerFactory(const std::string& kind,
                               const std::string& engineName = Backend::softwareName);

std::unique_ptr<ExperimentRunner> makeRunner(const Experiment& experiment);

/// Accepts an experiment file or a saved run. Throws an Error that names the file and any invalid
/// key.
Experiment loadExperiment(const Path& path);

/// Runs `experiment`, and records the value of every setting and the hash of every input.
SavedRun runExperiment(const Experiment& experiment, const Backend& backend, const Job& job,
                       const RunOptions& options = {});

/// The same for a `result` that the caller has computed with the lab's own run().
SavedRun makeSavedRun(const Experiment& experiment, ExperimentResult result, const Backend& backend,
                      const Job& job, const RunOptions& options = {});

SweepPlan makeSweepPlan(const Experiment& experiment,
                        const std::string& engineName = Backend::softwareName);

} // namespace oscilab
