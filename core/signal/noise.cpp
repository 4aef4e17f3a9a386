#include "core/signal/noise.h"

#include "core/base/random.h"
#include "core/math/matrix.h"

namespace oscilab {

void addWhiteNoise(std::span<float> signal, double standardDeviation, int seed)
{
    RandomGenerator random(seed);
    for (float& sample : signal)
        sample += static_cast<float>(standardDeviation * random.sampleNormal());
}

double computeRms(std::span<const float> signal)
{
    return signal.empty() ? 0
                          : asRowVector(signal).cast<double>().norm() / std::sqrt(signal.size());
}

double computeRmse(std::span<const float> signal, std::span<const float> reference)
{
    const RowVector difference = asRowVector(signal) - asRowVector(reference);
    return computeRms(asSpan(difference));
}

} // namespace oscilab
