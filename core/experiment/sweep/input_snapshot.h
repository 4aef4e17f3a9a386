#pragma once

#include "core/experiment/sweep/sweep_plan.h"
#include "core/io/temporary_directory.h"

namespace oscilab {

/// Keeps a sweep on the data that SweepPlan::getInputs() hashed. The files are copied to a
/// temporary directory. If they exceed `maxCopyBytes`, or a copy would not be equivalent, they are
/// read in place and monitored instead.
class InputSnapshot {
public:
    static constexpr std::uintmax_t defaultMaxCopyBytes = 256 << 20;

    /// Throws an Error if the files have changed since they were hashed.
    InputSnapshot(const SweepPlan& plan, const Job& job,
                  std::uintmax_t maxCopyBytes = defaultMaxCopyBytes);

    /// For SweepPlan::makePointRunner().
    const InputPaths& getFiles() const { return files_; }

    /// Call after each run, before using its result. Throws an Error if a monitored file has been
    /// added, removed or written. Thread-safe.
    void requireUnchanged() const;

    /// Replaces the paths of the copies in `message` with those of the originals.
    std::string restorePaths(std::string message) const;

private:
    std::vector<Path> listFiles(const InputPaths& inputs) const;
    std::string readFileStatuses() const;
    bool copyFiles(const SweepPlan& plan, const Job& job, std::uintmax_t maxCopyBytes);

    std::unique_ptr<ExperimentRunner> runner_;
    InputPaths files_;
    std::optional<TemporaryDirectory> copyDirectory_;
    std::optional<std::string> fileStatuses_; ///< set if the files are monitored
};

} // namespace oscilab
