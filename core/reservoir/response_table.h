#pragma once

#include "core/reservoir/device.h"

#include <memory>

namespace oscilab {

constexpr float responseTableMaxAbsDrive = 16; // in drive units; a typical drive is 1

/// The steady response at uniform drives within +/- responseTableMaxAbsDrive.
using ResponseTable = std::shared_ptr<const std::vector<float>>;

/// Training creates a node for every word, so each thread caches its most recent table.
ResponseTable getResponseTable(const Device& device);

} // namespace oscilab
