// A trained speech model on a physical device. Each pass's drive depends on the traces of the one
// before.
#pragma once

#include "core/reservoir_lab/instrument/bench.h"
#include "core/speech/dataset.h"
#include "core/speech/model.h"

namespace oscilab {

/// Writes the drive of the first pass of `model` for `clips`, with a copy of the model.
DriveManifest exportFirstPass(const speech::Model& model, std::vector<speech::Clip> clips,
                              const GeneratorSettings& generator, const Path& directory,
                              const Job& job);

struct PassImport {
    int passCount = 0;
    double nrmse = 0; ///< of the calibrated states against the model's device
    std::optional<DriveManifest> nextDrive;
    std::optional<double> accuracy; ///< after the last pass
    std::vector<ImportReport> reports;
};

/// Reads the traces of one pass. Unless it is the last, writes the next pass's drive into
/// `nextDirectory`.
PassImport importPass(const DriveManifest& manifest, std::span<const Path> traces,
                      const ScopeSettings& scope, const Path& nextDirectory, const Job& job);

} // namespace oscilab
