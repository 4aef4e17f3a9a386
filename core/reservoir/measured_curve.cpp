#include "core/reservoir/measured_curve.h"

#include "core/base/error.h"
#include "core/reservoir/device_file.h"
#include "core/reservoir/device_model.h"
#include "core/settings/missing_setting_error.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr double builtInInputRangeMv = 800; // spans the built-in devices' nonlinearity

Settings describeCurveOptions(CurveOptions& options)
{
    return {
        {{"curve-input", "Input column", "", "The curve's input column, by name or number."},
         options.inputColumn},
        {{"curve-response", "Response column", "",
          "The curve's response column, by name or number."},
         options.responseColumn},
        {{"curve-input-unit", "Input unit", "", "The unit of the curve's input, such as mV or uA."},
         options.inputUnit},
        {{"curve-response-unit", "Response unit", "",
          "The unit of the curve's response, such as mV or dBm."},
         options.responseUnit},
        {{"curve-sheet", "Sheet", "",
          "The worksheet or the comma-separated arrays that hold the curve."},
         options.sheet}};
}

} // namespace

Matrix encodeCurve(const MeasuredCurve& curve)
{
    Matrix rows(curve.relaxationNs.empty() ? 2 : 3, curve.inputMv.size());
    rows.topRows(2) << asRowVector(curve.inputMv), asRowVector(curve.response);
    if (!curve.relaxationNs.empty())
        rows.row(2) = asRowVector(curve.relaxationNs);
    return rows;
}

MeasuredCurve decodeCurve(const Matrix& rows)
{
    if (rows.rows() < 2 || rows.rows() > 3 || rows.cols() < 2 || !rows.allFinite() ||
        (rows.rows() == 3 && rows.row(2).minCoeff() <= 0) ||
        (rows.row(0).tail(rows.cols() - 1) - rows.row(0).head(rows.cols() - 1)).minCoeff() <= 0)
        throw Error("The device's curve is invalid: expected at least 2 points, with "
                    "strictly increasing inputs and positive relaxation times.",
                    "Regenerate the file.");
    const auto getRow = [&](Index row) {
        return row < rows.rows() ? std::vector(&rows(row, 0), &rows(row, 0) + rows.cols())
                                 : std::vector<float>();
    };
    return {getRow(0), getRow(1), getRow(2)};
}

double computeAmplitudeScale(const Device& device)
{
    const std::vector<float>& inputs = device.curve.inputMv;
    if (device.kind == parseDeviceKind("fitted") && !inputs.empty())
        return (inputs.back() - inputs.front()) / (2 * thesisPeakDriveMv);
    return device.kind == parseDeviceKind("measured") && !inputs.empty()
               ? (inputs.back() - inputs.front()) / builtInInputRangeMv
               : 1;
}

Settings addCurveSettings(Settings settings, Path& file, CurveImport& curveImport,
                          std::string& encoding, Device& device,
                          const std::function<void()>& applyDefaults)
{
    const auto loadCurve = [&, applyDefaults] {
        const DeviceMeasurement measurement = readMeasurement(
            TableReader(
                file, {.encoding = encoding, .sheet = curveImport.options.sheet, .isSeries = true}),
            curveImport.options);
        const auto applyCurve = [&device, &curveImport, applyDefaults, measurement] {
            applyMeasurement(device, measurement);
            curveImport.report = measurement.report;
            if (applyDefaults)
                applyDefaults();
        };
        if (!measurement.timeConstantNs)
            throw MissingSettingError(
                {std::format("\"{}\" has no time constant of the device.", file.string()),
                 "Add a row such as \"time constant,410,ns\", or specify --relaxation-time."},
                "relaxation-time", applyCurve);
        applyCurve();
    };
    const auto isMeasured = [&device] { return device.kind == parseDeviceKind("measured"); };
    const auto hasCurve = [&file] { return !file.empty(); };
    if (const auto shared = std::ranges::find(
            settings, "encoding", [](const Setting& setting) { return setting.getMetadata().key; });
        shared != settings.end())
        *shared = Setting(shared->getMetadata(), encoding)
                      .withCondition("with a manifest or a curve", [hasCurve, original = *shared] {
                          return hasCurve() || original.isActive();
                      });
    else
        settings.push_back(makeEncodingSetting(encoding).withCondition("with a curve", hasCurve));
    const Settings curveSettings = concatSettings(
        {{Setting({"curve", "Measured curve", "",
                   "A measured device's response curve and time constant."},
                  file)
              .withDefaults(loadCurve)},
         withCondition(describeCurveOptions(curveImport.options), "with a curve", hasCurve)});
    settings.append_range(
        withGroup(withCondition(curveSettings, "with the device measured", isMeasured), "Device"));
    settings.push_back(
        Setting({"device-file", "Device file", "", "A device that `reservoir fit-device` wrote."},
                curveImport.deviceFile)
            .withDefaults([&device, &curveImport, applyDefaults] {
                applyDeviceFile(curveImport.deviceFile, device);
                if (applyDefaults)
                    applyDefaults();
            })
            .withGroup("Device"));
    return settings;
}

void applyMeasurement(Device& device, const DeviceMeasurement& measurement)
{
    device.kind = parseDeviceKind("measured");
    device.curve = measurement.curve;
    const StnoParameters defaults;
    const Settings settings = describeSettings(device);
    if (device.driveLimitMv > 0)
        setClamped(settings, "drive-limit", thesisPeakDriveMv * computeAmplitudeScale(device));
    setClamped(settings, "amplitude", defaults.amplitudeMv * computeAmplitudeScale(device));
    const double timeConstantNs = measurement.timeConstantNs.value_or(device.stno.relaxationTimeNs);
    setClamped(settings, "relaxation-time", timeConstantNs);
    setClamped(settings, "sub-step",
               defaults.subStepNs * timeConstantNs / defaults.relaxationTimeNs);
}

} // namespace oscilab
