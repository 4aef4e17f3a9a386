#include "core/onn/recall_kernel.h"

#include "core/onn/phase_update.h"

#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/onn/recall_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#ifndef OSCILAB_EDGE_TABLE
#define OSCILAB_EDGE_TABLE
namespace oscilab::onn {
namespace {

/// findEdgeOffset(), indexed by its arguments.
constexpr auto edgeOffsetTable = [] {
    std::array<std::array<std::int8_t, 256>, ticksPerPeriod> table{};
    for (int phase = 0; phase < ticksPerPeriod; ++phase)
        for (unsigned lowTicks = 0; lowTicks < 256; ++lowTicks)
            table[phase][lowTicks] = static_cast<std::int8_t>(findEdgeOffset(phase, lowTicks));
    return table;
}();

} // namespace
} // namespace oscilab::onn
#endif

HWY_BEFORE_NAMESPACE();
namespace oscilab::onn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int16_t;
using std::uint64_t;

template <class Tag, class Mask>
HWY_INLINE uint64_t toMaskBits(Tag tag, Mask mask)
{
    hwy::UnsignedFromSize<(hn::MaxLanes(Tag()) + 7) / 8> bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    // Forces the mask into a general-purpose register, which speeds up soft-start recalls by 10 %.
    asm("" : "+r"(bits));
    return bits;
}

/// Runs recalls on a network of up to `Capacity` neurons. A NeuronSet has one bit per neuron. The
/// widths of the two small capacities are compile-time constants, so that their loops are unrolled
/// and use registers.
template <int Capacity>
class RecallKernel {
public:
    explicit RecallKernel(const PackedWeights& weights) : weights_(weights)
    {
        for (int i = 0; i < weights.neuronCount; ++i)
            validNeurons_[i / 64] |= uint64_t{1} << i % 64;
        std::ranges::copy(weights.halfRowSums, allHigh_.halfSums);
        allHigh_.low = {};
        inputs_.fill(allHigh_);
    }

    void runTask(const RecallTask& task)
    {
        const int n = weights_.neuronCount;
        const Phase* cue = task.cues.data();
        Phase* result = task.results.data();
        HWY_ALIGN Phase staged[2][Capacity] = {};
        for (Termination& termination : task.terminations) {
            // Full-width vector accesses extend into the next cue and result, so the last ones are
            // copied through `staged`.
            const bool hasFullWidth = task.cues.data() + task.cues.size() - cue >= getWidth();
            if (!hasFullWidth)
                std::copy_n(cue, n, staged[0]);
            termination =
                recallCue(hasFullWidth ? cue : staged[0], task, hasFullWidth ? result : staged[1]);
            if (!hasFullWidth)
                std::copy_n(staged[1], n, result);
            if constexpr (!usesLookupTables)
                if (termination.status == Status::Steady &&
                    &termination != &task.terminations.back())
                    cacheInput(inputs_[0]);
            cue += n;
            result += n;
        }
    }

private:
    static constexpr bool usesLookupTables = Capacity <= PackedWeights::smallWidth;
    static constexpr int wordWidth = std::min(Capacity, 64);
    static constexpr hn::CappedTag<Phase, wordWidth> byteTag{};
    static constexpr hn::CappedTag<int16_t, wordWidth> sumTag{};
    static constexpr int byteLanes = hn::MaxLanes(byteTag);
    static constexpr int sumLanes = hn::MaxLanes(sumTag);

    static constexpr int maxCachedInputCount = 256;

    using NeuronSet = std::array<uint64_t, Capacity / wordWidth>;
    using SetSignature = std::array<uint64_t, 2>;

    /// Half of each neuron's input sum when the neurons in `low` have a low output.
    struct InputSums {
        alignas(64) int16_t halfSums[Capacity];
        NeuronSet low;
    };

    HWY_INLINE int getWidth() const { return usesLookupTables ? Capacity : weights_.width; }
    HWY_INLINE int getWordCount() const { return getWidth() / wordWidth; }

    HWY_INLINE int computeHammingDistance(const NeuronSet& a, const NeuronSet& b) const
    {
        int count = 0;
        for (int word = 0; word < getWordCount(); ++word)
            count += static_cast<int>(hwy::PopCount(a[word] ^ b[word]));
        return count;
    }

    HWY_INLINE bool areSetsEqual(const NeuronSet& a, const NeuronSet& b) const
    {
        uint64_t difference = 0;
        for (int word = 0; word < getWordCount(); ++word)
            difference |= a[word] ^ b[word];
        return difference == 0;
    }

    /// The neurons for which `(offset - phase) & bitMask` is non-zero.
    HWY_INLINE NeuronSet selectNeurons(const Phase* phases, int offset, int bitMask) const
    {
        NeuronSet set{};
        for (int word = 0; word < getWordCount(); ++word) {
            uint64_t clearBits = 0;
            for (int i = 0; i < wordWidth; i += byteLanes) {
                const auto lag =
                    hn::Set(byteTag, offset) - hn::LoadU(byteTag, phases + word * 64 + i);
                clearBits |=
                    toMaskBits(byteTag, (lag & hn::Set(byteTag, bitMask)) == hn::Zero(byteTag))
                    << i;
            }
            set[word] = ~clearBits & validNeurons_[word];
        }
        return set;
    }

    HWY_INLINE NeuronSet selectLowOutputs(const Phase* phases, int tick) const
    {
        return selectNeurons(phases, tick, 8);
    }

    /// Writes `value` to `bytes` for the members of `set` and 0 for the other neurons; if `Merge`,
    /// ORs it into `bytes`.
    template <bool Merge>
    HWY_INLINE void expandSetToBytes(const NeuronSet& set, int value, Phase* bytes) const
    {
        for (int i = 0; i < getWidth(); i += byteLanes) {
            const uint64_t bits = set[i / 64] >> i % 64;
            const auto members =
                hn::LoadMaskBits(byteTag, reinterpret_cast<const std::uint8_t*>(&bits));
            const auto values = hn::IfThenElseZero(members, hn::Set(byteTag, value));
            hn::StoreU(Merge ? values | hn::LoadU(byteTag, bytes + i) : values, byteTag, bytes + i);
        }
    }

    HWY_INLINE void lookUpInputs(const NeuronSet& low, int16_t* HWY_RESTRICT halfSums) const
    {
        constexpr hn::Rebind<std::int8_t, std::remove_const_t<decltype(sumTag)>> entryTag;
        constexpr int vectorCount = Capacity / sumLanes;
        const int groupCount =
            Capacity == PackedWeights::tinyWidth ? 2 : (weights_.neuronCount + 7) / 8;
        const auto* table = reinterpret_cast<const std::int8_t*>(weights_.tables.data());

        hn::Vec<decltype(sumTag)> sums[vectorCount];
        for (int v = 0; v < vectorCount; ++v)
            sums[v] = hn::Load(sumTag, allHigh_.halfSums + v * sumLanes);
#pragma GCC unroll 16
        for (int group = 0; group < Capacity / 8; ++group, table += 256 * Capacity) {
            if (group == groupCount)
                break;
            const auto* entry = table + (low[group / 8] >> group % 8 * 8 & 255) * Capacity;
            for (int v = 0; v < vectorCount; ++v)
                sums[v] -= hn::PromoteTo(sumTag, hn::Load(entryTag, entry + v * sumLanes));
        }
        for (int v = 0; v < vectorCount; ++v)
            hn::Store(sums[v], sumTag, halfSums + v * sumLanes);
    }

    /// Adds (if `Add`) or subtracts the columns of the neurons in `before` but not in `after`.
    template <bool Add>
    void applyColumns(const NeuronSet& before, const NeuronSet& after,
                      int16_t* HWY_RESTRICT halfSums) const
    {
        const int blockCount = getWordCount();
        const auto* columns = reinterpret_cast<const int16_t*>(weights_.columns.data());
        int offsets[Capacity + 8];
        int count = 0;
        for (int word = 0; word < blockCount; ++word)
            for (uint64_t bits = before[word] & ~after[word]; bits != 0; bits &= bits - 1)
                offsets[count++] = (word * 64 + std::countr_zero(bits)) * blockCount * 32;
        std::fill_n(offsets + count, 8, weights_.neuronCount * blockCount * 32);

        const auto byteMask = hn::Set(sumTag, 255);
        const auto bias = hn::Set(sumTag, 8 * maximumWeight);
        for (int first = 0; first < count; first += 8) {
            const int16_t* columnGroup[8];
            for (int k = 0; k < 8; ++k)
                columnGroup[k] = columns + offsets[first + k];
            for (int block = 0; block < blockCount; ++block) {
                for (int lane = 0; lane < 32; lane += sumLanes) {
                    auto pairs = hn::Load(sumTag, columnGroup[0] + block * 32 + lane);
                    for (int k = 1; k < 8; ++k)
                        pairs += hn::Load(sumTag, columnGroup[k] + block * 32 + lane);
                    for (int half = 0; half < 2; ++half) {
                        int16_t* sums = halfSums + block * 64 + half * 32 + lane;
                        const auto delta =
                            ((half == 0 ? pairs : hn::ShiftRight<8>(pairs)) & byteMask) - bias;
                        const auto previous = hn::Load(sumTag, sums);
                        hn::Store(Add ? previous + delta : previous - delta, sumTag, sums);
                    }
                }
            }
        }
    }

    /// Recomputes `input` for the low outputs `low`. A large network starts from the known input at
    /// the smallest Hamming distance, and applies only the columns that differ.
    HWY_INLINE void updateInput(InputSums& input, const NeuronSet& low,
                                const InputSums& neighbour) const
    {
        if constexpr (usesLookupTables) {
            lookUpInputs(low, input.halfSums);
        } else {
            const InputSums* nearest = selectedInput_;
            int minDistance = computeHammingDistance(nearest->low, low);
            for (const InputSums* candidate : {&std::as_const(input), &neighbour, &allHigh_}) {
                if (minDistance <= 8) // one group of columns
                    break;
                if (const int hammingDistance = computeHammingDistance(candidate->low, low);
                    hammingDistance < minDistance) {
                    nearest = candidate;
                    minDistance = hammingDistance;
                }
            }
            if (nearest != &input)
                std::copy_n(nearest->halfSums, getWidth(), input.halfSums);
            if (minDistance > 0) {
                applyColumns<true>(nearest->low, low, input.halfSums);
                applyColumns<false>(low, nearest->low, input.halfSums);
            }
            input.low = low;
        }
    }

    /// The two middle words of `set`, where images typically differ most.
    HWY_INLINE SetSignature computeSignature(const NeuronSet& set) const
    {
        return {set[getWordCount() / 2 - 1], set[getWordCount() / 2]};
    }

    /// Cues are usually close to the steady states of earlier cues, so the nearest cached input is
    /// a good starting point for updateInput(). The selection affects only performance.
    void selectCachedInput(const NeuronSet& black)
    {
        const SetSignature signature = computeSignature(black);
        std::size_t minKey = ~std::size_t{0};
        for (std::size_t k = 0; k < signatures_.size(); ++k) {
            const std::size_t hammingDistance = hwy::PopCount(signatures_[k][0] ^ signature[0]) +
                                                hwy::PopCount(signatures_[k][1] ^ signature[1]);
            minKey = std::min(minKey, hammingDistance * maxCachedInputCount + k);
        }
        selectedInput_ =
            signatures_.empty() ? &allHigh_ : &cachedInputs_[minKey % maxCachedInputCount];
    }

    void cacheInput(const InputSums& steadyInput)
    {
        const int cacheCapacity = std::min(weights_.neuronCount / 4, maxCachedInputCount);
        if (std::ssize(cachedInputs_) < cacheCapacity &&
            computeHammingDistance(steadyInput.low, selectedInput_->low) > getWidth() / 16) {
            cachedInputs_.reserve(cacheCapacity);
            cachedInputs_.push_back(steadyInput);
            signatures_.push_back(computeSignature(steadyInput.low));
        }
    }

    /// The neurons whose input is negative, or is zero while their own output is low.
    HWY_INLINE NeuronSet computeResponse(InputSums& input, const NeuronSet& low,
                                         const InputSums& neighbour) const
    {
        updateInput(input, low, neighbour);
        NeuronSet response{};
        for (int word = 0; word < getWordCount(); ++word) {
            uint64_t negative = 0;
            uint64_t zero = 0;
            for (int i = 0; i < wordWidth; i += sumLanes) {
                const auto halfSums = hn::Load(sumTag, input.halfSums + word * 64 + i);
                negative |= toMaskBits(sumTag, halfSums < hn::Zero(sumTag)) << i;
                zero |= toMaskBits(sumTag, halfSums == hn::Zero(sumTag)) << i;
            }
            response[word] = negative | (zero & weights_.evenRows[word] & low[word]);
        }
        return response;
    }

    /// The neurons that are black after the soft start. Each grey level is decomposed as b0 + 2 b1
    /// + 4 b2 + b3, so that, with h[k] the input while the neurons that have bit k are low, a = w
    /// (8 - 2 grey) = h[0] + 2 h[1] + 4 h[2] + h[3]. Black has all four bits set and white has
    /// none, which keeps the Hamming distance between the four sets small.
    HWY_INLINE NeuronSet applySoftStart(const Phase* cue)
    {
        HWY_ALIGN Phase negatedBits[Capacity];
        for (int i = 0; i < getWidth(); i += byteLanes) {
            const auto phases = hn::LoadU(byteTag, cue + i);
            const auto greys = hn::Min(phases, hn::Set(byteTag, ticksPerPeriod) - phases);
            const auto dark = hn::TestBit(greys + hn::Set(byteTag, 3), hn::Set(byteTag, 8));
            const auto bits = greys + hn::IfThenElseZero(dark, hn::Set(byteTag, 7));
            hn::Store(hn::Zero(byteTag) - bits, byteTag, negatedBits + i);
        }
        for (int bit = 3; bit >= 0; --bit)
            updateInput(inputs_[bit], selectNeurons(negatedBits, 0, 1 << bit), inputs_[bit + 1]);

        constexpr hn::CappedTag<std::int32_t, wordWidth> wideTag;
        constexpr hn::Rebind<int16_t, hn::CappedTag<std::int32_t, wordWidth>> narrowTag;
        constexpr int wideLanes = hn::MaxLanes(wideTag);
        NeuronSet black = selectLowOutputs(cue, 3);
        for (int word = 0; word < getWordCount(); ++word) {
            uint64_t negative = 0;
            uint64_t zero = 0;
            for (int i = 0; i < wordWidth; i += wideLanes) {
                const int first = word * 64 + i;
                hn::Vec<decltype(wideTag)> h[4];
                for (int k = 0; k < 4; ++k)
                    h[k] = hn::PromoteTo(wideTag, hn::Load(narrowTag, inputs_[k].halfSums + first));
                const auto parities = hn::LoadU(wideTag, &weights_.rowParities[first]);
                const auto halfOfA =
                    h[0] + hn::ShiftLeft<1>(h[1]) + hn::ShiftLeft<2>(h[2] + parities) + h[3];
                negative |= toMaskBits(wideTag, halfOfA < hn::Zero(wideTag)) << i;
                zero |= toMaskBits(wideTag, halfOfA == hn::Zero(wideTag)) << i;
            }
            black[word] = negative | (zero & black[word]);
        }
        return black;
    }

    HWY_INLINE std::size_t computeHashSlot(const NeuronSet& set) const
    {
        return ((set.front() + 3 * set.back()) * 0x9e3779b97f4a7c15 >> 48) % steadyStates_.size();
    }

    /// With binary phases, a period is one synchronous Hopfield update.
    HWY_INLINE Termination runBinaryRecall(NeuronSet black, Phase* result)
    {
        Termination termination;
        NeuronSet previous = black;
        while (termination.status == Status::Timeout && termination.periods < maximumPeriods) {
            ++termination.periods;
            std::optional<NeuronSet>& cachedState = steadyStates_[computeHashSlot(black)];
            if (usesLookupTables && cachedState && areSetsEqual(*cachedState, black)) {
                termination.status = Status::Steady;
                break;
            }
            const NeuronSet next = computeResponse(inputs_[0], black, allHigh_);
            if (areSetsEqual(next, black)) {
                termination.status = Status::Steady;
                if constexpr (usesLookupTables)
                    cachedState = black;
            } else if (areSetsEqual(next, previous)) {
                termination.status = Status::Cycle;
            }
            previous = black;
            black = next;
        }
        expandSetToBytes<false>(black, blackPhase, result);
        return termination;
    }

    /// Ticks 8 to 15 are the negation of ticks 0 to 7, and a tick at which no output changes reuses
    /// the previous sums.
    void runPeriod(const Phase* phases, int phaseStep, Phase* next)
    {
        HWY_ALIGN Phase lowTicks[Capacity];
        std::fill_n(lowTicks, getWidth(), 0);
        NeuronSet lastSummed{};
        NeuronSet response{};
        const InputSums* latest = &allHigh_;
        for (int tick = 0; tick < 8; ++tick) {
            const NeuronSet low = selectLowOutputs(phases, tick);
            if (tick == 0 || Capacity == PackedWeights::tinyWidth ||
                !areSetsEqual(low, lastSummed)) {
                response = computeResponse(inputs_[tick], low, *latest);
                latest = &inputs_[tick];
                lastSummed = low;
            }
            expandSetToBytes<true>(response, 1 << tick, lowTicks);
        }
        for (int i = 0, n = weights_.neuronCount; i < n; ++i)
            next[i] = static_cast<Phase>(edgeOffsetTable[phases[i]][lowTicks[i]]);
        for (int i = 0; i < getWidth(); ++i) // separate, so that it is vectorised
            next[i] = movePhase(phases[i], static_cast<std::int8_t>(next[i]), phaseStep);
    }

    Termination runPhaseRecall(const Phase* start, const RecallTask& task, Phase* result)
    {
        std::vector<Phases>* history = task.history;
        const int n = weights_.neuronCount;
        Phase* previous = phaseBuffers_[0];
        Phase* phases = phaseBuffers_[1];
        Phase* next = phaseBuffers_[2];
        std::copy_n(start, getWidth(), previous);
        std::copy_n(start, getWidth(), phases);
        if (history)
            history->emplace_back(phases, phases + n);

        Termination termination;
        while (termination.status == Status::Timeout && termination.periods < maximumPeriods) {
            runPeriod(phases, task.settings.phaseStep, next);
            ++termination.periods;
            if (history)
                history->emplace_back(next, next + n);
            if (std::memcmp(next, phases, n) == 0)
                termination.status = Status::Steady;
            else if (std::memcmp(next, previous, n) == 0)
                termination.status = Status::Cycle;
            previous = std::exchange(phases, std::exchange(next, previous));
        }
        std::copy_n(phases, getWidth(), result);
        return termination;
    }

    HWY_INLINE Termination recallCue(const Phase* cue, const RecallTask& task, Phase* result)
    {
        if constexpr (!usesLookupTables)
            selectCachedInput(selectLowOutputs(cue, 3));
        const bool hasGrey = !areSetsEqual(selectNeurons(cue, 0, 7), NeuronSet{});
        const bool needsPhases = task.history || task.settings.phaseStep < maxPhaseStep;
        if (!task.settings.softStart && (hasGrey || needsPhases))
            return runPhaseRecall(cue, task, result);

        NeuronSet black = hasGrey ? applySoftStart(cue) : selectLowOutputs(cue, 0);
        if (task.settings.softStart && !hasGrey)
            black = computeResponse(inputs_[0], black, allHigh_);
        if (!needsPhases)
            return runBinaryRecall(black, result);
        HWY_ALIGN Phase start[Capacity];
        expandSetToBytes<false>(black, blackPhase, start);
        return runPhaseRecall(start, task, result);
    }

    std::array<InputSums, 8> inputs_; ///< one for each tick of a half period
    InputSums allHigh_{};
    alignas(64) Phase phaseBuffers_[3][Capacity] = {};
    NeuronSet validNeurons_{};
    /// Hash table of known steady states, for which a small network skips the table lookup.
    std::array<std::optional<NeuronSet>, usesLookupTables ? 256 : 1> steadyStates_;
    std::vector<InputSums> cachedInputs_;
    std::vector<SetSignature> signatures_; ///< one per element of cachedInputs_
    const InputSums* selectedInput_ = &allHigh_;
    const PackedWeights& weights_;
};

} // namespace

void runRecallKernel(const PackedWeights& weights, const RecallTask& task)
{
    if (weights.width == PackedWeights::tinyWidth)
        RecallKernel<PackedWeights::tinyWidth>(weights).runTask(task);
    else if (weights.width == PackedWeights::smallWidth)
        RecallKernel<PackedWeights::smallWidth>(weights).runTask(task);
    else if (weights.width <= 1024) // its NeuronSet is a quarter of the size to copy
        RecallKernel<1024>(weights).runTask(task);
    else
        RecallKernel<maximumNeurons>(weights).runTask(task);
}

} // namespace oscilab::onn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab::onn {

HWY_EXPORT(runRecallKernel);

void recallPacked(const PackedWeights& weights, const RecallTask& task)
{
    HWY_DYNAMIC_DISPATCH(runRecallKernel)(weights, task);
}

} // namespace oscilab::onn
#endif
