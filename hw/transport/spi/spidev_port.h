#pragma once

#include "core/base/stopwatch.h"
#include "core/io/file_descriptor.h"
#include "hw/transport/spi/spi_port.h"

#include <filesystem>

namespace oscilab {

/// The host's SPI controller, as on a Raspberry Pi, accessed through Linux spidev.
class SpidevPort final : public SpiPort {
public:
    /// Throws an Error that distinguishes a missing `device`, denied permission and a device in
    /// use.
    SpidevPort(const std::filesystem::path& device, double clockHz);

    std::string name() const override { return device_ + ", whose driver may round that down"; }
    /// The requested maximum: spidev does not report the frequency that the driver selects.
    double clockHz() const override { return clockHz_; }
    double seconds() const override { return clock_.getElapsedSeconds(); }
    void submit(Bytes mosi) override { pendingMosi_ = std::move(mosi); }
    Bytes collect() override;

private:
    std::string device_;
    std::uint32_t clockHz_;
    Stopwatch clock_;
    Bytes pendingMosi_;
    FileDescriptor file_;
};

/// Returns all /dev/spidev* paths, sorted.
std::vector<std::filesystem::path> findSpidevDevices();

} // namespace oscilab
