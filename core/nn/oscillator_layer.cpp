#include "core/nn/layer_kernels.h"
#include "core/nn/layers.h"
#include "core/nn/oscillator_kernels.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/response_table.h"
#include "core/reservoir/waveform_simulation.h"

#include <algorithm>

namespace oscilab::nn {
namespace {

/// The weight in the loss of the drive's mean excess over its limit. Without it, training uses the
/// limiter as a second nonlinearity.
constexpr float clippingPenalty = 0.5F;

/// The rows of `values` in sequence `sequenceIndex`, flattened to one waveform.
template <class Values>
auto getWaveform(Values& values, const Batch& batch, Index sequenceIndex)
{
    return asSpan(values).subspan(batch.sequenceOffsets[sequenceIndex] * values.cols(),
                                  batch.getSequenceLength(sequenceIndex) * values.cols());
}

bool hasOwnGradient(const Device& device)
{
    const DeviceDynamics* dynamics = device.getModel().dynamics;
    return dynamics != nullptr && dynamics->backpropagate != nullptr;
}

/// The gradient of y[i] = E^K y[i-1] + z[i], where z[i] depends only on x[i-1] and x[i]. The
/// dependence of y[-1] on the first sample is ignored.
class RelaxationGradient {
public:
    RelaxationGradient(const OscillatorLayer& layer, const Device& device)
        : layer_(layer), device_(device), carryOver_(static_cast<float>(device.getNodeDecay()))
    {
        StnoParameters timing = device.stno;
        timing.relaxationTimeNs = device.getRelaxationTimeNs();
        weights_ = timing.computeSubStepWeights();
        if (device.kind != DeviceKind::Stno)
            table_ = getResponseTable(device);
        for (float& weight : weights_) // the table values include the sign
            weight = (table_ ? std::abs(weight) : weight) / (layer.isolated ? 1 - carryOver_ : 1);
    }

    void backpropagateWaveform(std::span<const float> drive, std::span<float> gradient) const
    {
        for (auto i = std::ssize(gradient) - 2; i >= 0 && !layer_.isolated; --i)
            gradient[i] += carryOver_ * gradient[i + 1];
        const StnoParameters& stno = device_.stno;
        if (table_)
            backpropagateRelaxation(LookupTableCurve{*table_, responseTableMaxAbsDrive},
                                    static_cast<float>(layer_.softening), weights_, drive,
                                    gradient);
        else
            backpropagateRelaxation(
                SqrtCurve{static_cast<float>(stno.getOffset()), static_cast<float>(stno.getSlope()),
                          device_.isMirrored()},
                static_cast<float>(layer_.softening * stno.getSlope()), weights_, drive, gradient);
    }

private:
    const OscillatorLayer& layer_;
    const Device& device_;
    float carryOver_;
    std::vector<float> weights_;
    ResponseTable table_;
};

/// The transpose of removeCarryOver().
void backpropagateCarryOverRemoval(std::span<float> gradient, float carryOver)
{
    const float gain = 1 / (1 - carryOver);
    for (std::size_t i = 0; i + 1 < gradient.size(); ++i)
        gradient[i] = (gradient[i] - carryOver * gradient[i + 1]) * gain;
    gradient.back() *= gain;
}

} // namespace

Batch OscillatorLayer::runForward(const Batch& input, const ExecutionContext& context,
                                  LayerTape& tape) const
{
    const Device& device = context.device;
    const auto carryOver = static_cast<float>(device.getNodeDecay());
    const bool savesResponse = hasOwnGradient(device);
    WaveformTrace trace;
    Matrix output(input.values.rows(), input.values.cols());
    for (Index s = 0; s < input.getSequenceCount(); ++s) {
        const auto drive = getWaveform(input.values, input, s);
        const auto response = getWaveform(output, input, s);
        const DriveStatistics statistics =
            simulateWaveform(*context.node, device, output.cols(), drive, response,
                             savesResponse ? &trace : nullptr);
        if (context.driveStatistics)
            *context.driveStatistics += statistics;
        if (isolated)
            removeCarryOver(response, carryOver,
                            static_cast<float>(device.computeInitialResponse(std::clamp(
                                drive.front(), -device.getDriveLimit(), device.getDriveLimit()))));
    }
    tape.savedValues = asRowVector(trace.deviceResponse);
    return input.copyWithValues(std::move(output));
}

Matrix OscillatorLayer::runBackward(const Batch& input, Matrix&& gradient,
                                    const ExecutionContext& context, LayerTape& tape) const
{
    const Device& device = context.device;
    const float limit = device.getDriveLimit();
    std::optional<RelaxationGradient> relaxation;
    if (!hasOwnGradient(device))
        relaxation.emplace(*this, device);
    std::vector<float> limitedDrive;
    for (Index s = 0; s < input.getSequenceCount(); ++s) {
        const auto drive = getWaveform(input.values, input, s);
        const auto sequenceGradient = getWaveform(gradient, input, s);
        limitedDrive.resize(drive.size());
        limitDrive(drive, limit, 0, limitedDrive.data());
        if (relaxation) {
            relaxation->backpropagateWaveform(limitedDrive, sequenceGradient);
        } else {
            if (isolated)
                backpropagateCarryOverRemoval(sequenceGradient,
                                              static_cast<float>(device.getNodeDecay()));
            device.getModel().dynamics->backpropagate(
                device, limitedDrive,
                asSpan(tape.savedValues).subspan(drive.data() - input.values.data(), drive.size()),
                sequenceGradient);
        }
        penaliseClipping(sequenceGradient, drive.data(), limit,
                         clippingPenalty / static_cast<float>(gradient.size()));
    }
    return std::move(gradient);
}

} // namespace oscilab::nn
