#include "hw/sim/simulated_bus.h"

#include "hw/sim/simulation.h"

#include <AxiModel/AxiModel.h>

namespace oscilab {
namespace {

class SimulatedAxiBus final : public RegisterBus {
public:
    explicit SimulatedAxiBus(const Path& waveformPath) : simulation_(50e6, waveformPath)
    {
        simulation_.resetModel();
        simulation_->bready = simulation_->rready = 1;
        simulation_->wstrb = 0xF;
    }

    bool write(Address address, std::span<const Word> words) override
    {
        return std::ranges::all_of(words, [&](Word word) {
            simulation_->awaddr = 4 * address;
            simulation_->wdata = word;
            simulation_->awvalid = simulation_->wvalid = 1;
            return waitForResponse(simulation_->bvalid, simulation_->bresp);
        });
    }

    bool read(Address address, std::span<Word> words) override
    {
        return std::ranges::all_of(words, [&](Word& word) {
            simulation_->araddr = 4 * address;
            simulation_->arvalid = 1;
            const bool accepted = waitForResponse(simulation_->rvalid, simulation_->rresp);
            word = simulation_->rdata;
            return accepted;
        });
    }

private:
    /// Clocks until `responseValid`, deasserting each VALID after its handshake. Returns true if
    /// `response` is OKAY.
    bool waitForResponse(const CData& responseValid, const CData& response)
    {
        bool awAccepted = false;
        bool wAccepted = false;
        bool arAccepted = false;
        simulation_.runClockUntil([&] {
            simulation_->awvalid &= !std::exchange(awAccepted, simulation_->awready);
            simulation_->wvalid &= !std::exchange(wAccepted, simulation_->wready);
            simulation_->arvalid &= !std::exchange(arAccepted, simulation_->arready);
            return responseValid;
        });
        return response == 0;
    }

    Simulation<AxiModel> simulation_;
};

} // namespace

std::unique_ptr<RegisterBus> makeSimulatedAxiBus(const Path& waveformPath)
{
    return std::make_unique<SimulatedAxiBus>(waveformPath);
}

} // namespace oscilab
