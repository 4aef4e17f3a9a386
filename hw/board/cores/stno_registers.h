#pragma once

#include "core/reservoir/stno_parameters.h"
#include "hw/protocol/register_transaction.h"

namespace oscilab {

/// Maximum magnitude of the core's 24-bit drive.
constexpr int maxStnoDrive = (1 << 23) - 1;

/// Oscillator parameters in the core's fixed-point format.
struct StnoRegisters {
    Word offset;
    Word rate;
    Word gain;
    std::vector<Word> weights;
    double responseUnit; ///< signed value of one LSB of the 24-bit response
};

/// The drive at which the oscillator stops, pDelta / pI.
double computeStoppingDrive(const StnoParameters& parameters);

/// Returns the register values for a core whose input is (drive - `origin`) / `driveUnit`. The
/// weights sum to `gain` / 65,536.
StnoRegisters stnoRegisters(const StnoParameters& parameters, double origin, double driveUnit,
                            Word gain = reg::stnoGainFraction.getMaxValue());

/// Writes the registers that do not depend on the drive's origin and unit, except STNO_MIRROR.
void writeStnoDynamics(RegisterTransaction& transaction, const StnoRegisters& registers);

} // namespace oscilab
