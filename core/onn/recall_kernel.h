#pragma once

#include "core/onn/engine.h"
#include "core/onn/packed_weights.h"

namespace oscilab::onn {

struct RecallTask {
    PhaseView cues; ///< one cue per element of `terminations`
    RecallSettings settings;
    std::span<Phase> results; ///< must not overlap `cues`
    std::span<Termination> terminations;
    std::vector<Phases>* history = nullptr; ///< receives Trace::phases
};

void recallPacked(const PackedWeights& weights, const RecallTask& task);

} // namespace oscilab::onn
