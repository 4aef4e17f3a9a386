#include "core/reservoir/node_kernels.h"

#include "core/reservoir/stno_parameters.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/reservoir/node_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> tag;
using Vector = hn::Vec<decltype(tag)>;
constexpr std::size_t laneCount = hn::MaxLanes(tag);
constexpr std::size_t vectorsPerBlock = 2;
constexpr std::size_t blockSize = vectorsPerBlock * laneCount;

/// Returns sum + 2 * halfWeight * sqrt(radicand) without the divide unit, from the reciprocal
/// square root estimate and one Newton step.
HWY_INLINE Vector addNewtonSqrt(Vector radicand, Vector halfWeight, Vector sum)
{
    const auto estimate = hn::ApproximateReciprocalSqrt(hn::Max(radicand, hn::Set(tag, 1e-30F)));
    const auto root = radicand * estimate;
    return hn::MulAdd(root * halfWeight, hn::NegMulAdd(root, estimate, hn::Set(tag, 3)), sum);
}

/// A SqrtCurve whose `isMirrored` is known at compile time.
template <bool IsMirrored>
struct StaticSqrtCurve : SqrtCurve {};

/// The weighted sum over sub-steps for a block of samples. `drive[-1]` must be readable.
template <bool IsMirrored>
HWY_INLINE void sumSubSteps(const StaticSqrtCurve<IsMirrored>& curve,
                            std::span<const float> weights, const float* fractions,
                            const float* drive, Vector (&sums)[vectorsPerBlock])
{
    Vector start[vectorsPerBlock];
    Vector delta[vectorsPerBlock];
    const auto slope = hn::Set(tag, curve.slope);
    for (std::size_t v = 0; v < vectorsPerBlock; ++v) {
        const auto previous = hn::LoadU(tag, drive + v * laneCount - 1);
        start[v] = hn::NegMulAdd(slope, previous, hn::Set(tag, curve.offset));
        delta[v] = slope * (previous - hn::LoadU(tag, drive + v * laneCount));
        sums[v] = hn::Zero(tag);
    }
    const auto computeRadicand = [&](std::size_t v, std::size_t k) HWY_ATTR {
        const auto value = hn::MulAdd(delta[v], hn::Set(tag, fractions[k]), start[v]);
        return IsMirrored ? hn::Abs(value) : hn::Max(hn::Zero(tag), value);
    };

    // The divide unit and the multipliers execute in parallel, so each computes half of the square
    // roots. NEON's estimate is too imprecise for one Newton step.
    const std::size_t count = weights.size();
    std::size_t k = 0;
    for (; HWY_ARCH_X86 && laneCount > 1 && k + 2 <= count; k += 2) {
        for (std::size_t v = 0; v < vectorsPerBlock; ++v) {
            sums[v] = addNewtonSqrt(computeRadicand(v, k), hn::Set(tag, weights[k] / 2), sums[v]);
            sums[v] = hn::MulAdd(hn::Sqrt(computeRadicand(v, k + 1)), hn::Set(tag, weights[k + 1]),
                                 sums[v]);
        }
    }
    for (; k < count; ++k)
        for (std::size_t v = 0; v < vectorsPerBlock; ++v)
            sums[v] =
                hn::MulAdd(hn::Sqrt(computeRadicand(v, k)), hn::Set(tag, weights[k]), sums[v]);
}

HWY_INLINE void sumSubSteps(const LookupTableCurve& curve, std::span<const float> weights,
                            const float* fractions, const float* drive,
                            Vector (&sums)[vectorsPerBlock])
{
    const hn::RebindToSigned<decltype(tag)> integerTag;
    const auto intervalCount = static_cast<float>(curve.values.size() - 1);
    const auto toTablePosition = [&](const float* samples) HWY_ATTR {
        const auto position =
            hn::MulAdd(hn::LoadU(tag, samples), hn::Set(tag, intervalCount / 2 / curve.maxAbsInput),
                       hn::Set(tag, intervalCount / 2));
        // This form also maps NaN to a valid table position.
        return hn::Min(hn::IfThenElseZero(position > hn::Zero(tag), position),
                       hn::Set(tag, intervalCount - 0.25F));
    };
    for (std::size_t v = 0; v < vectorsPerBlock; ++v) {
        const auto start = toTablePosition(drive + v * laneCount - 1);
        const auto delta = toTablePosition(drive + v * laneCount) - start;
        sums[v] = hn::Zero(tag);
        for (std::size_t k = 0; k < weights.size(); ++k) {
            const auto position = hn::MulAdd(delta, hn::Set(tag, fractions[k]), start);
            const auto index = hn::ConvertTo(integerTag, position);
            const auto low = hn::GatherIndex(tag, curve.values.data(), index);
            const auto high = hn::GatherIndex(tag, curve.values.data() + 1, index);
            sums[v] = hn::MulAdd(hn::MulAdd(high - low, position - hn::ConvertTo(tag, index), low),
                                 hn::Set(tag, weights[k]), sums[v]);
        }
    }
}

/// y[i] = decay * y[i-1] + x[i] across a vector, as a prefix scan of log2(laneCount) steps.
class OnePoleFilter {
public:
    HWY_ATTR OnePoleFilter(float decay, float previousOutput)
        : lastOutput_(hn::Set(tag, previousOutput))
    {
        HWY_ALIGN float powers[laneCount];
        for (std::size_t i = 0; i < laneCount; ++i)
            powers[i] = i == 0 ? decay : powers[i - 1] * decay;
        for (float& power : powers) // subnormal factors would slow every multiplication
            power = power < 1e-20F ? 0 : power;
        carry_ = hn::Load(tag, powers);
        for (std::size_t step = 0; step < scanStepCount; ++step) {
            const std::size_t distance = std::size_t{1} << step;
            for (std::size_t i = 0; i < laneCount; ++i)
                sourceLanes_[step][i] = static_cast<int>(i >= distance ? i - distance : 0);
            gains_[step] =
                hn::IfThenZeroElse(hn::FirstN(tag, distance), hn::Set(tag, powers[distance - 1]));
        }
        std::fill_n(sourceLanes_[scanStepCount], laneCount, laneCount - 1);
    }

    HWY_INLINE Vector filterVector(Vector values)
    {
        for (std::size_t step = 0; step < scanStepCount; ++step)
            values = hn::MulAdd(gains_[step], permuteLanes(values, step), values);
        values = hn::MulAdd(carry_, lastOutput_, values);
        lastOutput_ = permuteLanes(values, scanStepCount);
        return values;
    }

private:
    static constexpr std::size_t scanStepCount = hwy::FloorLog2(laneCount);

    HWY_INLINE Vector permuteLanes(Vector values, std::size_t step) const
    {
        return hn::TableLookupLanes(values, hn::SetTableIndices(tag, sourceLanes_[step]));
    }

    Vector gains_[scanStepCount + 1];
    Vector carry_;
    Vector lastOutput_;
    int sourceLanes_[scanStepCount + 1][laneCount];
};

template <class Curve>
HWY_INLINE void integrateCurve(const Curve& curve, const RelaxationParameters& relaxation,
                               std::span<const float> drive, float* response)
{
    float fractions[maxSubStepCount]; // k / K
    for (std::size_t k = 0; k < relaxation.weights.size(); ++k)
        fractions[k] = static_cast<float>(k + 1) / static_cast<float>(relaxation.weights.size());

    OnePoleFilter lowPass(relaxation.nodeDecay, relaxation.previousResponse);
    for (std::size_t i = 0; i < drive.size(); i += blockSize) {
        // The first and last blocks are processed in a copy that is padded on both sides.
        const std::size_t count = std::min(blockSize, drive.size() - i);
        const bool isBoundaryBlock = i == 0 || count < blockSize;
        float paddedBlock[blockSize + 1];
        if (isBoundaryBlock) {
            paddedBlock[0] = i == 0 ? relaxation.previousDrive : drive[i - 1];
            std::fill(std::copy_n(&drive[i], count, paddedBlock + 1), std::end(paddedBlock), 0.0F);
        }
        Vector sums[vectorsPerBlock];
        sumSubSteps(curve, relaxation.weights, fractions,
                    isBoundaryBlock ? paddedBlock + 1 : &drive[i], sums);
        for (std::size_t v = 0; v < vectorsPerBlock; ++v)
            hn::StoreU(lowPass.filterVector(sums[v]), tag,
                       (isBoundaryBlock ? paddedBlock : response + i) + v * laneCount);
        if (isBoundaryBlock)
            std::copy_n(paddedBlock, count, response + i);
    }
}

} // namespace

void integrateSqrtCurve(const SqrtCurve& curve, const RelaxationParameters& relaxation,
                        std::span<const float> drive, float* response)
{
    if (curve.isMirrored)
        integrateCurve(StaticSqrtCurve<true>{curve}, relaxation, drive, response);
    else
        integrateCurve(StaticSqrtCurve<false>{curve}, relaxation, drive, response);
}

DriveStatistics limitDriveKernel(std::span<const float> drive, float limit, float thresholdDrive,
                                 float* limited)
{
    int clippedCount = 0;
    int belowThresholdCount = 0;
#pragma GCC ivdep
    for (std::size_t i = 0; i < drive.size(); ++i) {
        const float sample = drive[i];
        const float clipped = std::min(std::max(sample, -limit), limit);
        clippedCount += clipped != sample ? 1 : 0;
        belowThresholdCount += clipped > thresholdDrive ? 1 : 0;
        limited[i] = clipped;
    }
    return {std::ssize(drive), clippedCount, belowThresholdCount};
}

void integrateTableCurve(const LookupTableCurve& curve, const RelaxationParameters& relaxation,
                         std::span<const float> drive, float* response)
{
    integrateCurve(curve, relaxation, drive, response);
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(integrateSqrtCurve);
HWY_EXPORT(integrateTableCurve);
HWY_EXPORT(limitDriveKernel);

DriveStatistics limitDrive(std::span<const float> drive, float limit, float thresholdDrive,
                           float* limited)
{
    return HWY_DYNAMIC_DISPATCH(limitDriveKernel)(drive, limit, thresholdDrive, limited);
}

void integrateRelaxation(const SqrtCurve& curve, const RelaxationParameters& relaxation,
                         std::span<const float> drive, float* response)
{
    HWY_DYNAMIC_DISPATCH(integrateSqrtCurve)(curve, relaxation, drive, response);
}

void integrateRelaxation(const LookupTableCurve& curve, const RelaxationParameters& relaxation,
                         std::span<const float> drive, float* response)
{
    HWY_DYNAMIC_DISPATCH(integrateTableCurve)(curve, relaxation, drive, response);
}

} // namespace oscilab
#endif
