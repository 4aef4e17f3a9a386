#pragma once

#include "core/settings/setting.h"

#include <array>
#include <span>

namespace oscilab {

struct BandPassSettings {
    double lowHz = 50;
    double highHz = 7000;

    bool operator==(const BandPassSettings&) const = default;
};

Settings describeSettings(BandPassSettings& settings);

/// A Butterworth band-pass of order 4 at each edge, as four second-order sections.
class BandPassFilter {
public:
    /// `settings.highHz` is clamped to 95 % of the Nyquist frequency.
    BandPassFilter(const BandPassSettings& settings, int rateHz);

    /// Sets the state to the steady state for the constant input `level`, so that a DC offset
    /// causes no start-up transient.
    void initialiseSteadyState(float level);

    /// Filters `samples` in place; the state persists between calls.
    void processSamples(std::span<float> samples);

private:
    static constexpr int order = 4;

    /// (1 - z^-2) / (1 + a1 z^-1 + a2 z^-2)
    struct BiquadSection {
        double a1, a2;
    };
    /// The last two values of a section's input or output.
    struct DelayState {
        double z1 = 0, z2 = 0;
    };

    double gain_ = 1;
    std::array<BiquadSection, order> sections_{};
    std::array<DelayState, order + 1> states_{};
};

} // namespace oscilab
