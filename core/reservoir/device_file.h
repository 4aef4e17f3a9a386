#pragma once

#include "core/io/files.h"
#include "core/reservoir/device.h"
#include "core/settings/settings_json.h"

namespace oscilab {

/// The physical parameters of `device`, its noise, and the range and the timing at which it was
/// measured.
Json describeDeviceParameters(Device device);

/// Writes those, and any curve, as JSON.
void saveDeviceFile(const Path& path, const Device& device);

/// Sets what the file holds, and leaves the rest of `device`.
void applyDeviceFile(const Path& path, Device& device);

} // namespace oscilab
