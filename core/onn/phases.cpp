#include "core/onn/phases.h"

namespace oscilab::onn {

Pattern toPattern(PhaseView phases)
{
    Pattern pattern(phases.size());
    std::ranges::transform(phases, pattern.begin(), toPixel);
    return pattern;
}

Phases toPhases(const Pattern& pattern)
{
    Phases phases(pattern.size());
    std::ranges::transform(pattern, phases.begin(),
                           [](int pixel) { return pixel > 0 ? whitePhase : blackPhase; });
    return phases;
}

bool isLocked(PhaseView phases)
{
    return std::ranges::all_of(phases, [&](int phase) { return phase % 8 == phases[0] % 8; });
}

} // namespace oscilab::onn
