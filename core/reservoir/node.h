#pragma once

#include <cstdint>
#include <span>

namespace oscilab {

/// One nonlinear device with memory, which the reservoir time-multiplexes among its virtual nodes.
/// Implemented in software and by boards.
class ReservoirNode {
public:
    virtual ~ReservoirNode() = default;

    /// The next sample starts a new waveform.
    virtual void reset() = 0;

    /// Seeds the noise of the next waveform, for a device with noise of its own.
    virtual void seedNoise(std::uint64_t /*seed*/) {}

    /// Writes one `response` sample for each `drive` sample, continuing from the state of the
    /// previous call. The spans have equal length and do not overlap.
    virtual void process(std::span<const float> drive, std::span<float> response) = 0;
};

} // namespace oscilab
