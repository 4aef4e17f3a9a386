#pragma once

#include <memory>
#include <string>
#include <vector>

struct libusb_context;
struct libusb_device;

namespace oscilab {

/// A connected FT232H, FT2232H or FT4232H.
struct FtdiBridge {
    std::string chip;
    int channelCount = 1; ///< channels with an MPSSE
    /// The serial number, or the USB port path (such as "1-2.3") if the serial number is missing or
    /// ambiguous.
    std::string id;
    std::string product;
    int busNumber = 0;
    int deviceAddress = 0; ///< on `busNumber`
    bool hasPermission = false;

    // Declared in this order so that `device` is destroyed before `context`.
    std::shared_ptr<libusb_context> context;
    std::shared_ptr<libusb_device> device;
};

/// Enumerates bridges without any USB transfer, so it affects no other process and changes no pin.
std::vector<FtdiBridge> findFtdiBridges();

/// Returns the bridge with `id`, or the only bridge if `id` is empty. Throws Error if there is no
/// match or the user lacks permission.
FtdiBridge selectFtdiBridge(const std::string& id);

constexpr auto udevRemedy = "Copy resources/udev/70-oscilab.rules (in share/oscilab/udev once "
                            "installed) to /etc/udev/rules.d, and reconnect the board.";

} // namespace oscilab
