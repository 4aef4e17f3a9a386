#pragma once

#include "core/base/job.h"
#include "core/reservoir/software_node.h"

namespace oscilab {

/// Maximum difference between the board's and the software's response, as a fraction of full scale.
constexpr double stnoTolerance = 1e-3;

struct StnoComparison {
    std::int64_t sampleCount = 0;
    double maxError = 0;    ///< as a fraction of the waveform's peak mirrored response
    std::string difference; ///< the first error above stnoTolerance; empty if none
};

/// Compares nodes from `makeNode` with the software on random waveforms, using the thesis's and
/// random oscillator parameters. Half of them stop below the threshold, unless `hasThreshold` is
/// false, and the others mirror. Stops at the first mismatch.
StnoComparison compareStno(const ReservoirNodeFactory& makeNode, int sampleCount, int seed,
                           bool hasThreshold = true, const Job& job = {});

} // namespace oscilab
