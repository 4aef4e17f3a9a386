#pragma once

#include "hw/protocol/register_bus.h"

#include <filesystem>
#include <memory>

namespace oscilab {

// Both write a VCD file for GTKWave, unless `waveformPath` is empty.

/// The simulated board: a 20-lane STNO, a 1,024-neuron ONN and a perceptron, driven at the register
/// bus with one access per clock cycle.
std::unique_ptr<RegisterBus>
makeSimulatedRegisterBus(const std::filesystem::path& waveformPath = {});

/// A three-lane STNO, the paper's 15-neuron ONN and a small perceptron, at the AXI4-Lite pins.
std::unique_ptr<RegisterBus> makeSimulatedAxiBus(const std::filesystem::path& waveformPath = {});

} // namespace oscilab
