#pragma once

#include "core/onn/engine.h"

namespace oscilab::onn {

/// The integer model of the ONN core's optimisation mode, which docs/graphs.md defines.
void simulateNoisyPeriods(const Weights& weights, const NoisyPeriods& periods,
                          std::span<Phase> phases);

} // namespace oscilab::onn
