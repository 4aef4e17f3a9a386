#pragma once

#include <cstddef>
#include <span>

// SIMD kernels for the layers. Frames are rows of `channelCount` values.
namespace oscilab::nn {

/// Adds each channel's sum of `left` to sums[0 .. channelCount), and that of left * right to the
/// next row.
void accumulateChannelSums(std::span<const float> left, const float* right,
                           std::ptrdiff_t channelCount, float* sums);

/// result = values * gain + other * otherGain + offset. `result` may alias `values`.
void mixChannels(std::span<const float> values, const float* gain, const float* other,
                 const float* otherGain, const float* offset, std::ptrdiff_t channelCount,
                 float* result);

void applyReluMask(std::span<float> values, const float* activations);

/// Where the magnitude of `drive` exceeds `limit`, replaces `gradient` with that of `penalty` times
/// the excess.
void penaliseClipping(std::span<float> gradient, const float* drive, float limit, float penalty);

/// Writes each channel's `gradient` to the first of `rowCount` frames that holds the channel's
/// maximum, and zero to the others.
void routeGradientToMax(const float* frames, std::ptrdiff_t rowCount, std::ptrdiff_t channelCount,
                        const float* gradient, float* result);

/// y[i] = (y[i] - carryOver * y[i-1]) / (1 - carryOver), with y[-1] = initialResponse.
void removeCarryOver(std::span<float> response, float carryOver, float initialResponse);

} // namespace oscilab::nn
