#pragma once

#include <string>

namespace oscilab {

/// A parsed `--board` argument:
///   sim, sim:spi, sim:axi               simulated at the register bus, or at those pins
///   usb[:SERIAL][,channel=B][,mhz=N]    an FTDI bridge
///   spi:DEVICE[,mhz=N]                  a local spidev port
///   tcp://HOST[:PORT]                   oscilab-boardd
struct BoardAddress {
    enum class Kind { Simulated, SimulatedSpi, SimulatedAxi, Usb, Spidev, Tcp };

    /// Throws Error if `text` is not a valid address.
    explicit BoardAddress(std::string_view text);

    bool isSimulated() const { return kind < Kind::Usb; }

    Kind kind = Kind::Simulated;
    std::string target; ///< the serial number, device or host
    int port = 0;
    int channel = 0; ///< 0 is A
    double clockHz = 15e6;
};

} // namespace oscilab
