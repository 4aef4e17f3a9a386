#include "core/base/error.h"
#include "core/base/random.h"
#include "core/ising/machine.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <mutex>

namespace oscilab::ising {
namespace {

class DigitalMachine final : public Machine {
public:
    DigitalMachine(const Graph& graph, onn::Engine& engine) : engine_(engine)
    {
        const int neuronCount = graph.vertexCount;
        if (neuronCount > engine.capacity())
            throw Error(
                std::format("The digital network of {} has at most {} neurons, but the graph "
                            "has {} vertices.",
                            engine.name(), engine.capacity(), neuronCount),
                "Use the solver oscillator or anneal, in software.");
        double maxMagnitude = 1e-300;
        for (const Edge& edge : graph.edges)
            maxMagnitude = std::max(maxMagnitude, std::abs(edge.weight));
        const onn::Quantiser quantise(1, onn::maximumWeightBits);
        std::vector<std::int8_t> weights(neuronCount * neuronCount);
        for (const auto& [from, to, weight] : graph.edges)
            weights[from * neuronCount + to] = weights[to * neuronCount + from] =
                quantise(-weight / maxMagnitude);
        engine.setWeights({neuronCount, std::move(weights)});
        typicalInput_ = computeTypicalInput(graph) * onn::maximumWeight / maxMagnitude;
    }

    SchedulePoint getSchedulePoint(double fraction) const override
    {
        return {fraction < 1 ? typicalInput_ * std::lerp(1.4, 0.3, fraction) : 0};
    }

    std::string getNoiseTitle() const override { return "Peak (units of weight)"; }

    void runSteps(int stepCount, SchedulePoint controls, std::span<PhaseLanes> phases,
                  int replicaCount, std::uint64_t& randomState) const override
    {
        const std::scoped_lock lock(mutex_);
        const auto amplitude = static_cast<int>(
            std::min<long>(std::lround(controls.noise), onn::NoisyPeriods::maxNoiseAmplitude));
        onn::Phases neuronPhases(phases.size());
        for (int lane = 0; lane < replicaCount; ++lane) {
            std::ranges::transform(phases, neuronPhases.begin(), [lane](const PhaseLanes& lanes) {
                return onn::blackPhase * toLabel(lanes.values[lane], 2);
            });
            randomState = RandomGenerator(randomState).nextUint64();
            neuronPhases = engine_.optimisePhases(
                neuronPhases, {stepCount, amplitude, static_cast<std::uint32_t>(randomState | 1)});
            for (std::size_t vertex = 0; vertex < phases.size(); ++vertex)
                phases[vertex].values[lane] =
                    toCentrePhase(neuronPhases[vertex] / onn::blackPhase, 2);
        }
    }

private:
    onn::Engine& engine_;
    mutable std::mutex mutex_;
    double typicalInput_ = 1;
};

} // namespace

std::unique_ptr<Machine> makeDigitalMachine(const Graph& graph, onn::Engine& engine)
{
    return std::make_unique<DigitalMachine>(graph, engine);
}

} // namespace oscilab::ising
