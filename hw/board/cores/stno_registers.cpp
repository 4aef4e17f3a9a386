#include "hw/board/cores/stno_registers.h"

#include <cmath>

namespace oscilab {
namespace {

/// Returns integers proportional to E^(K-k). Rounding the prefix sums instead of each weight keeps
/// the sum equal to `total`, and the error of a weighted mean below 1 / `total` for any K.
std::vector<Word> computeSubStepWeights(const StnoParameters& parameters, Word total)
{
    std::vector<double> prefixSums(parameters.subStepCount);
    double sum = 0;
    for (int k = 0; k < parameters.subStepCount; ++k)
        prefixSums[k] = sum +=
            std::pow(parameters.getSubStepDecay(), parameters.subStepCount - 1 - k);

    std::vector<Word> weights;
    Word assignedTotal = 0;
    for (const double prefixSum : prefixSums) {
        weights.push_back(static_cast<Word>(std::lround(total * prefixSum / sum)) - assignedTotal);
        assignedTotal += weights.back();
    }
    return weights;
}

} // namespace

double computeStoppingDrive(const StnoParameters& parameters)
{
    return parameters.getSlope() == 0 ? 0 : parameters.getOffset() / parameters.getSlope();
}

StnoRegisters stnoRegisters(const StnoParameters& parameters, double origin, double driveUnit,
                            Word gain)
{
    const int subStepCount = parameters.subStepCount;
    const double rate = 1 - parameters.getNodeDecay();
    const double rateScale = reg::stnoRateFraction.getMaxValue();
    // The core returns gain / 65,536 times 256 sqrt(K |stopping drive - drive| / driveUnit).
    return {static_cast<Word>(std::llround(
                subStepCount * (computeStoppingDrive(parameters) - origin) / driveUnit)),
            static_cast<Word>(std::lround(rate * rateScale)), gain,
            computeSubStepWeights(parameters, gain),
            parameters.getSign() * std::sqrt(parameters.getSlope() * driveUnit / subStepCount) *
                256 / gain};
}

void writeStnoDynamics(RegisterTransaction& transaction, const StnoRegisters& registers)
{
    transaction.addWrite(reg::stnoSubSteps, static_cast<Word>(registers.weights.size()));
    transaction.addWrite(reg::stnoWeights, registers.weights);
    transaction.addWrite(reg::stnoRate, registers.rate);
    transaction.addWrite(reg::stnoGain, registers.gain);
}

} // namespace oscilab
