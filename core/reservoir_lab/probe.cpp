#include "core/reservoir_lab/probe.h"

#include "core/base/random.h"
#include "core/reservoir/waveform_simulation.h"

namespace oscilab::tasks {

Setting makeProbeSetting(ProbeWaveform& probe)
{
    return {
        {"probe", "Signal", "", "The input signal of the open-loop device in the transient plot."},
        probe,
        {"steps", "pulses", "sine", "noise", "drawn"}};
}

std::vector<float> generateProbeSignal(ProbeWaveform probe, int seed)
{
    constexpr std::array<float, 6> levels{0, -1, -0.4F, 0.2F, 1, 0};
    constexpr int nodesPerLevel = probeNodeCount / levels.size();
    RandomGenerator random(seed);
    std::vector<float> signal(probeNodeCount);
    for (int i = 0; i < probeNodeCount; ++i) {
        if (probe == ProbeWaveform::Steps)
            signal[i] = levels[(i + nodesPerLevel / 2) / nodesPerLevel % levels.size()];
        else if (probe == ProbeWaveform::Pulses) // each pulse is one node longer than the previous
            signal[i] = i % 15 >= 3 && i % 15 <= 3 + i / 15 ? -1 : 0;
        else if (probe == ProbeWaveform::Sine)
            signal[i] = static_cast<float>(std::sin(6 * std::numbers::pi * i / probeNodeCount));
        else if (probe == ProbeWaveform::Noise)
            signal[i] = static_cast<float>(random.sampleUniform(-1, 1));
    }
    return signal;
}

TransientResponse simulateProbeResponse(Device device, std::span<const float> signal)
{
    device.feedback = 0;
    return simulateTransient(device, std::ssize(signal), signal, 0, signal.size());
}

DriveStatistics countProbeDrive(Device device, std::span<const float> signal)
{
    device.feedback = 0;
    std::vector<float> response(signal.size());
    return simulateWaveform(*makeSoftwareNode(device), device, std::ssize(signal), signal,
                            response);
}

} // namespace oscilab::tasks
