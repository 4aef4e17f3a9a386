#pragma once

#include "hw/protocol/register_bus.h"

#include <filesystem>
#include <memory>
#include <string>

namespace oscilab {

/// Memory-maps the registers of the UIO device called `name`. First checks that the FPGA is
/// configured, because an unacknowledged bus access hangs a Zynq. `root` is the parent directory of
/// sys and dev.
std::unique_ptr<RegisterBus> openUioBus(const std::string& name,
                                        const std::filesystem::path& root = "/");

/// Wraps `innerBus`, which cannot report a rejected access (as on a Zynq), and reads FAULT after
/// every access.
std::unique_ptr<RegisterBus> makeFaultPollingBus(std::unique_ptr<RegisterBus> innerBus);

} // namespace oscilab
