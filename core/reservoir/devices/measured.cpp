#include "core/base/error.h"
#include "core/reservoir/device_model.h"

#include <algorithm>
#include <cmath>

namespace oscilab::devices {
namespace {

/// The slope of the secant from point `i` to `i + 1`; `i` is clamped to the valid range.
double computeSecantSlope(const MeasuredCurve& curve, std::ptrdiff_t i)
{
    i = std::clamp<std::ptrdiff_t>(i, 0, std::ssize(curve.inputMv) - 2);
    return (double{curve.response[i + 1]} - curve.response[i]) /
           (double{curve.inputMv[i + 1]} - curve.inputMv[i]);
}

/// The harmonic mean of the adjacent secant slopes, which keeps the cubic interpolant monotone.
double computeTangentSlope(const MeasuredCurve& curve, std::ptrdiff_t i)
{
    const double leftSlope = computeSecantSlope(curve, i - 1);
    const double rightSlope = computeSecantSlope(curve, i);
    return leftSlope * rightSlope > 0 ? 2 * leftSlope * rightSlope / (leftSlope + rightSlope) : 0;
}

double interpolateResponse(double inputMv, std::span<const double> parameters, const Device& device)
{
    const MeasuredCurve& curve = device.curve;
    const std::vector<float>& inputs = curve.inputMv;
    if (inputs.empty())
        throw Error("The measured device has no curve.",
                    "Open its CSV file, or specify the file with --curve.");
    const double minInput = inputs.front();
    const double maxInput = inputs.back();
    const double input = std::clamp(std::lerp(minInput, maxInput, parameters[0] / 100) + inputMv,
                                    minInput, maxInput);
    const auto i = std::lower_bound(inputs.begin() + 1, inputs.end(), input) - inputs.begin() - 1;

    const double inputOffset = input - inputs[i];
    const double t = inputOffset / (double{inputs[i + 1]} - inputs[i]);
    const double secantSlope = computeSecantSlope(curve, i);
    const double cubicTerm = (1 - t) * (computeTangentSlope(curve, i) - secantSlope) -
                             t * (computeTangentSlope(curve, i + 1) - secantSlope);
    return curve.response[i] + inputOffset * (secantSlope + (1 - t) * cubicTerm);
}

} // namespace

/// Monotone cubic interpolation of the measured points, clamped outside their range. Linear
/// interpolation would give a small signal no curvature.
DeviceModel measured()
{
    return {"measured",
            {{{"operating-point", "Operating point", "%",
               "The device's input at zero drive, as a percentage of the measured curve's input "
               "range."},
              50,
              0,
              100}},
            interpolateResponse};
}

} // namespace oscilab::devices
