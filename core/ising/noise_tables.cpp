#include "core/base/random.h"
#include "core/ising/kernels.h"

#include <cmath>

namespace oscilab::ising {
namespace {

NoiseTable makeNoiseTable(int seed, double (*computeQuantile)(double))
{
    NoiseTable table{};
    for (int index = 0; index < std::ssize(table); ++index)
        table[index] = static_cast<std::int16_t>(
            std::lround(computeQuantile((index + 0.5) / static_cast<double>(table.size()))));
    RandomGenerator(seed).shuffleRange(table);
    return table;
}

} // namespace

const NoiseTable& getUniformTable()
{
    static const NoiseTable table = makeNoiseTable(1, [](double p) { return 65534 * (p - 0.5); });
    return table;
}

const NoiseTable& getExponentialTable()
{
    static const NoiseTable table = makeNoiseTable(2, [](double p) { return -2048 * std::log(p); });
    return table;
}

} // namespace oscilab::ising
