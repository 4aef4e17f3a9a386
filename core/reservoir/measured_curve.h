#pragma once

#include "core/io/files.h"
#include "core/math/matrix.h"
#include "core/reservoir/curve_file.h"
#include "core/reservoir/device.h"

#include <functional>
#include <string>

namespace oscilab {

/// How the file of the setting `curve` is read, and what was taken from it.
struct CurveImport {
    CurveOptions options;
    ImportReport report;
    Path deviceFile; ///< the setting `device-file`
};

/// For tensor files: row 0 holds the inputs, row 1 the responses, and any row 2 the relaxation
/// times.
Matrix encodeCurve(const MeasuredCurve& curve);
MeasuredCurve decodeCurve(const Matrix& rows);

/// The factor that scales a drive amplitude for the built-in devices to the input range of
/// `device`.
double computeAmplitudeScale(const Device& device);

/// Sets `device` to the measured kind. The default amplitude and timing are scaled to the input
/// range and the time constant of `measurement`; without one, to the device's relaxation time.
void applyMeasurement(Device& device, const DeviceMeasurement& measurement);

/// Adds the file settings `device-file` and `curve`, with its options, to `settings`. Naming a file
/// makes `device` that device, and then calls `applyDefaults`, if set. If `settings` has the
/// setting `encoding`, it must refer to `encoding`, and applies to the curve too.
Settings addCurveSettings(Settings settings, Path& file, CurveImport& curveImport,
                          std::string& encoding, Device& device,
                          const std::function<void()>& applyDefaults = {});

} // namespace oscilab
