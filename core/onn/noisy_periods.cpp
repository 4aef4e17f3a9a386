#include "core/onn/noisy_periods.h"

#include <algorithm>

namespace oscilab::onn {

void simulateNoisyPeriods(const Weights& weights, const NoisyPeriods& periods,
                          std::span<Phase> phases)
{
    const int neuronCount = weights.getNeuronCount();
    std::vector<std::int8_t> outputs(neuronCount);
    std::ranges::transform(phases, outputs.begin(),
                           [](int phase) { return computeOutput(phase, 0); });
    std::uint32_t state = periods.seed;
    for (int period = 0; period < periods.periodCount; ++period) {
        for (int to = 0; to < neuronCount; ++to) {
            const int sample = static_cast<int>(state & 255) - static_cast<int>(state >> 8 & 255);
            int input = sample * periods.noiseAmplitude >> 8;
            const std::span<const std::int8_t> row = weights.getRow(to);
            for (int from = 0; from < neuronCount; ++from)
                input += row[from] * outputs[from];
            if (input != 0)
                outputs[to] = input > 0 ? 1 : -1;
            state ^= state << 13; // Marsaglia's xorshift32
            state ^= state >> 17;
            state ^= state << 5;
        }
    }
    std::ranges::copy(toPhases(outputs), phases.begin());
}

} // namespace oscilab::onn
