#pragma once

#include <cstddef>

// Without noise, 1 / p obeys a linear equation, so any interval maps the auto-oscillator's power as
//   p' = gain p / (1 + saturation p).
// The two coefficients depend on the drive alone, and are computed for many nodes at once.
namespace oscilab {

struct PowerMapParameters {
    float restSupercriticality;
    float supercriticalityPerDrive;
    float nonlinearDamping;
    float subStepDamping; ///< Gamma dt
    int stepCount;        ///< per node
    int subStepCount;     ///< per step
};

/// A multiple of every instruction set's lane count.
constexpr std::size_t powerMapBlockSize = 64;

/// Computes the map of each step of `powerMapBlockSize` nodes, over each of which the drive runs
/// linearly from `startDrives` to `endDrives`. The outputs are indexed by
/// step * powerMapBlockSize + node.
void computePowerMaps(const PowerMapParameters& parameters, const float* startDrives,
                      const float* endDrives, float* gains, float* saturations);

} // namespace oscilab
