#pragma once

#include "core/onn/phases.h"

#include <algorithm>

namespace oscilab::onn {

/// The number of ticks, from -7 to 8, from `phase` to the nearest rising edge of the input; the
/// later one on a tie. Bit t of `lowTicks` is set if the input is low at tick t, for t from 0 to 7.
constexpr int findEdgeOffset(int phase, unsigned lowTicks)
{
    const unsigned low = lowTicks | (lowTicks ^ 255) << 8;
    const unsigned rising = ~low & (low << 1 | low >> 15);
    int offset = 0;
    while ((rising >> ((phase + offset) & 15) & 1) == 0)
        offset = offset > 0 ? -offset : 1 - offset;
    return offset;
}

constexpr Phase movePhase(int phase, int offset, int phaseStep)
{
    return static_cast<Phase>((phase + std::clamp(offset, -phaseStep, phaseStep)) & 15);
}

} // namespace oscilab::onn
