#pragma once

#include "core/io/table/table.h"
#include "core/reservoir/device.h"

#include <optional>
#include <string>

// Reads a measured response curve and its time constant from a table.
namespace oscilab {

/// What a file does not state, or states wrongly. An empty field is inferred.
struct CurveOptions {
    std::string inputColumn; ///< a name or a 1-based number
    std::string responseColumn;
    std::string inputUnit;
    std::string responseUnit;
    std::string sheet;
};

struct DeviceMeasurement {
    MeasuredCurve curve;
    std::optional<double> timeConstantNs;
    ImportReport report;
};

/// Responses at equal inputs are averaged. A current is converted to the voltage across the default
/// STNO resistance, and a response in decibels to an amplitude.
DeviceMeasurement readMeasurement(const TableReader& reader, const CurveOptions& options = {});

} // namespace oscilab
