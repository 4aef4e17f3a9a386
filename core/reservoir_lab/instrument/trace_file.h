#pragma once

#include "core/io/table/table.h"

#include <string>
#include <vector>

// Reads an oscilloscope's or a circuit simulator's table as uniform samples.
namespace oscilab {

/// Zero and empty fields are inferred from the file.
struct ScopeSettings {
    double rateMsps = 0;
    std::string column; ///< of the response: a name or a 1-based number
    bool extractsEnvelope = false;
    std::string timeColumn;
    std::string timeUnit;
    TableOptions table;
};

Settings describeSettings(ScopeSettings& settings);

struct SampledTrace {
    std::vector<double> samples; ///< finite, at report.sampleRateHz
    ImportReport report;
};

/// If neither the file nor `scope` gives the unit of time, it is the one of s, ms, us and ns that
/// gives 1 to 990 samples in `nodeSeconds`.
SampledTrace readTraceFile(const Path& path, const ScopeSettings& scope, double nodeSeconds,
                           const Job& job);

} // namespace oscilab
