#pragma once

#include <string>
#include <vector>

namespace oscilab {

/// An orthogonal wavelet, defined by its low-pass reconstruction filter.
struct WaveletFilter {
    std::string name;
    std::vector<double> lowPass;
};

const std::vector<WaveletFilter>& getWaveletFilters();

} // namespace oscilab
