#pragma once

#include "core/onn/engine.h"
#include "core/onn/packed_weights.h"

namespace oscilab::onn {

/// Runs the digital network on the calling thread. The optimised kernels are bit-identical to a
/// tick-by-tick simulation.
class SoftwareEngine final : public Engine {
public:
    std::string name() const override { return "Software"; }
    int capacity() const override { return maximumNeurons; }

    EngineFeatures getFeatures() const override { return {true, true, true}; }

private:
    void loadWeights(const Weights& weights) override;
    void run(PhaseView cues, const RecallSettings& settings, std::span<Phase> results,
             std::span<Termination> terminations) override;
    Trace runTraced(PhaseView cue, const RecallSettings& settings) override;

    void runOptimisation(std::span<Phase> phases, const NoisyPeriods& periods) override;

    Weights weights_;
    PackedWeights packed_;
};

} // namespace oscilab::onn
