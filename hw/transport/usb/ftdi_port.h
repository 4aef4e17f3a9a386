#pragma once

#include "core/base/stopwatch.h"
#include "hw/transport/spi/spi_port.h"
#include "hw/transport/usb/usb_pipes.h"

namespace oscilab {

/// An FTDI bridge's MPSSE as an SPI master: SCK on pin 0 of the channel, MOSI on 1, MISO on 2 and
/// chip select on 3. Pins 4 to 7 remain inputs, because boards connect them to flash and reset
/// signals.
class FtdiPort final : public SpiPort {
public:
    /// `channel` 0 is A. Uses the highest supported SCK frequency that does not exceed `clockHz`.
    FtdiPort(const FtdiBridge& bridge, int channel, double clockHz);
    ~FtdiPort() override;

    std::string name() const override { return name_; }
    double clockHz() const override;
    double seconds() const override { return clock_.getElapsedSeconds(); }
    std::size_t depth() const override { return reg::spiWindow; }
    void submit(Bytes mosi) override;
    Bytes collect() override;

private:
    void initialiseMpsse();

    std::string name_;
    int divisor_;
    Stopwatch clock_;
    std::deque<std::size_t> pendingSizes_;
    UsbPipes pipes_;
};

} // namespace oscilab
