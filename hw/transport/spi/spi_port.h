#pragma once

#include "hw/protocol/frame.h"

#include <string>

namespace oscilab {

/// An SPI master in mode 0. A transfer is full-duplex and spans one assertion of chip select.
/// Between transfers, chip select must stay high for two board clock cycles.
class SpiPort {
public:
    virtual ~SpiPort() = default;

    /// Human-readable name of the master; empty for a simulated one.
    virtual std::string name() const { return {}; }
    /// The actual SCK frequency.
    virtual double clockHz() const = 0;
    /// Monotonic time for timeouts. A simulator returns simulated time.
    virtual double seconds() const = 0;

    /// Maximum number of transfers submitted but not yet collected. A depth above 1 hides bridge
    /// latency.
    virtual std::size_t depth() const { return 1; }
    virtual void submit(Bytes mosi) = 0;
    /// Returns the MISO bytes of the oldest pending transfer. On timeout, throws LinkLost and
    /// discards the other pending transfers.
    virtual Bytes collect() = 0;
};

} // namespace oscilab
