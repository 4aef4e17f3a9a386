#pragma once

#include "app/cli/console.h"
#include "app/cli/experiment_options.h"
#include "core/catalog/catalog.h"
#include "core/experiment/lab.h"

namespace oscilab::cli {

/// Runs a lab and writes `outputs`, none of which may replace one of `protectedPaths`. Returns the
/// lab's own result, and its summary and metrics as the command's.
template <LabConfig Config>
auto runLabCommand(const Config& config, const Backend& backend, RunOutputs& outputs,
                   std::vector<Path> protectedPaths = {})
{
    const Experiment experiment = toExperiment(config);
    outputs.checkPaths(std::move(protectedPaths), experiment);
    const Job job = makeConsoleJob();
    const RunOptions options{.includesDetails = outputs.hasOutputs(),
                             .recordsInputs = outputs.isSavingRun()};
    auto result = run(config, backend, job, options);
    const SavedRun savedRun =
        makeSavedRun(experiment, summariseResult(config, result, options), backend, job, options);
    outputs.writeRun(savedRun);
    return std::pair(std::move(result), toCommandResult(savedRun));
}

} // namespace oscilab::cli
