#include "core/reservoir/device_model.h"

#include <cmath>

namespace oscilab::devices {

/// The Mackey-Glass nonlinearity: S u / (1 + |u|^p), with u = (V + B) / S.
DeviceModel mackeyGlass()
{
    return {
        "mackey-glass",
        {{{"mg-bias", "Bias", "mV", "The Mackey-Glass node's constant input, B."}, 50, -500, 500},
         {{"mg-scale", "Scale", "mV", "The input scale of the Mackey-Glass nonlinearity, S."},
          200,
          1,
          2000},
         {{"mg-exponent", "Exponent", "", "The exponent of the Mackey-Glass nonlinearity, p."},
          2,
          1,
          10}},
        [](double inputMv, std::span<const double> parameters, const Device&) {
            const double scale = parameters[1];
            const double u = (inputMv + parameters[0]) / scale;
            return 1e-3 * scale * u / (1 + std::pow(std::abs(u), parameters[2]));
        }};
}

} // namespace oscilab::devices
