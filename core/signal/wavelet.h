#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace oscilab {

/// An index into getWaveletFilters().
enum class WaveletId : int {};

/// `name` must be the name of an element of getWaveletFilters().
WaveletId findWavelet(std::string_view name);

/// The discrete wavelet transform with symmetric extension, equivalent to PyWavelets' wavedec.
struct WaveletTransform {
    WaveletTransform(std::span<const float> signal, WaveletId family, int levelCount);

    /// Returns the inverse transform, at the original signal length.
    std::vector<float> reconstructSignal() const;

    /// Returns the contribution of `level` to the signal, at the original signal length. Level 0 is
    /// the finest detail, and details.size() is the approximation.
    std::vector<float> reconstructLevel(std::size_t level) const;

    WaveletId wavelet;
    std::size_t length;
    std::vector<std::vector<float>> details; ///< finest first
    std::vector<float> approximation;
};

} // namespace oscilab
