#pragma once

#include <cstddef>
#include <span>
#include <vector>

// SIMD kernels of the wavelet and MFCC stages.
namespace oscilab {

void deinterleaveSamples(const float* interleaved, std::ptrdiff_t pairCount, float* even,
                         float* odd);
void interleaveSamples(const float* even, const float* odd, std::ptrdiff_t pairCount,
                       float* interleaved);

/// out[i] = sum over j of first[i + j] * firstTaps[j] + second[i + j] * secondTaps[j]
void correlatePair(const float* first, std::span<const float> firstTaps, const float* second,
                   std::span<const float> secondTaps, std::span<float> out);

/// Writes the magnitudes of `values` to `sorted`, in ascending order.
void sortMagnitudes(std::span<const float> values, std::vector<float>& sorted);

/// Zeroes the values with magnitude <= `threshold`, and subtracts `reduction` from the magnitude of
/// the others.
void shrinkCoefficients(std::span<float> values, float threshold, float reduction);

/// Packs two windowed frames as the real and imaginary parts of one complex signal.
void packFrames(const float* first, const float* second, std::span<const float> window,
                float* packed);

/// Extracts the two frames' power spectra, size / 2 + 1 bins each, from the FFT of the output of
/// packFrames().
void unpackPowers(const float* spectrum, std::ptrdiff_t size, float* first, float* second);

/// values = log(gain * values + offset). The argument of the logarithm must be positive.
void applyLogarithm(std::span<float> values, float gain, float offset);

} // namespace oscilab
