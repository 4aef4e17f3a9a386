#include "hw/sim/simulated_spi.h"

#include "hw/sim/simulation.h"

#include <SpiModel/SpiModel.h>

namespace oscilab {
namespace {

constexpr std::uint64_t deselectTimePs = 100'000;

} // namespace

SimulatedSpi::SimulatedSpi(double sckHz, const Path& waveformPath)
    : simulation_(std::make_unique<Simulation<SpiModel>>(24e6, waveformPath))
{
    setClockHz(sckHz);
    simulation_->evaluateModel();
    setChipSelect(false);
    resetDesign();
}

SimulatedSpi::~SimulatedSpi() = default;

double SimulatedSpi::seconds() const
{
    return static_cast<double>(simulation_->getTimePs()) * 1e-12;
}

void SimulatedSpi::submit(Bytes mosi)
{
    setChipSelect(true);
    for (std::uint8_t& byte : mosi)
        byte = shiftBits(byte);
    setChipSelect(false);
    misoQueue_.push_back(std::move(mosi));
}

Bytes SimulatedSpi::collect()
{
    Bytes miso = std::move(misoQueue_.front());
    misoQueue_.pop_front();
    return miso;
}

void SimulatedSpi::setClockHz(double sckHz)
{
    halfPeriodPs_ = std::llround(0.5e12 / sckHz);
}

void SimulatedSpi::setChipSelect(bool selected)
{
    auto& simulation = *simulation_;
    simulation.advanceTime(halfPeriodPs_);
    simulation->cs_n = !selected;
    simulation.evaluateModel();
    if (!selected)
        simulation.advanceTime(deselectTimePs);
}

std::uint8_t SimulatedSpi::shiftBits(std::uint8_t mosi, int bitCount)
{
    auto& simulation = *simulation_;
    std::uint8_t miso = 0;
    for (int bit = 7; bit >= 8 - bitCount; --bit) {
        simulation->mosi = mosi >> bit & 1;
        simulation.advanceTime(halfPeriodPs_);
        miso |= simulation->miso << bit;
        simulation->sck = 1;
        simulation.evaluateModel();
        simulation.advanceTime(halfPeriodPs_);
        simulation->sck = 0;
        simulation.evaluateModel();
    }
    return miso;
}

void SimulatedSpi::setThesisSwitch(bool on)
{
    (*simulation_)->thesis_switch = on;
}

void SimulatedSpi::resetDesign()
{
    simulation_->resetModel();
}

} // namespace oscilab
