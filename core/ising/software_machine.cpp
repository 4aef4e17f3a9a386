#include "core/ising/machine.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oscilab::ising {
namespace {

// Tuned on generated graphs: toroidal spin glasses, planar graphs, and sparse and dense random
// ones.
constexpr double couplingStep = 0.6; // radians per step, for a typical input
constexpr double mobilityExponent = 1.2;
constexpr double maxMobility = 4;
constexpr double quenchFraction = 0.02; // the end of a run, in which the noise falls to 0

/// Linear from `first` to `last`.
struct Ramp {
    double first;
    double last;
};

/// In the order of UpdateRule.
constexpr std::array<Ramp, 4> noiseRamps{{{0.77, 0.3}, {0.38, 0.17}, {0.36, 0.06}, {0.34, 0.16}}};
constexpr Ramp lockingRamp{0.025, 0.2};

std::int16_t toFixedPoint(double value)
{
    return static_cast<std::int16_t>(std::clamp(std::lround(value), -32767L, 32767L));
}

class SoftwareMachine final : public Machine {
public:
    SoftwareMachine(const Graph& graph, UpdateRule rule, int labelCount)
        : table_(makeCouplingTable(graph, rule)), rule_(rule), labelCount_(labelCount)
    {
    }

    SchedulePoint getSchedulePoint(double fraction) const override
    {
        const Ramp noise = noiseRamps[static_cast<std::size_t>(rule_)];
        return {std::lerp(noise.first, noise.last, fraction) *
                    std::min((1 - fraction) / quenchFraction, 1.0),
                hasContinuousPhases() ? std::lerp(lockingRamp.first, lockingRamp.last, fraction)
                                      : 0};
    }

    std::string getNoiseTitle() const override
    {
        return hasContinuousPhases() ? "Peak (rad per step)" : "Temperature";
    }

    bool hasContinuousPhases() const override { return rule_ == UpdateRule::CoupledPhases; }

    void runSteps(int stepCount, SchedulePoint controls, std::span<PhaseLanes> phases,
                  int /*replicaCount*/, std::uint64_t& randomState) const override
    {
        // A table's half turn is 32768; the harmonic's peak is half of that.
        const double scale = hasContinuousPhases() ? 32768 / std::numbers::pi : 16384;
        runSweeps(table_,
                  {rule_, labelCount_, stepCount, toFixedPoint(scale * controls.noise),
                   toFixedPoint(2 * scale * controls.locking)},
                  phases, randomState);
    }

private:
    CouplingTable table_;
    UpdateRule rule_;
    int labelCount_;
};

} // namespace

double computeTypicalInput(const Graph& graph)
{
    std::vector<bool> isConnected(graph.vertexCount);
    double sumOfSquares = 0;
    for (const auto& [from, to, weight] : graph.edges) {
        isConnected[from] = isConnected[to] = true;
        sumOfSquares += 2 * weight * weight;
    }
    if (sumOfSquares == 0)
        return 1;
    return std::sqrt(sumOfSquares / static_cast<double>(std::ranges::count(isConnected, true)));
}

CouplingTable makeCouplingTable(const Graph& graph, UpdateRule rule)
{
    const Adjacency adjacency(graph);
    const double typicalInput = computeTypicalInput(graph);
    CouplingTable table;
    for (int vertex = 0; vertex < graph.vertexCount; ++vertex) {
        double sumOfSquares = 0;
        for (const Adjacency::Neighbour& neighbour : adjacency.getNeighbours(vertex))
            sumOfSquares += neighbour.weight * neighbour.weight;
        const double norm = sumOfSquares > 0 ? std::sqrt(sumOfSquares) : typicalInput;
        // A vertex with a large input moves more slowly, at the same temperature.
        const double mobility =
            std::min(std::pow(typicalInput / norm, mobilityExponent), maxMobility);

        double weightScale = 0;
        double noiseGain = 1.0 / 8; // for a conflict of 128
        if (rule == UpdateRule::CoupledPhases) {
            constexpr double unitsPerRadian = 32768 / std::numbers::pi;
            weightScale =
                mobility * couplingStep * unitsPerRadian / typicalInput / couplingClip * 8192;
            noiseGain = std::sqrt(mobility);
        } else if (rule == UpdateRule::MetropolisFlip) {
            weightScale = 1024 / norm;
            noiseGain = std::min(typicalInput / norm, 15.0);
        }
        int offset = 0;
        for (const auto& [neighbour, weight] : adjacency.getNeighbours(vertex)) {
            const auto level = static_cast<std::int16_t>(
                toFixedPoint(weight * weightScale) * (rule == UpdateRule::MetropolisFlip ? 2 : 1));
            table.couplings.push_back({neighbour, {level, level}});
            offset += (level + 1) >> 1;
        }
        table.rows.push_back({static_cast<int>(table.couplings.size()),
                              static_cast<int>(std::lround(4096 * noiseGain)), offset});
    }
    return table;
}

std::unique_ptr<Machine> makeSoftwareMachine(const Graph& graph, UpdateRule rule, int labelCount)
{
    return std::make_unique<SoftwareMachine>(graph, rule, labelCount);
}

} // namespace oscilab::ising
