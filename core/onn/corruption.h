#pragma once

#include "core/base/random.h"
#include "core/onn/network.h"

namespace oscilab::onn {

struct Corruption {
    enum class Kind {
        Flip,  ///< inverts exactly the fraction `amount` of the pixels
        Grey,  ///< adds Gaussian noise of 8 * amount grey levels to every pixel
        Erase, ///< sets a rectangle of the fraction `amount` of the area to mid-grey
    };

    Kind kind = Kind::Flip;
    double amount = 0.1;
};

Settings describeSettings(Corruption& corruption);

/// Each pixel is white or black with equal probability.
Pattern generateRandomPattern(int neuronCount, RandomGenerator& random);

/// For the same state of `random`, the corruption of a larger `amount` includes that of a smaller
/// one.
Phases corruptPhases(Phases phases, Grid grid, const Corruption& corruption,
                     RandomGenerator& random);

} // namespace oscilab::onn
