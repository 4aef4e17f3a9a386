#include "core/onn/packed_weights.h"

#include "core/base/numbers.h"

#include <numeric>

namespace oscilab::onn {
namespace {

void packTables(const Weights& weights, PackedWeights& packed)
{
    const int width = packed.width;
    const int groupCount =
        computeCeilDiv(std::max(packed.neuronCount, PackedWeights::tinyWidth), 8);
    packed.tables.resize(groupCount * 256 * width / 64);
    auto* table = reinterpret_cast<std::int8_t*>(packed.tables.data());
    for (int group = 0; group < groupCount; ++group, table += 256 * width) {
        for (int bit = 0; bit < 8; ++bit) {
            std::array<std::int8_t, PackedWeights::smallWidth> column{};
            if (const int from = 8 * group + bit; from < packed.neuronCount)
                for (int to = 0; to < packed.neuronCount; ++to)
                    column[to] = weights.getRow(to)[from];
            // Each subset that contains this column is a previously computed subset plus `column`.
            for (int subset = 0; subset < 1 << bit; ++subset)
                std::transform(column.begin(), column.begin() + width, table + subset * width,
                               table + (subset + (1 << bit)) * width, std::plus());
        }
    }
}

void packColumns(const Weights& weights, PackedWeights& packed)
{
    const int blockCount = packed.width / 64;
    const std::vector<std::int8_t> zeroRow(packed.neuronCount);
    packed.columns.resize((packed.neuronCount + 1) * blockCount);
    for (int block = 0; block < blockCount; ++block) {
        std::array<const std::int8_t*, 64> rows{};
        for (int k = 0, to = 64 * block; k < 64; ++k, ++to)
            rows[k] = to < packed.neuronCount ? weights.getRow(to).data() : zeroRow.data();
        // Processes eight rows at a time; more rows can cause cache conflict misses.
        for (int first = 0; first < packed.neuronCount; first += 64)
            for (int k = 0; k < 32; k += 4)
                for (int from = first; from < std::min(first + 64, packed.neuronCount); ++from)
                    for (int lane = k; lane < k + 4; ++lane)
                        packed.columns[from * blockCount + block].values[lane] =
                            rows[lane][from] + 256 * rows[lane + 32][from] + 257 * maximumWeight;
        packed.columns[packed.neuronCount * blockCount + block].values.fill(257 * maximumWeight);
    }
}

} // namespace

PackedWeights packWeights(const Weights& weights)
{
    PackedWeights packed;
    const int n = packed.neuronCount = weights.getNeuronCount();
    packed.width = n <= PackedWeights::tinyWidth    ? PackedWeights::tinyWidth
                   : n <= PackedWeights::smallWidth ? PackedWeights::smallWidth
                                                    : 64 * computeCeilDiv(n, 64);
    packed.rowParities.resize(packed.width);
    packed.halfRowSums.resize(packed.width);
    packed.evenRows.resize(computeCeilDiv(packed.width, 64));
    for (int to = 0; to < n; ++to) {
        const int sum = std::accumulate(weights.getRow(to).begin(), weights.getRow(to).end(), 0);
        packed.rowParities[to] = sum & 1;
        packed.halfRowSums[to] = static_cast<std::int16_t>(sum >> 1);
        packed.evenRows[to / 64] |= std::uint64_t{sum % 2 == 0} << to % 64;
    }
    if (n <= PackedWeights::smallWidth)
        packTables(weights, packed);
    else
        packColumns(weights, packed);
    return packed;
}

} // namespace oscilab::onn
