#include "core/reservoir/stno_parameters.h"

#include <cmath>

namespace oscilab {

double StnoParameters::getOffset() const
{
    return prefactor * prefactor * (biasCurrentMa - criticalCurrentMa) * 1e-3;
}

double StnoParameters::getSlope() const
{
    return prefactor * prefactor * amplitudeMv * 1e-3 / resistanceOhm;
}

double StnoParameters::getSubStepDecay() const
{
    return std::exp(-subStepNs / relaxationTimeNs);
}

double StnoParameters::getNodeDecay() const
{
    return std::pow(getSubStepDecay(), subStepCount);
}

std::vector<float> StnoParameters::computeSubStepWeights() const
{
    std::vector<float> weights;
    for (int k = 1; k <= subStepCount; ++k)
        weights.push_back(static_cast<float>(getSign() * (1 - getSubStepDecay()) *
                                             std::pow(getSubStepDecay(), subStepCount - k)));
    return weights;
}

Settings describeSettings(StnoParameters& parameters)
{
    return {
        {{"bias-current", "Bias current", "mA", "The direct current through the oscillator, I0."},
         parameters.biasCurrentMa,
         0,
         20},
        {{"amplitude", "Amplitude", "mV", "The voltage that a drive of 1 applies, V.", false, 0.2,
          2000},
         parameters.amplitudeMv,
         0.01,
         20000},
        {{"relaxation-time", "Relaxation time", "ns",
          "The time constant of the oscillator's amplitude relaxation, tau.", false, 1, 10000},
         parameters.relaxationTimeNs,
         0.001,
         1e9},
        {{"critical-current", "Critical current", "mA",
          "The threshold current for oscillation, Ic.", true},
         parameters.criticalCurrentMa,
         0,
         20},
        {{"below-threshold", "Below threshold", "",
          "Below the critical current the response is zero, as in a real device, or it grows "
          "again, as in the thesis's equation (mirror).",
          true},
         parameters.belowThreshold,
         {"zero", "mirror"}},
        {{"resistance", "Resistance", "ohm", "The oscillator's resistance, R.", true},
         parameters.resistanceOhm,
         1,
         10000},
        {{"prefactor", "Prefactor", "", "The coefficient of the square root, pA.", true},
         parameters.prefactor,
         -100,
         100},
        {{"sub-step", "Sub-step", "ns", "The time between interpolated points, dt.", true},
         parameters.subStepNs,
         1e-5,
         1e9},
        {{"sub-steps", "Sub-steps", "", "Interpolated points for each virtual node, K.", true, 1,
          64},
         parameters.subStepCount,
         1,
         maxSubStepCount},
    };
}

} // namespace oscilab
