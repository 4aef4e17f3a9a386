#include "core/signal/cochlea.h"

#include <complex>
#include <numbers>

namespace oscilab {
namespace {

constexpr double earQ = 8;
constexpr double channelStep = 0.25; // in bandwidths
constexpr double breakHz = 1000;
constexpr double preEmphasisHz = 300;

/// Coefficients of 1, z^-1 and z^-2.
using Polynomial = std::array<double, 3>;

double computeBandwidthHz(double hz)
{
    return std::hypot(hz, breakHz) / earQ;
}

/// Returns the polynomial with a conjugate pair of roots at `frequency`, in cycles per sample.
Polynomial makeResonancePolynomial(double frequency, double q)
{
    using std::numbers::pi;
    const double radius = std::exp(-pi * frequency / q);
    return {1, -2 * radius * std::cos(2 * pi * frequency * std::sqrt(1 - 1 / (4 * q * q))),
            radius * radius};
}

/// zeros / poles, scaled to have `gain` at `frequency`.
CochleaCoefficients::FilterStage makeFilterStage(const Polynomial& zeros, const Polynomial& poles,
                                                 double frequency, double gain)
{
    const auto delay = std::polar(1.0, -2 * std::numbers::pi * frequency);
    const auto evaluateMagnitude = [&](const Polynomial& p) {
        return std::abs(p[0] + delay * (p[1] + delay * p[2]));
    };
    const double scale = gain * evaluateMagnitude(poles) / evaluateMagnitude(zeros);
    return {static_cast<float>(scale * zeros[0]),
            static_cast<float>(scale * (2 * zeros[0] + zeros[1])),
            static_cast<float>(scale * (zeros[0] + zeros[1] + zeros[2])),
            static_cast<float>(2 + poles[1]), static_cast<float>(1 + poles[1] + poles[2])};
}

CochleaCoefficients::GainStage makeGainStage(double timeConstantSeconds, double target, int rateHz)
{
    // The drive is derived from the rounded coupling, so that the stage still converges to
    // `target`.
    const auto coupling = static_cast<float>(std::exp(-1 / (timeConstantSeconds * rateHz)) / 3);
    return {coupling, static_cast<float>((1 - 3.0 * coupling) / target)};
}

} // namespace

Cochlea::Cochlea(int rateHz, int decimationFactor)
{
    const double rate = rateHz;
    const double topHz = rate / 2 - 0.5 * channelStep * computeBandwidthHz(rate / 2);
    const double lowHz = breakHz / std::sqrt(4 * earQ * earQ - 1);
    const double top = std::asinh(topHz / breakHz);
    const auto channelCount =
        static_cast<int>(earQ / channelStep * (top - std::asinh(lowHz / breakHz)));
    for (int i = 1; i <= channelCount; ++i)
        channelFrequenciesHz_.push_back(breakHz * std::sinh(top - i * channelStep / earQ));

    const auto computeQFactor = [](double hz) { return hz / computeBandwidthHz(hz); };
    design_.stages = {
        makeFilterStage({0, 1, -std::exp(-2 * std::numbers::pi * preEmphasisHz / rate)}, {1, 0, 0},
                        0.25, 1),
        makeFilterStage(
            {1, 0, -1},
            makeResonancePolynomial(topHz / rate, computeQFactor(channelFrequenciesHz_[0])), 0.25,
            1)};
    for (int i = 0; i < channelCount; ++i) {
        const double hz = channelFrequenciesHz_[i];
        const double zeroHz = hz + 1.5 * channelStep * computeBandwidthHz(hz);
        const int lower = std::max(i, 1);
        design_.stages.push_back(makeFilterStage(
            makeResonancePolynomial(zeroHz / rate, 5 * zeroHz / computeBandwidthHz(hz)),
            makeResonancePolynomial(hz / rate, computeQFactor(hz)), 0,
            channelFrequenciesHz_[lower - 1] / channelFrequenciesHz_[lower]));
    }
    design_.gainStages = {makeGainStage(0.64, 0.0032, rateHz), makeGainStage(0.16, 0.0016, rateHz),
                          makeGainStage(0.04, 0.0008, rateHz), makeGainStage(0.01, 0.0004, rateHz)};
    design_.decimation = decimationFactor > 0 ? decimationFactor : rateHz / 50;
    design_.smoothing = static_cast<float>(1 - std::exp(-1 / (3.0 * design_.decimation)));
}

Matrix Cochlea::operator()(std::span<const float> signal) const
{
    Matrix frames(std::ssize(signal) / design_.decimation, std::ssize(channelFrequenciesHz_));
    runCochleaKernel(design_, signal.first(frames.rows() * design_.decimation), frames.data());
    return frames;
}

} // namespace oscilab
