#include "core/onn/dense_kernels.h"

#include <functional>
#include <memory>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/onn/dense_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::onn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr int laneCount = hn::MaxLanes(tag);
constexpr int tileRowCount = VectorStack::rowBlockSize;
constexpr int tileColumnCount = 2 * laneCount;

constexpr int tileSize = tileRowCount * tileColumnCount;

/// The product of two strips from packStrips().
HWY_INLINE void multiplyTile(const double* factors, const double* panel, int depth, double* tile)
{
    hn::Vec<decltype(tag)> sums[tileRowCount][2];
    for (auto& row : sums)
        row[0] = row[1] = hn::Zero(tag);
    for (int k = 0; k < depth; ++k, factors += tileRowCount, panel += tileColumnCount)
        for (int r = 0; r < tileRowCount; ++r)
            for (int v = 0; v < 2; ++v)
                sums[r][v] = hn::MulAdd(hn::Set(tag, factors[r]),
                                        hn::Load(tag, panel + v * laneCount), sums[r][v]);
    for (int r = 0; r < tileRowCount; ++r)
        for (int v = 0; v < 2; ++v)
            hn::StoreU(sums[r][v], tag, tile + r * tileColumnCount + v * laneCount);
}

/// Copies strips of `Width` columns of both stacks, so that each strip is contiguous.
template <int Width>
VectorStack packStrips(const VectorStack& first, const VectorStack& second)
{
    VectorStack strips(first.getWidth() / Width, 2 * first.getVectorCount() * Width);
    for (int column = 0; column < first.getWidth(); column += Width) {
        double* destination = strips[column / Width];
        for (const VectorStack* stack : {&first, &second})
            for (int k = 0; k < stack->getVectorCount(); ++k)
                destination = std::copy_n((*stack)[k] + column, Width, destination);
    }
    return strips;
}

} // namespace

void runProjectionKernel(const VectorStack& left, const VectorStack& right, int count,
                         const double* HWY_RESTRICT vector, double* HWY_RESTRICT result)
{
    const int width = left.getWidth();
    for (int first = 0; first < count; first += tileRowCount) {
        hn::Vec<decltype(tag)> dots[tileRowCount];
        for (auto& dot : dots)
            dot = hn::Zero(tag);
        const double* rows = right[first];
        for (int i = 0; i < width; i += laneCount)
            for (int r = 0; r < tileRowCount; ++r)
                dots[r] = hn::MulAdd(hn::Load(tag, rows + r * width + i), hn::Load(tag, vector + i),
                                     dots[r]);
        for (auto& dot : dots)
            dot = hn::SumOfLanes(tag, dot);
        rows = left[first];
        for (int i = 0; i < width; i += laneCount) {
            auto sum = hn::Load(tag, result + i);
            for (int r = 0; r < tileRowCount; ++r)
                sum = hn::MulAdd(hn::Load(tag, rows + r * width + i), dots[r], sum);
            hn::Store(sum, tag, result + i);
        }
    }
}

/// Computes only the tiles that intersect the upper triangle, then mirrors them. Each element is
/// converted by makeConverter(the maximum magnitude).
template <class Value>
void multiplySymmetric(const VectorStack& left, const VectorStack& right, int n,
                       const auto& makeConverter, Value* result)
{
    const VectorStack factors = packStrips<tileRowCount>(left, right);
    const VectorStack panels = packStrips<tileColumnCount>(right, left);
    const int width = left.getWidth();
    // Storage for the upper triangle and the tiles that intersect the diagonal.
    const auto tiles = std::make_unique_for_overwrite<double[]>(width * (width / 2 + 16));

    double* tile = tiles.get();
    auto maxMagnitude = hn::Zero(tag);
    for (int column = 0; column < n; column += tileColumnCount) {
        for (int row = 0; row < std::min(column + tileColumnCount, n); row += tileRowCount) {
            multiplyTile(factors[row / tileRowCount], panels[column / tileColumnCount],
                         2 * left.getVectorCount(), tile);
            for (int i = std::max(row, column);
                 i < std::min(row + tileRowCount, column + tileColumnCount); ++i)
                tile[(i - row) * tileColumnCount + i - column] = 0;
            for (const double* end = tile + tileSize; tile < end; tile += laneCount)
                maxMagnitude = hn::Max(maxMagnitude, hn::Abs(hn::LoadU(tag, tile)));
        }
    }

    const auto convert = makeConverter(hn::GetLane(hn::MaxOfLanes(tag, maxMagnitude)));
    tile = tiles.get();
    for (int column = 0; column < n; column += tileColumnCount) {
        const int columnEnd = std::min(column + tileColumnCount, n);
        for (int row = 0; row < columnEnd; row += tileRowCount, tile += tileSize) {
            Value levels[tileSize];
            for (int k = 0; k < tileSize; ++k)
                // NOLINTNEXTLINE(clang-analyzer-core.*): the first pass wrote it
                levels[k] = convert(tile[k]);
            for (int i = row; i < std::min(row + tileRowCount, n); ++i)
                for (int j = std::max(column, i); j < columnEnd; ++j)
                    result[i * n + j] = result[j * n + i] =
                        levels[(i - row) * tileColumnCount + j - column];
        }
    }
}

void runSymmetricProductKernel(const VectorStack& left, const VectorStack& right, int n, int bits,
                               std::int8_t* result)
{
    multiplySymmetric(
        left, right, n, [bits](double maxMagnitude) { return Quantiser(maxMagnitude, bits); },
        result);
}

void runExactProductKernel(const VectorStack& left, const VectorStack& right, int n, double* result)
{
    multiplySymmetric(left, right, n, [](double) { return std::identity(); }, result);
}

void runVectorPairKernel(const Weights& weights, const float* x, const float* y, float* wx,
                         float* wy)
{
    constexpr hn::ScalableTag<float> floatTag;
    constexpr hn::Rebind<std::int32_t, hn::ScalableTag<float>> int32Tag;
    constexpr hn::Rebind<std::int8_t, hn::ScalableTag<float>> int8Tag;
    constexpr int floatLaneCount = hn::MaxLanes(floatTag);
    const int n = weights.getNeuronCount();
    for (int first = 0; first < n; first += tileRowCount) {
        const std::int8_t* rows[tileRowCount];
        hn::Vec<decltype(floatTag)> sumsX[tileRowCount];
        hn::Vec<decltype(floatTag)> sumsY[tileRowCount];
        for (int r = 0; r < tileRowCount; ++r) {
            rows[r] = weights.getRow(std::min(first + r, n - 1)).data();
            sumsX[r] = sumsY[r] = hn::Zero(floatTag);
        }
        int j = 0;
        for (; j + floatLaneCount <= n; j += floatLaneCount) {
            for (int r = 0; r < tileRowCount; ++r) {
                const auto w = hn::ConvertTo(
                    floatTag, hn::PromoteTo(int32Tag, hn::LoadU(int8Tag, rows[r] + j)));
                sumsX[r] = hn::MulAdd(w, hn::LoadU(floatTag, x + j), sumsX[r]);
                sumsY[r] = hn::MulAdd(w, hn::LoadU(floatTag, y + j), sumsY[r]);
            }
        }
        for (int r = 0; r < tileRowCount; ++r) {
            float sumX = hn::GetLane(hn::SumOfLanes(floatTag, sumsX[r]));
            float sumY = hn::GetLane(hn::SumOfLanes(floatTag, sumsY[r]));
            for (int tailIndex = j; tailIndex < n; ++tailIndex) {
                sumX += rows[r][tailIndex] * x[tailIndex];
                sumY += rows[r][tailIndex] * y[tailIndex];
            }
            wx[std::min(first + r, n - 1)] = sumX;
            wy[std::min(first + r, n - 1)] = sumY;
        }
    }
}

} // namespace oscilab::onn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab::onn {

HWY_EXPORT(runProjectionKernel);
HWY_EXPORT(runSymmetricProductKernel);
HWY_EXPORT(runExactProductKernel);
HWY_EXPORT(runVectorPairKernel);

void addProjection(const VectorStack& left, const VectorStack& right, int count,
                   const double* vector, double* result)
{
    HWY_DYNAMIC_DISPATCH(runProjectionKernel)(left, right, count, vector, result);
}

Weights computeSymmetricProduct(const VectorStack& left, const VectorStack& right, int neuronCount,
                                int bits)
{
    std::vector<std::int8_t> levels(neuronCount * neuronCount);
    HWY_DYNAMIC_DISPATCH(runSymmetricProductKernel)(left, right, neuronCount, bits, levels.data());
    return {neuronCount, std::move(levels)};
}

std::vector<double> computeExactSymmetricProduct(const VectorStack& left, const VectorStack& right,
                                                 int neuronCount)
{
    std::vector<double> values(neuronCount * neuronCount);
    HWY_DYNAMIC_DISPATCH(runExactProductKernel)(left, right, neuronCount, values.data());
    return values;
}

void multiplyVectorPair(const Weights& weights, const float* x, const float* y, float* wx,
                        float* wy)
{
    const int n = weights.getNeuronCount();
    if (weights.isFullPrecision()) {
        for (int to = 0; to < n; ++to) {
            const float* row = &weights.getFullPrecisionValues()[to * n];
            wx[to] = std::transform_reduce(row, row + n, x, 0.0F);
            wy[to] = std::transform_reduce(row, row + n, y, 0.0F);
        }
        return;
    }
    HWY_DYNAMIC_DISPATCH(runVectorPairKernel)(weights, x, y, wx, wy);
    for (int to = 0; const float scale : weights.getRowScales()) {
        wx[to] *= scale;
        wy[to++] *= scale;
    }
}

} // namespace oscilab::onn
#endif
