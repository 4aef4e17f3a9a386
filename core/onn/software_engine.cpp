#include "core/onn/software_engine.h"

#include "core/onn/full_precision_recall.h"
#include "core/onn/noisy_periods.h"
#include "core/onn/recall_kernel.h"

#include <algorithm>

namespace oscilab::onn {

void SoftwareEngine::loadWeights(const Weights& weights)
{
    weights_ = weights;
    packed_ = packWeights(weights);
}

void SoftwareEngine::run(PhaseView cues, const RecallSettings& settings, std::span<Phase> results,
                         std::span<Termination> terminations)
{
    if (!weights_.isFullPrecision())
        return recallPacked(packed_, {cues, settings, results, terminations});
    const std::size_t neuronCount = getNeuronCount();
    for (std::size_t k = 0; k < terminations.size(); ++k) {
        const RecallResult result =
            runTraced(cues.subspan(k * neuronCount, neuronCount), settings).toRecallResult();
        std::ranges::copy(result.phases, &results[k * neuronCount]);
        terminations[k] = result.termination;
    }
}

Trace SoftwareEngine::runTraced(PhaseView cue, const RecallSettings& settings)
{
    if (weights_.isFullPrecision())
        return traceFullPrecisionRecall(weights_, cue, settings);
    Trace trace;
    Phases result(cue.size());
    Termination termination;
    recallPacked(packed_, {cue, settings, result, {&termination, 1}, &trace.phases});
    trace.status = termination.status;
    return trace;
}

void SoftwareEngine::runOptimisation(std::span<Phase> phases, const NoisyPeriods& periods)
{
    simulateNoisyPeriods(weights_, periods, phases);
}

} // namespace oscilab::onn
