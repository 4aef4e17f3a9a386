#pragma once

#include "core/reservoir_lab/instrument/bench.h"

// A saved run whose results come from oscilloscope traces, not from a simulation.
namespace oscilab {

/// The arguments of importTraces().
struct MeasurementSource {
    DriveManifest manifest;
    std::vector<Path> traces;
    std::vector<Path> controls;
    ScopeSettings scope;
};

bool isMeasuredRun(const SavedRun& run);

/// Stores in `run` the scope's settings, and the path and hash of each file that was imported.
void recordMeasurement(SavedRun& run, const MeasurementSource& source, const Job& job);

/// Imports the recorded traces again. Throws an Error if `run` records none.
SavedRun repeatMeasurement(const SavedRun& run, const Job& job);

} // namespace oscilab
