#pragma once

#include <cstddef>
#include <vector>

// Puts samples with time stamps on a uniform grid.
namespace oscilab::tasks {

/// In the unit of the time stamps.
struct TraceTiming {
    double step = 0;        ///< of the uniform samples
    double typicalStep = 0; ///< of the time stamps, without gaps
    bool isResampled = false;
    std::size_t gapCount = 0; ///< of steps that are longer than 1.5 typical steps
    double maxStep = 0;
};

/// Leaves `values` as they are if `times` are uniform up to rounding, and otherwise replaces them
/// with a linear interpolation. `times` must not decrease, and the last must exceed the first.
TraceTiming resampleUniformly(std::vector<double> times, std::vector<double>& values);

} // namespace oscilab::tasks
