// The update rules of docs/graphs.md, for a batch of replicas in the vector lanes. They use
// integers only, so every processor gives the same result.
#pragma once

#include "core/ising/graph.h"

#include <array>

namespace oscilab::ising {

constexpr int replicasPerBatch = 32;

/// One vertex's phase in each replica. A turn is 65536, and the K labels divide it equally from 0.
struct alignas(64) PhaseLanes {
    std::array<std::int16_t, replicasPerBatch> values;

    bool operator==(const PhaseLanes&) const = default;
};

constexpr int toLabel(std::int16_t phase, int labelCount)
{
    return static_cast<std::uint16_t>(phase) * labelCount >> 16;
}

/// The phase in the middle of a label's interval.
constexpr std::int16_t toCentrePhase(int label, int labelCount)
{
    return static_cast<std::int16_t>(65536 / labelCount * label + 32768 / labelCount);
}

/// The graph in the order of the updates, with weights in fixed point.
struct CouplingTable {
    struct Row {
        int endIndex;  ///< into `couplings`
        int noiseGain; ///< 4096 is 1
        int offset;    ///< the sum of the rounded halves of the row's weights
    };
    struct Coupling {
        int vertex;
        std::array<std::int16_t, 2> weight; ///< twice, since a 32-bit broadcast is faster
    };

    std::vector<Row> rows;
    std::vector<Coupling> couplings;
};

enum class UpdateRule {
    CoupledPhases,     ///< oscillators, for two labels
    PulseCoupling,     ///< oscillators, for any number
    MetropolisFlip,    ///< annealing, for two labels
    MetropolisRecolour ///< annealing, for any number
};

/// The peak of the trapezoidal coupling function, in units of phase.
constexpr int couplingClip = 6000;

/// Shuffled quantiles of a distribution. A batch reads its lanes at one random offset.
using NoiseTable = std::array<std::int16_t, 8192 + replicasPerBatch>;
const NoiseTable& getUniformTable();     ///< on the whole range
const NoiseTable& getExponentialTable(); ///< with the mean 2048

/// Advances a linear congruential generator, and returns an offset into a NoiseTable.
constexpr int drawTableOffset(std::uint64_t& state)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>(state >> 51);
}

struct SweepParameters {
    UpdateRule rule;
    int labelCount = 2;
    int sweepCount = 1;
    int noise = 0;   ///< from 0 to 32767, which is 1
    int locking = 0; ///< likewise
};

/// Updates each vertex in turn, `sweepCount` times.
void runSweeps(const CouplingTable& table, const SweepParameters& parameters,
               std::span<PhaseLanes> phases, std::uint64_t& randomState);

using LaneCosts = std::array<float, replicasPerBatch>;

/// The total weight of the `edges` whose ends have the same label.
LaneCosts sumConflictWeights(std::span<const Edge> edges, std::span<const PhaseLanes> phases,
                             int labelCount);

} // namespace oscilab::ising
