#include "hw/sim/simulated_bus.h"

#include "hw/sim/simulation.h"

#include <CoresModel/CoresModel.h>

namespace oscilab {
namespace {

class SimulatedRegisterBus final : public RegisterBus {
public:
    explicit SimulatedRegisterBus(const Path& waveformPath) : simulation_(50e6, waveformPath)
    {
        simulation_.resetModel();
    }

    bool write(Address address, std::span<const Word> words) override
    {
        return std::ranges::all_of(words,
                                   [&](Word word) { return accessRegister(true, address, word); });
    }

    bool read(Address address, std::span<Word> words) override
    {
        return std::ranges::all_of(
            words, [&](Word& word) { return accessRegister(false, address, word); });
    }

private:
    bool accessRegister(bool isWriteAccess, Address address, Word& word)
    {
        simulation_->valid = 1;
        simulation_->write = isWriteAccess;
        simulation_->address = address;
        simulation_->write_data = word;
        bool rejected = false;
        simulation_.runClockUntil([&] {
            word = simulation_->read_data;
            rejected = simulation_->refused;
            return simulation_->ready;
        });
        return !rejected;
    }

    Simulation<CoresModel> simulation_;
};

} // namespace

std::unique_ptr<RegisterBus> makeSimulatedRegisterBus(const Path& waveformPath)
{
    return std::make_unique<SimulatedRegisterBus>(waveformPath);
}

} // namespace oscilab
