#pragma once

#include "core/experiment/stage_cache.h"
#include "core/io/files.h"
#include "core/plot/figure.h"

namespace oscilab {

/// What a caller asks of a lab's run() besides its metrics.
struct RunOptions {
    std::shared_ptr<StageCache> cache = std::make_shared<StageCache>(); ///< shared between copies
    bool includesDetails = true; ///< the data for figures and arrays
    bool includesModel = false;  ///< a trained model, where that takes additional work
    bool recordsInputs = true;   ///< runExperiment() hashes the input files
};

/// Describes a scalar that a kind of experiment reports.
struct MetricDescriptor {
    std::string key; ///< in files and tables, in snake_case
    std::string label;
    bool isFraction = false; ///< displayed as a percentage
};

/// A lab's typed result in the form that files, sweeps, lessons and reports share.
struct ExperimentResult {
    std::map<std::string, double> values; ///< by MetricDescriptor::key; omitted if not applicable
    std::string summary;                  ///< a sentence
    std::vector<Figure> figures;
    std::map<std::string, Matrix> arrays; ///< for export
    /// Set if RunOptions::includesModel was, and the lab trains something.
    std::function<void(const Path&)> saveModel;
    bool hasDiverged = false; ///< such a result never replaces an existing file
    /// Exported with `arrays`: the names of their rows or of their category indices.
    std::map<std::string, std::vector<std::string>> labelLists;
};

} // namespace oscilab
