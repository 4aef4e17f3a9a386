#include "core/reservoir/auto_oscillator.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oscilab {
namespace {

constexpr double radiansPerNsPerMhz = 2e-3 * std::numbers::pi;

/// Keeps the closed forms finite for a critical current of 0, which the integrator rejects.
double getCriticalCurrentMa(const Device& device)
{
    return std::max(device.stno.criticalCurrentMa, 1e-9);
}

} // namespace

AutoOscillator::AutoOscillator(const Device& device)
    : dampingRate(device.getParameters()[0] / 1e3),
      nonlinearDamping(device.getParameters()[1]),
      thermalPower(device.getParameters()[2]),
      angularFrequency(device.getParameters()[3] * radiansPerNsPerMhz),
      nonlinearShift(device.getParameters()[4] * radiansPerNsPerMhz),
      injectionRate(device.getParameters()[5] * radiansPerNsPerMhz),
      detuning(device.getParameters()[6] * radiansPerNsPerMhz),
      restSupercriticality(device.stno.biasCurrentMa / getCriticalCurrentMa(device)),
      supercriticalityPerDrive(-device.stno.amplitudeMv / device.stno.resistanceOhm /
                               getCriticalCurrentMa(device)),
      responseScale(device.stno.prefactor *
                    std::sqrt(device.stno.criticalCurrentMa * 1e-3 * (1 + nonlinearDamping)))
{
}

double AutoOscillator::computeSupercriticality(double drive) const
{
    return restSupercriticality + supercriticalityPerDrive * drive;
}

double AutoOscillator::computePower(double supercriticality) const
{
    return supercriticality > 1 ? (supercriticality - 1) / (supercriticality + nonlinearDamping)
                                : 0;
}

double AutoOscillator::computeRelaxationTimeNs(double supercriticality) const
{
    return 1 / (2 * dampingRate * std::abs(supercriticality - 1));
}

double AutoOscillator::computeFrequencyMhz(double supercriticality) const
{
    return (angularFrequency + nonlinearShift * computePower(supercriticality)) /
           radiansPerNsPerMhz;
}

double AutoOscillator::computeLinewidthMhz(double supercriticality) const
{
    if (supercriticality <= 1)
        return 2 * dampingRate * (1 - supercriticality) / radiansPerNsPerMhz;
    return (1 + std::pow(computeNonlinearity(supercriticality), 2)) * dampingRate * thermalPower /
           computePower(supercriticality) / radiansPerNsPerMhz;
}

double AutoOscillator::computeLockingHalfWidthMhz(double supercriticality) const
{
    return std::hypot(1, computeNonlinearity(supercriticality)) * injectionRate /
           std::sqrt(computePower(supercriticality)) / radiansPerNsPerMhz;
}

double AutoOscillator::computeNonlinearity(double supercriticality) const
{
    return nonlinearShift / (dampingRate * (supercriticality + nonlinearDamping));
}

} // namespace oscilab
