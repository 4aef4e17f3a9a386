#include "core/onn/full_precision_recall.h"

#include "core/math/matrix.h"
#include "core/onn/phase_update.h"

namespace oscilab::onn {
namespace {

constexpr int halfPeriodTicks = ticksPerPeriod / 2;

/// The input of each neuron (row) at each tick of the first half period (column).
Matrix computeInputs(const Weights& weights, PhaseView phases)
{
    const Index neuronCount = weights.getNeuronCount();
    const Matrix outputs =
        Matrix::NullaryExpr(neuronCount, halfPeriodTicks, [&](Index neuron, Index tick) {
            return static_cast<float>(computeOutput(phases[neuron], static_cast<int>(tick)));
        });
    return computeProduct(
        Eigen::Map<const Matrix>(weights.getFullPrecisionValues().data(), neuronCount, neuronCount),
        outputs);
}

} // namespace

Trace traceFullPrecisionRecall(const Weights& weights, PhaseView cue,
                               const RecallSettings& settings)
{
    Phases phases(cue.begin(), cue.end());
    if (settings.softStart) {
        // A neuron's outputs over those ticks sum to 8 - 2 grey.
        const Eigen::VectorXf sums = computeInputs(weights, cue).rowwise().sum();
        for (Index i = 0; i < sums.size(); ++i)
            phases[i] =
                (sums[i] == 0 ? toPixel(cue[i]) > 0 : sums[i] > 0) ? whitePhase : blackPhase;
    }
    Trace trace{{phases}};
    for (int period = 1; period <= maximumPeriods && trace.status == Status::Timeout; ++period) {
        const Matrix inputs = computeInputs(weights, phases);
        for (Index i = 0; i < inputs.rows(); ++i) {
            unsigned lowTicks = 0;
            for (int tick = 0; tick < halfPeriodTicks; ++tick)
                if (inputs(i, tick) == 0 ? computeOutput(phases[i], tick) < 0 : inputs(i, tick) < 0)
                    lowTicks |= 1U << tick;
            phases[i] =
                movePhase(phases[i], findEdgeOffset(phases[i], lowTicks), settings.phaseStep);
        }
        if (phases == trace.phases.back())
            trace.status = Status::Steady;
        else if (period > 1 && phases == trace.phases[period - 2])
            trace.status = Status::Cycle;
        trace.phases.push_back(phases);
    }
    return trace;
}

} // namespace oscilab::onn
