#include "widgets/plot_envelope.h"

#include "core/math/matrix.h"

namespace oscilab {
namespace {

constexpr std::size_t envelopeBlockSize = 256;

auto sliceAsRow(std::span<const float> values, std::size_t first, std::size_t end)
{
    return asRowVector(values.subspan(first, end - first));
}

} // namespace

PlotEnvelope::PlotEnvelope(std::span<const float> values)
    : values_(values),
      blockMinima_(values.size() / envelopeBlockSize),
      blockMaxima_(blockMinima_.size())
{
    // A fixed size lets the comparisons unroll into a tree instead of a serial dependency chain.
    using ValueChunk = Eigen::Array<float, 16, 1>;
    for (std::size_t block = 0; block < blockMinima_.size(); ++block) {
        const float* first = &values[block * envelopeBlockSize];
        ValueChunk low = ValueChunk::Map(first);
        ValueChunk high = low;
        for (std::size_t i = ValueChunk::SizeAtCompileTime; i < envelopeBlockSize;
             i += ValueChunk::SizeAtCompileTime) {
            low = low.min(ValueChunk::Map(first + i));
            high = high.max(ValueChunk::Map(first + i));
        }
        blockMinima_[block] = low.minCoeff();
        blockMaxima_[block] = high.maxCoeff();
    }
}

PlotEnvelope::MinMax PlotEnvelope::findMinMax(std::size_t first, std::size_t end) const
{
    if (end - first < 2 * envelopeBlockSize) {
        const auto values = sliceAsRow(values_, first, end);
        return {values.minCoeff(), values.maxCoeff()};
    }
    // Combine the full blocks with one block length of raw values at each end, which covers the
    // partial blocks.
    const std::size_t firstBlock = (first + envelopeBlockSize - 1) / envelopeBlockSize;
    const std::size_t endBlock = end / envelopeBlockSize;
    const MinMax head = findMinMax(first, first + envelopeBlockSize);
    const MinMax tail = findMinMax(end - envelopeBlockSize, end);
    return {
        std::min({head.low, tail.low, sliceAsRow(blockMinima_, firstBlock, endBlock).minCoeff()}),
        std::max(
            {head.high, tail.high, sliceAsRow(blockMaxima_, firstBlock, endBlock).maxCoeff()})};
}

} // namespace oscilab
