#include "core/base/error.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/node.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace oscilab::devices {
namespace {

/// `values` at `inputMv`, linear between the curve's inputs and constant outside them.
double interpolateLinearly(const MeasuredCurve& curve, const std::vector<float>& values,
                           double inputMv)
{
    const std::vector<float>& inputs = curve.inputMv;
    if (curve.relaxationNs.empty())
        throw Error("The fitted device has no curve.",
                    "Specify the file from fit-device with --device-file.");
    const double input = std::clamp<double>(inputMv, inputs.front(), inputs.back());
    const auto i = std::lower_bound(inputs.begin() + 1, inputs.end(), input) - inputs.begin() - 1;
    return std::lerp(values[i], values[i + 1], (input - inputs[i]) / (inputs[i + 1] - inputs[i]));
}

/// Over a sub-step h, f is linear in time and tau constant. With E = exp(-h / tau) and
/// m = (1 - E) tau / h, the exact step is y1 = E y0 + (m - E) f0 + (1 - m) f1.
class FittedNode final : public ReservoirNode {
public:
    explicit FittedNode(const Device& device)
        : subStepCount_(std::min(device.stno.subStepCount, maxSubStepCount))
    {
        const MeasuredCurve& curve = device.curve;
        interpolateLinearly(curve, curve.response, 0); // throws if there is no curve
        const double stepMv =
            (double{curve.inputMv.back()} - curve.inputMv.front()) / intervalCount;
        positionPerDrive_ = static_cast<float>(device.stno.amplitudeMv / stepMv);
        restPosition_ = static_cast<float>(-curve.inputMv.front() / stepMv);
        for (int index = 0; index <= intervalCount + 1; ++index) {
            const double inputMv = curve.inputMv.front() + index * stepMv;
            const double ratio =
                device.stno.getNodeLengthNs() / subStepCount_ /
                interpolateLinearly(curve, curve.relaxationNs, inputMv + stepMv / 2);
            table_.push_back(
                {static_cast<float>(interpolateLinearly(curve, curve.response, inputMv)),
                 static_cast<float>(-std::expm1(-ratio)),
                 static_cast<float>(1 + std::expm1(-ratio) / ratio)});
        }
    }

    void reset() override { state_.reset(); }

    void process(std::span<const float> drive, std::span<float> response) override
    {
        State state = state_.value_or(
            State{restPosition_, getTarget(restPosition_), getTarget(restPosition_)});
        for (std::size_t i = 0; i < drive.size(); ++i) {
            const float step = (restPosition_ + positionPerDrive_ * drive[i] - state.position) /
                               static_cast<float>(subStepCount_);
            for (int k = 0; k < subStepCount_; ++k) {
                const Entry& middle =
                    table_[static_cast<int>(clampPosition(state.position + step / 2))];
                const float target = getTarget(state.position += step);
                state.response += middle.approach * (state.target - state.response) +
                                  middle.rampGain * (target - state.target);
                state.target = target;
            }
            response[i] = state.response;
        }
        state_ = state;
    }

private:
    static constexpr int intervalCount = 1024;
    static constexpr int maxSubStepCount = 6;

    struct Entry {
        float target;   ///< f
        float approach; ///< 1 - E
        float rampGain; ///< 1 - m
    };
    struct State {
        float position; ///< the input, as an index into table_
        float target;
        float response;
    };

    /// NaN becomes 0.
    static float clampPosition(float position)
    {
        return std::min(std::max(0.0F, position), float{intervalCount});
    }

    float getTarget(float position) const
    {
        position = clampPosition(position);
        const auto index = static_cast<int>(position);
        return table_[index].target + (position - static_cast<float>(index)) *
                                          (table_[index + 1].target - table_[index].target);
    }

    int subStepCount_;
    float positionPerDrive_ = 0;
    float restPosition_ = 0;
    std::vector<Entry> table_;
    std::optional<State> state_;
};

} // namespace

/// dy/dt = (f(V) - y) / tau(V), with both functions from a device file. Its `relaxation-time` is
/// tau(0).
DeviceModel fitted()
{
    static constexpr DeviceDynamics dynamics{
        [](const Device& device) -> std::unique_ptr<ReservoirNode> {
            return std::make_unique<FittedNode>(device);
        },
        [](const Device& device) { return device.stno.relaxationTimeNs; }};
    return {"fitted",
            {},
            [](double inputMv, std::span<const double>, const Device& device) {
                return interpolateLinearly(device.curve, device.curve.response, inputMv);
            },
            &dynamics};
}

} // namespace oscilab::devices
