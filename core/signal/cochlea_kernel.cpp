// With V vectors, tap j is stored in lane j / V of vector j % V. A tap's neighbours are then in the
// adjacent vectors, and a sample passes through V stages of the cascade per step. Lane l processes
// the sample that was input l steps earlier; short delay lines realign the lanes for the gain
// control, which couples taps at the same sample time.
#include "core/signal/cochlea_kernel.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/signal/cochlea_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#if HWY_ARCH_X86
#include <xmmintrin.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> tag;
using Vector = hn::Vec<decltype(tag)>;
using Mask = hn::Mask<decltype(tag)>;
constexpr int laneCount = hn::MaxLanes(tag);
constexpr int delayLineCount = hwy::FloorLog2(laneCount);
constexpr int gainStageCount = 4;
constexpr int frontTapCount = 2;

/// The coefficients and state of one SIMD vector of taps.
struct TapVector {
    float b0[laneCount], b1[laneCount], b2[laneCount], a1[laneCount], a2[laneCount];
    float state[2][laneCount];
    float delayed[laneCount][laneCount]; ///< the delay line of length n uses rows n to 2 n - 1
    float gain[gainStageCount][laneCount];
    float smoothed[2][laneCount];
};

/// Flushes denormals to zero within its scope. Silence decays into denormals, which are slow on
/// many x86 processors.
class DenormalsAsZeroGuard {
#if HWY_ARCH_X86
public:
    DenormalsAsZeroGuard() { _mm_setcsr(savedCsr_ | 0x8040); }
    ~DenormalsAsZeroGuard() { _mm_setcsr(savedCsr_); }

private:
    unsigned savedCsr_ = _mm_getcsr();
#endif
};

template <class Predicate>
HWY_INLINE Mask makeLaneMask(Predicate predicate)
{
    HWY_ALIGN float selected[laneCount];
    for (int lane = 0; lane < laneCount; ++lane)
        selected[lane] = predicate(lane) ? 1 : 0;
    return hn::Load(tag, selected) > hn::Zero(tag);
}

HWY_INLINE auto makeRotationIndices(int distance)
{
    int sources[laneCount];
    for (int lane = 0; lane < laneCount; ++lane)
        sources[lane] = (lane - distance + laneCount) % laneCount;
    return hn::SetTableIndices(tag, sources);
}

HWY_INLINE Vector applyFilterStage(TapVector& taps, Vector input)
{
    const auto first = hn::Load(tag, taps.state[0]);
    const auto second = hn::Load(tag, taps.state[1]);
    const auto output = hn::MulAdd(hn::Load(tag, taps.b0), input, first);
    const auto increment = hn::NegMulAdd(hn::Load(tag, taps.a1), output,
                                         hn::MulAdd(hn::Load(tag, taps.b1), input, second));
    hn::Store(first + increment, tag, taps.state[0]);
    hn::Store(hn::NegMulAdd(hn::Load(tag, taps.a2), output,
                            hn::MulAdd(hn::Load(tag, taps.b2), input, second)),
              tag, taps.state[1]);
    return output;
}

/// Delays lane l by laneCount - 1 - l steps, using one delay line per bit of that count.
HWY_INLINE Vector alignLanes(TapVector& taps, Vector values, const Mask* delayMasks,
                             std::ptrdiff_t step)
{
    for (int line = 0; line < delayLineCount; ++line) {
        const int length = 1 << line;
        float* slot = taps.delayed[length + (step & (length - 1))];
        const auto delayedValues = hn::Load(tag, slot);
        hn::Store(values, tag, slot);
        values = hn::IfThenElse(delayMasks[line], delayedValues, values);
    }
    return values;
}

/// Applies two one-pole low-pass filters to the rectified `difference` from the previous tap.
HWY_INLINE void smoothDifference(TapVector& taps, Vector difference, Vector rate)
{
    const auto first = hn::Load(tag, taps.smoothed[0]);
    const auto second = hn::Load(tag, taps.smoothed[1]);
    hn::Store(hn::MulAdd(rate, hn::Max(difference, hn::Zero(tag)) - first, first), tag,
              taps.smoothed[0]);
    hn::Store(hn::MulAdd(rate, first - second, second), tag, taps.smoothed[1]);
}

} // namespace

void computeCochleaFrames(const CochleaCoefficients& design, std::span<const float> signal,
                          float* frames)
{
    [[maybe_unused]] const DenormalsAsZeroGuard denormalGuard;
    const int tapCount = static_cast<int>(design.stages.size());
    const int vectorCount = std::max(frontTapCount, (tapCount + laneCount - 1) / laneCount);
    const auto memory = hwy::AllocateAligned<TapVector>(vectorCount);
    TapVector* const taps = memory.get();
    std::fill_n(taps, vectorCount, TapVector{});
    for (int j = 0; j < tapCount; ++j) {
        TapVector& tapVector = taps[j % vectorCount];
        const int lane = j / vectorCount;
        const auto& [b0, b1, b2, a1, a2] = design.stages[j];
        std::tie(tapVector.b0[lane], tapVector.b1[lane], tapVector.b2[lane], tapVector.a1[lane],
                 tapVector.a2[lane]) = std::tie(b0, b1, b2, a1, a2);
    }

    const auto rotateUp = makeRotationIndices(1);
    const auto rotateDown = makeRotationIndices(-1);
    const Mask firstLane = hn::FirstN(tag, 1);
    const int lastTapVector = (tapCount - 1) % vectorCount;
    const Mask lastTapLane =
        makeLaneMask([&](int lane) { return lane == (tapCount - 1) / vectorCount; });
    Mask delayMasks[delayLineCount + 1];
    for (int line = 0; line < delayLineCount; ++line)
        delayMasks[line] = makeLaneMask([&](int lane) { return (lane >> line & 1) == 0; });
    const auto gains = design.gainStages;
    const auto smoothing = hn::Set(tag, design.smoothing);

    Vector cascade = hn::Zero(tag);
    int phase = 1 - laneCount; // index of the aligned sample within its frame
    for (std::ptrdiff_t step = 0; step < std::ssize(signal) + laneCount - 1; ++step) {
        // The smoother has a two-sample delay, so a frame is read before its last sample is
        // processed.
        if (phase == design.decimation - 1)
            for (int j = frontTapCount; j < tapCount; ++j)
                *frames++ = taps[j % vectorCount].smoothed[1][j / vectorCount];

        cascade =
            hn::IfThenElse(firstLane, hn::Set(tag, step < std::ssize(signal) ? signal[step] : 0),
                           hn::TableLookupLanes(cascade, rotateUp));
        Vector previousGain[gainStageCount], currentGain[gainStageCount],
            wrappedGain[gainStageCount];
        for (int s = 0; s < gainStageCount; ++s) {
            currentGain[s] = hn::Load(tag, taps[0].gain[s]);
            wrappedGain[s] = hn::TableLookupLanes(currentGain[s], rotateDown);
            previousGain[s] = hn::IfThenElse(
                firstLane, currentGain[s],
                hn::TableLookupLanes(hn::Load(tag, taps[vectorCount - 1].gain[s]), rotateUp));
        }

        Vector firstOutput = hn::Zero(tag);
        Vector lastOutput = firstOutput;
        for (int v = 0; v < vectorCount; ++v) {
            cascade = applyFilterStage(taps[v], cascade);
            Vector output = hn::Max(alignLanes(taps[v], cascade, delayMasks, step), hn::Zero(tag));
            if (HWY_UNLIKELY(phase == 0 && v < frontTapCount))
                output = hn::IfThenZeroElse(firstLane, output);

            for (int s = 0; s < gainStageCount; ++s) {
                const auto next =
                    v + 1 < vectorCount ? hn::Load(tag, taps[v + 1].gain[s]) : wrappedGain[s];
                const auto nextGain =
                    v == lastTapVector ? hn::IfThenElse(lastTapLane, currentGain[s], next) : next;
                output = hn::NegMulAdd(output, currentGain[s], output);
                const auto gain = hn::MulAdd(output, hn::Set(tag, gains[s].drive),
                                             (previousGain[s] + currentGain[s] + nextGain) *
                                                 hn::Set(tag, gains[s].coupling));
                hn::Store(hn::Min(gain, hn::Set(tag, 0.9F)), tag, taps[v].gain[s]);
                previousGain[s] = currentGain[s];
                currentGain[s] = next;
            }
            if (v == 0)
                firstOutput = output;
            else
                smoothDifference(taps[v], lastOutput - output, smoothing);
            lastOutput = output;
        }
        smoothDifference(taps[0], hn::TableLookupLanes(lastOutput, rotateUp) - firstOutput,
                         smoothing);
        phase = phase + 1 == design.decimation ? 0 : phase + 1;
    }
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(computeCochleaFrames);

void runCochleaKernel(const CochleaCoefficients& design, std::span<const float> signal,
                      float* frames)
{
    HWY_DYNAMIC_DISPATCH(computeCochleaFrames)(design, signal, frames);
}

} // namespace oscilab
#endif
