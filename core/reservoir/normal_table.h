#pragma once

#include <array>

namespace oscilab {

using NormalTable = std::array<float, 1 << 12>;

/// Normal variates with a mean of exactly 0 and a variance of exactly 1. Indexing them at random is
/// 30 times faster than Box-Muller, which would cost more than the device simulation.
const NormalTable& getNormalTable();

} // namespace oscilab
