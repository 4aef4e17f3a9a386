#pragma once

#include "core/base/stopwatch.h"
#include "tests/hw/transport/emulated_mpsse.h"

#include <functional>
#include <list>
#include <mutex>

namespace oscilab::testing {

struct BridgeDescriptor {
    int productId = 0x6014;
    int deviceRelease = 0x0900;
    int channelCount = 1;
    std::size_t fifoBytes = 1024;
    int connectedChannelIndex = 0;
    std::string serial = "FT1";
    std::size_t packetBytes = 512;
};

/// Fault-injection controls and observable state of an emulated bridge.
struct BridgeState {
    enum class FaultKind { None, Unplug, Stall, DropByte };

    EmulatedMpsse& getConnectedChannel() { return channels[connectedChannelIndex]; }

    std::vector<EmulatedMpsse> channels;
    int connectedChannelIndex = 0;
    /// Triggers once the connected channel has clocked `faultByteOffset` bytes. Unplug and Stall
    /// persist until reset to None.
    FaultKind fault = FaultKind::None;
    std::size_t faultByteOffset = 0;
    std::optional<Stopwatch> faultStopwatch;
    /// Sends replies in packets of random, short lengths.
    bool shortReads = false;
    std::size_t maxQueuedWriteCount = 0;
    int controlRequestCount = 0;
};

/// A umockdev testbed: this process and its children see only the devices added here. Linux's usbfs
/// and spidev are emulated at the ioctl level.
class DeviceTestbed {
public:
    DeviceTestbed();
    ~DeviceTestbed();

    /// True if umockdev's library is preloaded. Otherwise the real devices are visible.
    bool isIsolated() const;

    /// Adds a bridge with one channel connected to the simulated iCEBreaker design.
    void addBridge(const BridgeDescriptor& model = {});
    /// Adds /dev/spidev0.0, connected to the simulated iCEBreaker design.
    void addSpidev();

    /// Calls `callback` with the emulator locked. `index` numbers the bridges in order of addition.
    void withBridge(const std::function<void(BridgeState&)>& callback, int index = 0);
    /// Path of bridge 0's device node inside the testbed's root directory.
    std::filesystem::path getBridgeNodePath() const;

private:
    struct Implementation;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace oscilab::testing
