#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace oscilab::onn {

constexpr int ticksPerPeriod = 16;
constexpr int maximumNeurons = 4096;
constexpr int maximumPatterns = 1000;

struct Grid {
    int rowCount = 0;
    int columnCount = 0;

    int getNeuronCount() const { return rowCount * columnCount; }
    bool operator==(const Grid&) const = default;
};

/// The characters that encode grey levels in text files, from white to black.
constexpr std::string_view greySymbols = ".1234567#";

/// The tick at which an oscillator's output rises, 0 to 15.
using Phase = std::uint8_t;
constexpr Phase whitePhase = 0;
constexpr Phase blackPhase = 8;

/// One phase per neuron, in row-major order.
using Phases = std::vector<Phase>;
using PhaseView = std::span<const Phase>;

/// A binary image in row-major order: +1 is white and -1 is black.
using Pattern = std::vector<std::int8_t>;

/// Maps `luminance` linearly from 255 (whitePhase) to 0 (blackPhase).
constexpr Phase convertLuminanceToPhase(int luminance)
{
    return static_cast<Phase>((8 * (255 - luminance) + 127) / 255);
}

/// The square wave: +1 for the eight ticks from `phase` on, then -1.
constexpr int computeOutput(int phase, int tick)
{
    return ((tick - phase) & 8) == 0 ? 1 : -1;
}

/// The read-out is the output at tick 3, so phases 4 to 11 are black.
constexpr int toPixel(int phase)
{
    return computeOutput(phase, 3);
}

/// The circular distance of `phase` from whitePhase, 0 to 8.
constexpr int toGreyLevel(int phase)
{
    return std::min(phase, ticksPerPeriod - phase);
}

constexpr int toLuminance(int phase)
{
    return 255 - (255 * toGreyLevel(phase) + 4) / 8;
}

Pattern toPattern(PhaseView phases);
Phases toPhases(const Pattern& pattern);

/// Whether every pair of oscillators is in phase or in antiphase.
bool isLocked(PhaseView phases);

} // namespace oscilab::onn
