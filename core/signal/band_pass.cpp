#include "core/signal/band_pass.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <complex>
#include <format>
#include <numbers>

namespace oscilab {

Settings describeSettings(BandPassSettings& settings)
{
    return {{{"low-cut", "Low cut", "Hz", "The lower edge of the band-pass filter."},
             settings.lowHz,
             10,
             2000},
            {{"high-cut", "High cut", "Hz",
              "The upper edge of the band-pass filter, clamped below half the sample rate."},
             settings.highHz,
             400,
             24000}};
}

BandPassFilter::BandPassFilter(const BandPassSettings& settings, int rateHz)
{
    using std::numbers::pi;
    const double highHz = std::min(settings.highHz, 0.475 * rateHz);
    if (settings.lowHz >= highHz)
        throw Error(std::format("\"low-cut\" ({} Hz) is not below \"high-cut\" ({} Hz).",
                                formatNumber(settings.lowHz), formatNumber(highHz)),
                    "Decrease \"low-cut\" or increase \"high-cut\".");

    // Each pole p of the low-pass prototype gives the two roots of s^2 - p w s + low high, and the
    // bilinear transform z = (1 + s) / (1 - s) maps them; their conjugates complete the sections.
    const double low = std::tan(pi * settings.lowHz / rateHz);
    const double high = std::tan(pi * highHz / rateHz);
    const double width = high - low;
    for (int i = 0; i < order; ++i) {
        const int pole = i / 2;
        const auto half = std::polar(width / 2, pi * (order + 1 + 2 * pole) / (2 * order));
        const auto s = half + (i % 2 == 0 ? 1.0 : -1.0) * std::sqrt(half * half - low * high);
        const auto z = (1.0 + s) / (1.0 - s);
        sections_[i] = {-2 * z.real(), std::norm(z)};
        gain_ *= width / std::norm(1.0 - s);
    }
}

void BandPassFilter::initialiseSteadyState(float level)
{
    states_ = {DelayState{level, level}};
}

void BandPassFilter::processSamples(std::span<float> samples)
{
    constexpr std::size_t blockSize = 512;
    const auto sections = sections_; // local copies stay in registers
    auto states = states_;
    for (std::size_t first = 0; first < samples.size(); first += blockSize) {
        for (float& sample : samples.subspan(first, std::min(blockSize, samples.size() - first))) {
            double value = sample;
#pragma GCC unroll 4
            for (int i = 0; i < order; ++i) {
                const DelayState& outputState = states[i + 1];
                const double next = value - states[i].z2 - sections[i].a2 * outputState.z2 -
                                    sections[i].a1 * outputState.z1;
                states[i] = {value, states[i].z1};
                value = next;
            }
            states[order] = {value, states[order].z1};
            sample = static_cast<float>(gain_ * value);
        }
        // Digital silence would decay into denormal numbers, which are slow.
        for (DelayState& state : states)
            if (std::abs(state.z1) + std::abs(state.z2) < 1e-18)
                state = {};
    }
    states_ = states;
}

} // namespace oscilab
