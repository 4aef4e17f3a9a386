#pragma once

#include "core/onn/phases.h"

#include <array>
#include <string>

namespace oscilab::onn {

/// The sets in resources/patterns that are intended for learning.
inline constexpr std::array patternSetNames{"digits-5x3", "digits-10x6", "letters", "icons"};

struct NamedImage {
    std::string name;
    Phases phases;
};

struct PatternSet {
    Grid grid;
    std::vector<NamedImage> images;
};

/// Parses resources/patterns/<name>.txt. Throws an Error that lists the valid names if `name` is
/// unknown.
PatternSet loadPatternSet(std::string_view name);

} // namespace oscilab::onn
