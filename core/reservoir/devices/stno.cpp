#include "core/reservoir/device_model.h"

#include <cmath>

namespace oscilab::devices {

/// pA sqrt(I0 - Ic - V / R): the oscillation amplitude. Its parameters are in StnoParameters.
DeviceModel stno()
{
    return {.name = "stno",
            .steadyResponse =
                [](double inputMv, std::span<const double>, const Device& device) {
                    const StnoParameters& p = device.stno;
                    const double excessMa =
                        p.biasCurrentMa - p.criticalCurrentMa - inputMv / p.resistanceOhm;
                    if (excessMa < 0 && p.belowThreshold == BelowThreshold::Zero)
                        return 0.0;
                    return p.prefactor * std::sqrt(std::abs(excessMa) * 1e-3);
                },
            .isSpinTorque = true};
}

} // namespace oscilab::devices
