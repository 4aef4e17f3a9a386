#pragma once

#include "core/reservoir/drive_statistics.h"
#include "core/reservoir/stno_parameters.h"

#include <array>
#include <optional>
#include <span>

namespace oscilab {

struct DeviceModel;

/// The index of a device's model in getDeviceModels().
enum class DeviceKind : int { Stno };

/// A measured steady-state response, sorted by `inputMv`.
struct MeasuredCurve {
    std::vector<float> inputMv;
    std::vector<float> response;
    std::vector<float> relaxationNs; ///< at each input, for a fitted device; otherwise empty

    bool operator==(const MeasuredCurve&) const = default;
};

/// The parameter values of all models, concatenated in the order of getDeviceModels().
using DeviceParameterValues = std::array<double, 48>;
DeviceParameterValues getDefaultDeviceParameters();

/// At this signal-to-noise ratio the noise is far below single precision, and is not computed.
constexpr double noiselessSnrDb = 200;
/// The peak input of the thesis's experiment.
constexpr double thesisPeakDriveMv = 250;

/// A nonlinear device with memory, and the circuit that drives and reads it.
struct Device {
    StnoParameters stno; ///< amplitude and timing apply to every kind
    DeviceKind kind = DeviceKind::Stno;
    DeviceParameterValues knobs = getDefaultDeviceParameters();
    MeasuredCurve curve;
    double feedback = 0; ///< small-signal gain of the delay loop
    int feedbackOffset = 1;
    double noiseMv = 0;
    double driveLimitMv = 0; ///< 0 is no limit
    double readoutSnrDb = noiselessSnrDb;
    int adcBitCount = 0; ///< 0 is no ADC
    int noiseSeed = 1;   ///< for the readout's noise and the device's own

    const DeviceModel& getModel() const;
    /// The values of the model's `knobs`.
    std::span<const double> getParameters() const;

    /// The steady-state response to a constant `drive`.
    double computeSteadyResponse(double drive) const;
    /// y[-1] for a waveform that starts with `firstDrive`.
    double computeInitialResponse(double firstDrive) const;

    /// The time constant of the response at zero drive.
    double getRelaxationTimeNs() const;
    /// The fraction of one node's response that remains in the next, at zero drive.
    double getNodeDecay() const;
    /// `driveLimitMv` in drive units; infinite if there is no limit.
    float getDriveLimit() const;
    /// The drive above which the current is below the critical current, if the device has one.
    std::optional<double> getThresholdDrive() const;
    /// True for the thesis's equation, which no real device follows below its threshold.
    bool isMirrored() const;

    bool operator==(const Device&) const = default;
};

/// The sentence that accompanies every result of a device for which isMirrored() holds.
inline constexpr auto mirrorNotice =
    "The oscillator follows the thesis's equation (below-threshold mirror), which responds below "
    "the critical current, where a real one stops.";

/// "4.6 % of the drive was clipped at 250 mV."
std::string formatClippedDrive(const DriveStatistics& drive, const Device& device);

Setting makeDeviceSetting(DeviceKind& kind);

/// The `device` setting is first.
Settings describeSettings(Device& device);

} // namespace oscilab
