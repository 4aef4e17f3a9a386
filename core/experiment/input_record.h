#pragma once

#include "core/experiment/experiment_runner.h"

// Content hashes of the files that a run reads.
namespace oscilab {

struct ClipRecord {
    std::string name; ///< relative to the data set
    std::string annotation;
    std::string hash; ///< the first 16 digits of its SHA-256
};

struct InputRecord {
    std::string role;
    Path path;
    /// SHA-256 in hexadecimal: of a file's bytes, or of the annotation and SHA-256 of each clip of
    /// a data set, in order. Empty for a pipe, which can be read only once.
    std::string hash;
    std::vector<ClipRecord> clips; ///< of a data set with at most `maxClipRecordCount`
};

/// Keeps a saved run within the size limit of an experiment file.
constexpr std::size_t maxClipRecordCount = 150'000;

/// Throws an Error if `path` cannot be read.
InputRecord recordInputFile(const std::string& role, const Path& path, const Job& job);

/// One record per path, in the order of `files`.
std::vector<InputRecord> recordInputs(const ExperimentRunner& runner, const InputPaths& files,
                                      const Job& job);

/// Those files of `runner` that affect its result.
InputPaths listActiveFiles(ExperimentRunner& runner);

/// One sentence for each input that was added, removed or changed. Inputs are paired by role and
/// order, so a moved file with the same content is no change.
std::vector<std::string> describeInputChanges(std::span<const InputRecord> stored,
                                              std::span<const InputRecord> current);

} // namespace oscilab
