#include "core/reservoir/device_model.h"

#include <cmath>

namespace oscilab::devices {

/// A leaky tanh node, as in an echo state network: S tanh((V + B) / S).
DeviceModel tanh()
{
    return {"tanh",
            {{{"tanh-bias", "Bias", "mV", "The tanh node's constant input, B."}, 50, -500, 500},
             {{"tanh-saturation", "Saturation", "mV", "The saturation level of the tanh node, S."},
              100,
              1,
              2000}},
            [](double inputMv, std::span<const double> parameters, const Device&) {
                const double bias = parameters[0];
                const double saturation = parameters[1];
                return 1e-3 * saturation * std::tanh((inputMv + bias) / saturation);
            }};
}

} // namespace oscilab::devices
