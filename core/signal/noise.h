#pragma once

#include <span>

namespace oscilab {

/// Adds Gaussian white noise of the given standard deviation.
void addWhiteNoise(std::span<float> signal, double standardDeviation, int seed);

/// Returns the root mean square of `signal`, or 0 if it is empty.
double computeRms(std::span<const float> signal);

/// Returns the root mean square error (thesis equation 1.9). `signal` and `reference` must have
/// equal lengths.
double computeRmse(std::span<const float> signal, std::span<const float> reference);

} // namespace oscilab
