#include "core/reservoir/auto_oscillator.h"
#include "core/reservoir/auto_oscillator_integrator.h"
#include "core/reservoir/device_model.h"

#include <algorithm>
#include <cmath>

namespace oscilab::devices {

/// The order of the parameters is that in which AutoOscillator reads them.
DeviceModel autoOscillator()
{
    static constexpr DeviceDynamics dynamics{
        makeAutoOscillatorNode,
        [](const Device& device) {
            // The closed form diverges at the threshold, where noise and drive set the time scale.
            const AutoOscillator oscillator(device);
            return std::min(oscillator.computeRelaxationTimeNs(oscillator.restSupercriticality),
                            10 / oscillator.dampingRate);
        },
        backpropagateAutoOscillator};
    return {
        "auto-oscillator",
        {{{"ao-damping", "Damping rate", "1/us", "The linear damping rate of the amplitude, Gamma.",
           false, 0.5, 50},
          5.43,
          1e-3,
          1e5},
         {{"ao-saturation", "Nonlinear damping", "",
           "The increase of the damping with the oscillation's power, Q.", true},
          2,
          0,
          20},
         {{"ao-noise", "Thermal noise", "",
           "The mean power of thermal fluctuations at zero current, eta.", false, 0, 2e-3},
          1e-4,
          0,
          0.1},
         {{"ao-frequency", "Frequency", "MHz", "The frequency at zero power, omega0 / 2 pi.", true,
           10, 1000},
          300,
          0.001,
          1e5},
         {{"ao-shift", "Nonlinear shift", "MHz",
           "The change of the frequency per unit of power, N / 2 pi.", false, -50, 50},
          10,
          -1e5,
          1e5},
         {{"ao-injection", "Injection", "MHz",
           "The strength of an injected signal near the oscillator's frequency, F / 2 pi.", false,
           0, 0.05},
          0,
          0,
          1e3},
         {{"ao-detuning", "Detuning", "MHz",
           "The injected frequency minus the free-running frequency at zero drive.", false, -1, 1},
          0,
          -1e4,
          1e4}},
        [](double inputMv, std::span<const double>, const Device& device) {
            const AutoOscillator oscillator(device);
            return oscillator.responseScale *
                   std::sqrt(oscillator.computePower(
                       oscillator.computeSupercriticality(inputMv / device.stno.amplitudeMv)));
        },
        &dynamics,
        true};
}

} // namespace oscilab::devices
