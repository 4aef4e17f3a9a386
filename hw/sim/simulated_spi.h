#pragma once

#include "hw/transport/spi/spi_port.h"

#include <deque>
#include <filesystem>
#include <memory>

class SpiModel;

namespace oscilab {

template <class Model>
class Simulation;

/// The iCEBreaker's design (a one-lane STNO and a 64-neuron ONN at 24 MHz) and a small perceptron,
/// driven at the SPI pins. SCK is asynchronous to the design's clock.
class SimulatedSpi final : public SpiPort {
public:
    explicit SimulatedSpi(double sckHz = 15e6, const std::filesystem::path& waveformPath = {});
    ~SimulatedSpi() override;

    double clockHz() const override { return 0.5e12 / static_cast<double>(halfPeriodPs_); }
    double seconds() const override;
    void submit(Bytes mosi) override;
    Bytes collect() override;

    // Pin-level access, for an emulated bridge or a test.
    void setClockHz(double sckHz);
    void setChipSelect(bool selected);
    /// Shifts out the top `bitCount` bits of `mosi`, and returns the MISO bits in the same
    /// positions.
    std::uint8_t shiftBits(std::uint8_t mosi, int bitCount = 8);
    void setThesisSwitch(bool on);
    void resetDesign();

private:
    std::unique_ptr<Simulation<SpiModel>> simulation_;
    std::uint64_t halfPeriodPs_ = 0;
    std::deque<Bytes> misoQueue_;
};

} // namespace oscilab
