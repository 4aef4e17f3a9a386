#pragma once

#include "core/base/job.h"
#include "core/plot/figure.h"
#include "core/reservoir/device.h"

namespace oscilab::tasks {

/// The measurements of oscillation_measurements.h, each with its closed form as a reference curve.
/// A figure has no curves if its quantity does not exist, and its summary then gives the reason.
struct OscillationFigures {
    Figure oscillation; ///< after a step of the current, inside its envelope
    Figure finalCycles; ///< the end of `oscillation`
    /// Of the same run. A closed path is several curves with one name, since a curve's x ascends.
    Figure orbit;
    Figure spectrum;
    Figure frequency; ///< against the current
    Figure power;
    Figure locking;

    std::string oscillationSummary;
    std::string spectrumSummary;
    std::string operatingPointSummary;
    std::string lockingSummary;

    /// Those that have curves, with the summaries in their titles.
    std::vector<Figure> listReportFigures() const;
};

/// `device` must be of the kind auto-oscillator.
OscillationFigures makeOscillationFigures(const Device& device, const Job& job = {});

} // namespace oscilab::tasks
