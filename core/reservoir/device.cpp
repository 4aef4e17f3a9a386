#include "core/reservoir/device.h"

#include "core/reservoir/device_model.h"

#include <cmath>
#include <format>

namespace oscilab {
namespace {

/// Calls visit(kind, parameter, index in DeviceParameterValues) for each parameter of every model.
void forEachDeviceParameter(const auto& visit)
{
    std::size_t valueIndex = 0;
    for (std::size_t kind = 0; kind < getDeviceModels().size(); ++kind)
        for (const DeviceParameter& parameter : getDeviceModels()[kind].knobs)
            visit(static_cast<DeviceKind>(kind), parameter, valueIndex++);
}

} // namespace

DeviceParameterValues getDefaultDeviceParameters()
{
    DeviceParameterValues values{};
    forEachDeviceParameter(
        [&](DeviceKind, const DeviceParameter& parameter, std::size_t valueIndex) {
            values.at(valueIndex) = parameter.defaultValue;
        });
    return values;
}

const DeviceModel& Device::getModel() const
{
    return getDeviceModels()[static_cast<std::size_t>(kind)];
}

std::span<const double> Device::getParameters() const
{
    std::size_t firstValueIndex = 0;
    for (const DeviceModel& precedingModel :
         std::span(getDeviceModels()).first(static_cast<std::size_t>(kind)))
        firstValueIndex += precedingModel.knobs.size();
    return std::span(knobs).subspan(firstValueIndex, getModel().knobs.size());
}

double Device::computeSteadyResponse(double drive) const
{
    return getModel().steadyResponse(drive * stno.amplitudeMv, getParameters(), *this);
}

double Device::computeInitialResponse(double firstDrive) const
{
    return computeSteadyResponse(firstDrive / stno.subStepCount);
}

double Device::getRelaxationTimeNs() const
{
    const DeviceDynamics* dynamics = getModel().dynamics;
    return dynamics ? dynamics->getRelaxationTimeNs(*this) : stno.relaxationTimeNs;
}

double Device::getNodeDecay() const
{
    return std::pow(std::exp(-stno.subStepNs / getRelaxationTimeNs()), stno.subStepCount);
}

float Device::getDriveLimit() const
{
    return driveLimitMv > 0 ? static_cast<float>(driveLimitMv / stno.amplitudeMv) : HUGE_VALF;
}

std::optional<double> Device::getThresholdDrive() const
{
    if (!getModel().isSpinTorque)
        return std::nullopt;
    return (stno.biasCurrentMa - stno.criticalCurrentMa) * stno.resistanceOhm / stno.amplitudeMv;
}

bool Device::isMirrored() const
{
    return kind == DeviceKind::Stno && stno.belowThreshold == BelowThreshold::Mirror;
}

std::string formatClippedDrive(const DriveStatistics& drive, const Device& device)
{
    return std::format("{:.3g} % of the drive was clipped at {:g} mV.",
                       100 * drive.getClippedFraction(), device.driveLimitMv);
}

Setting makeDeviceSetting(DeviceKind& kind)
{
    std::vector<std::string> names;
    for (const DeviceModel& model : getDeviceModels())
        names.push_back(model.name);
    return {{"device", "Device", "",
             "The nonlinear node: the spin-torque oscillator, another model, or a measured curve."},
            kind,
            names};
}

DeviceKind parseDeviceKind(std::string_view name)
{
    DeviceKind kind{};
    makeDeviceSetting(kind).parseValue(name);
    return kind;
}

Settings describeSettings(Device& device)
{
    Settings modelSettings;

    forEachDeviceParameter(
        [&](DeviceKind kind, const DeviceParameter& parameter, std::size_t modelIndex) {
            modelSettings.push_back(
                Setting(parameter.metadata, device.knobs[modelIndex], parameter.minimum,
                        parameter.maximum)
                    .withCondition("with the device " +
                                       getDeviceModels()[static_cast<std::size_t>(kind)].name,
                                   [&device, kind] { return device.kind == kind; }));
        });
    Settings all = concatSettings(
        {{makeDeviceSetting(device.kind)},
         modelSettings,
         describeSettings(device.stno),
         {{{"feedback", "Feedback", "",
            "The small-signal gain of a delay loop that feeds the response back to the input. From "
            "1 the loop can self-oscillate."},
           device.feedback,
           -2,
           2},
          {{"feedback-offset", "Loop offset", "nodes",
            "The length of the delay loop minus the number of virtual nodes.", true},
           device.feedbackOffset,
           0,
           64},
          {{"device-noise", "Device noise", "mV",
            "The root mean square of white noise at the input, sampled once per node.", true},
           device.noiseMv,
           0,
           1000},
          {{"drive-limit", "Drive limit", "mV",
            "The peak voltage that reaches the device; a larger input is clipped. 0 is no limit.",
            true, 0, 1000},
           device.driveLimitMv,
           0,
           1e6},
          {{"readout-snr", "Readout SNR", "dB",
            "The resting response divided by the root mean square of white noise that is added to "
            "each node's response. 200 is no noise.",
            true},
           device.readoutSnrDb,
           -20,
           noiselessSnrDb},
          {{"adc-bits", "ADC resolution", "bits",
            "Quantises each node's response over the response's range. 0 is no quantisation.",
            true},
           device.adcBitCount,
           0,
           24}}});
    addCondition(all, {"bias-current", "critical-current", "resistance", "prefactor"},
                 "with the device stno or auto-oscillator",
                 [&device] { return device.getModel().isSpinTorque; });
    addCondition(all, {"below-threshold"}, "with the device stno",
                 [&device] { return device.kind == DeviceKind::Stno; });
    addCondition(all, {"relaxation-time"}, "with a device that has no dynamics of its own",
                 [&device] { return device.getModel().dynamics == nullptr; });
    addCondition(all, {"feedback-offset"}, "with nonzero feedback",
                 [&device] { return device.feedback != 0; });
    return withGroup(std::move(all), "Device");
}

} // namespace oscilab
