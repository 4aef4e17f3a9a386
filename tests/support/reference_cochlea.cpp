#include "tests/support/reference_cochlea.h"

#include <complex>
#include <numbers>
#include <vector>

namespace oscilab::testing {
namespace {

using std::numbers::pi;
using BiquadCoefficients = std::array<double, 3>;

struct Biquad {
    BiquadCoefficients b, a;
    double state1 = 0, state2 = 0;

    double processSample(double x)
    {
        const double y = b[0] * x + state1;
        state1 = b[1] * x - a[1] * y + state2;
        state2 = b[2] * x - a[2] * y;
        return y;
    }
};

Biquad makeBiquadWithGain(BiquadCoefficients b, const BiquadCoefficients& a, double cyclesPerSample,
                          double gain)
{
    const auto z = std::polar(1.0, 2 * pi * cyclesPerSample);
    const double currentGain =
        std::abs((b[0] * z * z + b[1] * z + b[2]) / (a[0] * z * z + a[1] * z + a[2]));
    for (double& tap : b)
        tap *= gain / currentGain;
    return {b, a};
}

std::vector<Biquad> makeFilterCascade(double rate)
{
    const auto computeBandwidthHz = [](double f) { return std::sqrt(f * f + 1e6) / 8; };
    const auto makeRootPair = [&](double f, double q) {
        const double r = std::exp(-pi * f / (rate * q));
        return BiquadCoefficients{
            1, -2 * r * std::cos(2 * pi * f / rate * std::sqrt(1 - 1 / (4 * q * q))), r * r};
    };
    const double top = rate / 2 - computeBandwidthHz(rate / 2) / 8;
    const auto computeCentreHz = [&](int i) {
        return 1000 * std::sinh(std::asinh(top / 1000) - i / 32.0);
    };
    std::vector cascade{
        makeBiquadWithGain({0, 1, -std::exp(-2 * pi * 300 / rate)}, {1, 0, 0}, 0.25, 1),
        makeBiquadWithGain(
            {1, 0, -1},
            makeRootPair(top, computeCentreHz(1) / computeBandwidthHz(computeCentreHz(1))), 0.25,
            1)};
    for (int i = 1; computeCentreHz(i) >= 1000 / std::sqrt(255.0); ++i) {
        const double f = computeCentreHz(i);
        const double zero = f + 0.375 * computeBandwidthHz(f);
        cascade.push_back(
            makeBiquadWithGain(makeRootPair(zero, 5 * zero / computeBandwidthHz(f)),
                               makeRootPair(f, f / computeBandwidthHz(f)), 0,
                               i == 1 ? f / computeCentreHz(2) : computeCentreHz(i - 1) / f));
    }
    return cascade;
}

} // namespace

Matrix computeReferenceCochlea(std::span<const float> signal, double rateHz, int decimation)
{
    std::vector<Biquad> cascade = makeFilterCascade(rateHz);
    const std::size_t tapCount = cascade.size();
    const double e = 1 - std::exp(-1.0 / (3 * decimation));
    std::vector smoothers(tapCount, Biquad{{0, 0, e * e}, {1, -2 * (1 - e), (1 - e) * (1 - e)}});
    std::vector gains(4, std::vector<double>(tapCount));
    double rates[4];
    for (int stage = 0; stage < 4; ++stage)
        rates[stage] = 1 - std::exp(-1 / (0.64 / std::pow(4, stage) * rateHz));

    std::vector<double> u(tapCount);
    Matrix frames(std::ssize(signal) / decimation, tapCount - 2);
    for (Index t = 0; t < frames.rows() * decimation; ++t) {
        double value = signal[t];
        for (std::size_t j = 0; j < tapCount; ++j) {
            value = cascade[j].processSample(value);
            u[j] = std::max(value, 0.0);
        }
        if (t % decimation == 0)
            u[0] = u[1] = 0;
        for (int stage = 0; stage < 4; ++stage) {
            std::vector<double>& g = gains[stage];
            const double drive = rates[stage] / (0.0032 / (1 << stage));
            const double coupling = (1 - rates[stage]) / 3;
            double left = g[0];
            for (std::size_t j = 0; j < tapCount; ++j) {
                u[j] *= 1 - g[j];
                const double sum = left + g[j] + g[std::min(j + 1, tapCount - 1)];
                left = g[j];
                g[j] = std::min(0.9, u[j] * drive + coupling * sum);
            }
        }
        float* const frame = &frames(t / decimation, 0);
        for (std::size_t j = 2; j < tapCount; ++j)
            frame[j - 2] =
                static_cast<float>(smoothers[j].processSample(std::max(0.0, u[j - 1] - u[j])));
    }
    return frames;
}

} // namespace oscilab::testing
