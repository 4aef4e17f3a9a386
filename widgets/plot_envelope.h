#pragma once

#include <span>
#include <vector>

namespace oscilab {

/// Per-block minimum and maximum of a long trace, so that drawing does not read every value.
class PlotEnvelope {
public:
    struct MinMax {
        float low;
        float high;
    };

    /// `values` must outlive this object.
    explicit PlotEnvelope(std::span<const float> values);

    /// Returns the minimum and maximum over the index range [`first`, `end`), which must not be
    /// empty.
    MinMax findMinMax(std::size_t first, std::size_t end) const;

private:
    std::span<const float> values_;
    std::vector<float> blockMinima_;
    std::vector<float> blockMaxima_;
};

} // namespace oscilab
