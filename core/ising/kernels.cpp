#include "core/ising/kernels.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/ising/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::ising::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::int16_t, replicasPerBatch> tag;
constexpr int laneCount = hn::MaxLanes(tag);
constexpr int vectorCount = replicasPerBatch / laneCount;
constexpr std::int16_t quarterTurn = 16384;
constexpr std::int16_t conflictUnit = 128;

using Vector = hn::Vec<decltype(tag)>;
using Couplings = std::span<const CouplingTable::Coupling>;

HWY_INLINE Vector broadcastValue(int value)
{
    return hn::Set(tag, static_cast<std::int16_t>(value));
}

HWY_INLINE Vector broadcastWeight(const CouplingTable::Coupling& coupling)
{
#if HWY_TARGET == HWY_SCALAR
    return broadcastValue(coupling.weight[0]);
#else
    constexpr hn::Repartition<std::int32_t, std::remove_const_t<decltype(tag)>> pairTag;
    return hn::BitCast(tag, hn::Set(pairTag, std::bit_cast<std::int32_t>(coupling.weight)));
#endif
}

HWY_INLINE void fillVectors(Vector* vectors, Vector value)
{
    for (int v = 0; v < vectorCount; ++v)
        vectors[v] = value;
}

HWY_INLINE Vector loadLanes(const PhaseLanes& lanes, int v)
{
    return hn::Load(tag, lanes.values.data() + v * laneCount);
}

HWY_INLINE void storeLanes(Vector values, PhaseLanes& lanes, int v)
{
    hn::Store(values, tag, lanes.values.data() + v * laneCount);
}

HWY_INLINE Vector loadNoise(const std::int16_t* samples, int v, int amplitude)
{
    return hn::MulFixedPoint15(hn::LoadU(tag, samples + v * laneCount), broadcastValue(amplitude));
}

/// What the update of one vertex reads.
struct VertexUpdate {
    PhaseLanes* phases;
    PhaseLanes& own;
    Couplings couplings;
    int offset;
    int noiseAmplitude;
};

/// |phase + a quarter turn| is a triangle wave of the phase, plus a quarter turn.
HWY_INLINE void updateCoupledPhase(const VertexUpdate& update, const std::int16_t* uniform,
                                   int locking)
{
    Vector shifted[vectorCount];
    Vector torques[vectorCount];
    for (int v = 0; v < vectorCount; ++v) {
        shifted[v] = loadLanes(update.own, v) + broadcastValue(quarterTurn);
        torques[v] = broadcastValue(-update.offset);
    }
    for (const CouplingTable::Coupling& coupling : update.couplings) {
        const Vector weight = broadcastWeight(coupling);
        for (int v = 0; v < vectorCount; ++v) {
            const Vector wave = hn::Abs(shifted[v] - loadLanes(update.phases[coupling.vertex], v));
            torques[v] += hn::MulFixedPoint15(
                weight, hn::Min(hn::Max(wave, broadcastValue(quarterTurn - couplingClip)),
                                broadcastValue(quarterTurn + couplingClip)));
        }
    }
    for (int v = 0; v < vectorCount; ++v) {
        const Vector phase = loadLanes(update.own, v);
        const Vector harmonic = hn::Abs(phase + shifted[v]) - broadcastValue(quarterTurn);
        storeLanes(phase + hn::ShiftLeft<2>(torques[v]) +
                       hn::MulFixedPoint15(harmonic, broadcastValue(locking)) +
                       loadNoise(uniform, v, update.noiseAmplitude),
                   update.own, v);
    }
}

/// The phases are plus or minus a quarter turn, so each product is half of the weight.
HWY_INLINE void updateSpin(const VertexUpdate& update, const std::int16_t* exponential)
{
    Vector fields[vectorCount];
    fillVectors(fields, hn::Zero(tag));
    for (const CouplingTable::Coupling& coupling : update.couplings) {
        const Vector weight = broadcastWeight(coupling);
        for (int v = 0; v < vectorCount; ++v)
            fields[v] = hn::SaturatedAdd(
                fields[v],
                hn::MulFixedPoint15(weight, loadLanes(update.phases[coupling.vertex], v)));
    }
    for (int v = 0; v < vectorCount; ++v) {
        const Vector spin = loadLanes(update.own, v);
        const Vector cost = hn::IfThenElse(spin < hn::Zero(tag), fields[v],
                                           hn::SaturatedSub(hn::Zero(tag), fields[v]));
        storeLanes(hn::IfThenElse(cost < loadNoise(exponential, v, update.noiseAmplitude),
                                  hn::Neg(spin), spin),
                   update.own, v);
    }
}

/// conflictUnit times the number of neighbours that have the phase `slots`.
HWY_INLINE void countNeighbours(const VertexUpdate& update, const Vector* slots, Vector* counts)
{
    fillVectors(counts, hn::Zero(tag));
    for (const CouplingTable::Coupling& coupling : update.couplings)
        for (int v = 0; v < vectorCount; ++v)
            counts[v] = hn::IfThenElse(loadLanes(update.phases[coupling.vertex], v) == slots[v],
                                       hn::SaturatedAdd(counts[v], broadcastValue(conflictUnit)),
                                       counts[v]);
}

HWY_INLINE void updatePulsePhase(const VertexUpdate& update, const NoiseTable& exponential,
                                 int labelCount, std::uint64_t& randomState)
{
    Vector minInputs[vectorCount];
    fillVectors(minInputs, broadcastValue(INT16_MAX));
    const int slotStep = 65536 / labelCount;
    for (int label = 0, slot = toCentrePhase(0, labelCount); label < labelCount;
         ++label, slot += slotStep) {
        Vector slots[vectorCount];
        Vector counts[vectorCount];
        fillVectors(slots, broadcastValue(slot));
        countNeighbours(update, slots, counts);
        const std::int16_t* samples = &exponential[drawTableOffset(randomState)];
        for (int v = 0; v < vectorCount; ++v) {
            const Vector input = counts[v] - loadNoise(samples, v, update.noiseAmplitude);
            storeLanes(hn::IfThenElse(input < minInputs[v], slots[v], loadLanes(update.own, v)),
                       update.own, v);
            minInputs[v] = hn::Min(minInputs[v], input);
        }
    }
}

HWY_INLINE void updateColour(const VertexUpdate& update, const std::int16_t* uniform,
                             const std::int16_t* exponential, int labelCount)
{
    constexpr hn::RebindToUnsigned<std::remove_const_t<decltype(tag)>> unsignedTag;
    Vector current[vectorCount];
    Vector proposed[vectorCount];
    for (int v = 0; v < vectorCount; ++v) {
        current[v] = loadLanes(update.own, v);
        const auto label =
            hn::MulHigh(hn::BitCast(unsignedTag, hn::LoadU(tag, uniform + v * laneCount)),
                        hn::Set(unsignedTag, static_cast<std::uint16_t>(labelCount)));
        proposed[v] = hn::BitCast(tag, label) * broadcastValue(65536 / labelCount) +
                      broadcastValue(toCentrePhase(0, labelCount));
    }
    Vector currentCounts[vectorCount];
    Vector proposedCounts[vectorCount];
    countNeighbours(update, current, currentCounts);
    countNeighbours(update, proposed, proposedCounts);
    for (int v = 0; v < vectorCount; ++v)
        storeLanes(hn::IfThenElse(proposedCounts[v] - currentCounts[v] <
                                      loadNoise(exponential, v, update.noiseAmplitude),
                                  proposed[v], current[v]),
                   update.own, v);
}

template <UpdateRule Rule>
void sweepVertices(const CouplingTable& table, SweepParameters parameters, PhaseLanes* phases,
                   std::uint64_t& randomState)
{
    const NoiseTable& uniform = getUniformTable();
    const NoiseTable& exponential = getExponentialTable();
    const Couplings couplings = table.couplings;
    const std::span<const CouplingTable::Row> rows = table.rows;
    std::uint64_t state = randomState;
    for (int sweep = 0; sweep < parameters.sweepCount; ++sweep) {
        PhaseLanes* own = phases;
        int firstIndex = 0;
        for (const CouplingTable::Row row : rows) {
            const VertexUpdate update{
                phases, *own++, couplings.subspan(firstIndex, row.endIndex - firstIndex),
                row.offset, std::min(parameters.noise * row.noiseGain >> 12, 32767)};
            firstIndex = row.endIndex;
            if constexpr (Rule == UpdateRule::CoupledPhases) {
                updateCoupledPhase(update, &uniform[drawTableOffset(state)], parameters.locking);
            } else if constexpr (Rule == UpdateRule::MetropolisFlip) {
                updateSpin(update, &exponential[drawTableOffset(state)]);
            } else if constexpr (Rule == UpdateRule::PulseCoupling) {
                updatePulsePhase(update, exponential, parameters.labelCount, state);
            } else {
                const int proposalOffset = drawTableOffset(state);
                updateColour(update, &uniform[proposalOffset], &exponential[drawTableOffset(state)],
                             parameters.labelCount);
            }
        }
    }
    randomState = state;
}

} // namespace

void runSweepKernel(const CouplingTable& table, const SweepParameters& parameters,
                    PhaseLanes* phases, std::uint64_t& randomState)
{
    using enum UpdateRule;
    constexpr std::array kernels{sweepVertices<CoupledPhases>, sweepVertices<PulseCoupling>,
                                 sweepVertices<MetropolisFlip>, sweepVertices<MetropolisRecolour>};
    kernels[static_cast<std::size_t>(parameters.rule)](table, parameters, phases, randomState);
}

LaneCosts runConflictKernel(std::span<const Edge> edges, const PhaseLanes* phases, int labelCount)
{
    constexpr hn::CappedTag<float, replicasPerBatch> floatTag;
    constexpr hn::Rebind<std::int32_t, std::remove_const_t<decltype(floatTag)>> wideTag;
    constexpr hn::Rebind<std::int16_t, std::remove_const_t<decltype(floatTag)>> narrowTag;
    constexpr int floatLaneCount = hn::MaxLanes(floatTag);
    hn::Vec<decltype(floatTag)> sums[replicasPerBatch / floatLaneCount];
    for (auto& sum : sums)
        sum = hn::Zero(floatTag);
    // With more than two labels every phase is a centre, so equal labels have equal phases.
    const auto significantBits = hn::Set(narrowTag, labelCount == 2 ? INT16_MIN : -1);
    for (const auto& [from, to, weight] : edges) {
        for (int lane = 0; lane < replicasPerBatch; lane += floatLaneCount) {
            const auto difference =
                significantBits & (hn::Load(narrowTag, &phases[from].values[lane]) ^
                                   hn::Load(narrowTag, &phases[to].values[lane]));
            sums[lane / floatLaneCount] += hn::IfThenElseZero(
                hn::RebindMask(floatTag, hn::PromoteTo(wideTag, difference) == hn::Zero(wideTag)),
                hn::Set(floatTag, static_cast<float>(weight)));
        }
    }
    LaneCosts costs;
    for (int lane = 0; lane < replicasPerBatch; lane += floatLaneCount)
        hn::StoreU(sums[lane / floatLaneCount], floatTag, &costs[lane]);
    return costs;
}

} // namespace oscilab::ising::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab::ising {

HWY_EXPORT(runSweepKernel);
HWY_EXPORT(runConflictKernel);

void runSweeps(const CouplingTable& table, const SweepParameters& parameters,
               std::span<PhaseLanes> phases, std::uint64_t& randomState)
{
    HWY_DYNAMIC_DISPATCH(runSweepKernel)(table, parameters, phases.data(), randomState);
}

LaneCosts sumConflictWeights(std::span<const Edge> edges, std::span<const PhaseLanes> phases,
                             int labelCount)
{
    return HWY_DYNAMIC_DISPATCH(runConflictKernel)(edges, phases.data(), labelCount);
}

} // namespace oscilab::ising
#endif
