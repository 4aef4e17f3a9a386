#pragma once

#include "core/reservoir/device.h"
#include "core/reservoir/node.h"

#include <memory>
#include <span>

namespace oscilab {

/// A setting that is specific to one device model.
struct DeviceParameter {
    SettingMetadata metadata;
    double defaultValue;
    double minimum;
    double maximum;
};

/// The equations of a device with a state of its own, which replace the first-order relaxation.
struct DeviceDynamics {
    std::unique_ptr<ReservoirNode> (*makeNode)(const Device& device);
    /// The time constant of the response at zero drive.
    double (*getRelaxationTimeNs)(const Device& device);
    /// Converts `gradient` in place from that with respect to the node's `response` to that with
    /// respect to its `drive`. If null, training uses the gradient of the first-order relaxation.
    void (*backpropagate)(const Device& device, std::span<const float> drive,
                          std::span<const float> response, std::span<float> gradient) = nullptr;
};

/// One kind of device. Each file in devices/ defines one, in a function named after the file.
struct DeviceModel {
    std::string name; ///< the value of the `device` setting
    std::vector<DeviceParameter> knobs;
    /// The steady-state response in volts. `parameters` holds the values of this model's `knobs`,
    /// in order.
    double (*steadyResponse)(double inputMv, std::span<const double> parameters,
                             const Device& device);
    const DeviceDynamics* dynamics = nullptr;
    bool isSpinTorque = false; ///< uses the currents, resistance and prefactor of StnoParameters
};

/// The STNO first, then the other models sorted by name.
const std::vector<DeviceModel>& getDeviceModels();

/// Throws an Error if no model is called `name`.
DeviceKind parseDeviceKind(std::string_view name);

} // namespace oscilab
