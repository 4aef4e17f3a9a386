#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace oscilab {

/// Mono samples, with full scale at -1 and 1.
struct AudioBuffer {
    std::vector<float> samples;
    int rateHz = 0;

    double getDurationSeconds() const { return static_cast<double>(samples.size()) / rateHz; }

    /// `startSeconds` and `endSeconds` are clamped to the buffer's duration.
    AudioBuffer extractSegment(double startSeconds, double endSeconds) const
    {
        const auto toIterator = [this](double time) {
            return samples.begin() +
                   std::clamp<std::ptrdiff_t>(std::llround(time * rateHz), 0, std::ssize(samples));
        };
        return {{toIterator(startSeconds), toIterator(endSeconds)}, rateHz};
    }
};

} // namespace oscilab
