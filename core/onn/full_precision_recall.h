#pragma once

#include "core/onn/engine.h"

namespace oscilab::onn {

/// The digital rule with weights for which isFullPrecision() holds.
Trace traceFullPrecisionRecall(const Weights& weights, PhaseView cue,
                               const RecallSettings& settings);

} // namespace oscilab::onn
