#pragma once

#include "app/cli/command.h"
#include "app/cli/figure_style_options.h"
#include "core/experiment/saved_run.h"
#include "core/plot/export_request.h"

namespace oscilab::cli {

/// An experiment specified on the command line, with the overrides given as options.
class ExperimentOptions {
public:
    /// Adds the argument, `--set`, `--file`, `--content` and `--seed`.
    void addOptionsTo(Command& command, const std::string& help);

    /// Loads the experiment, given as a file or as the name of a kind, and applies the overrides.
    /// `engineName` is Backend::getName().
    Experiment resolveExperiment(const std::string& engineName) const;

    /// Returns `experiment` with the overrides applied.
    Experiment applyOverrides(Experiment experiment,
                              const std::string& engineName = Backend::softwareName) const;

    /// Each key that `--set` or `--file` names, with the option as it was typed.
    std::map<std::string, std::string> listGivenOptions() const;
    /// Throws a UsageError if one of those is inactive in `experiment`.
    void requireActiveOptions(const Experiment& experiment) const;
    /// Throws a UsageError if `--content` is given, but the run's `usedContent` is empty.
    void requireUsedContent(const Json& usedContent) const;
    const Path& getSource() const { return source_; }
    /// Returns nullopt unless the experiment is a saved run.
    std::optional<SavedRun> loadStoredRun() const;
    bool hasOverrides() const { return !settings_.empty() || !files_.empty() || !content_.empty(); }

private:
    Path source_;
    std::vector<std::pair<std::string, std::string>> settings_;
    InputPaths files_;
    std::string content_;
};

/// The output files of a run, in addition to standard output.
class RunOutputs {
public:
    /// `includesRunOptions` adds `--save`, `--report` and the array options; the figure options are
    /// always added.
    void addOptionsTo(Command& command, bool includesRunOptions = true);

    /// Call before a long computation. Ensures that no output overwrites `inputs` or the files of
    /// `experiment`.
    void checkPaths(std::vector<Path> inputs, const Experiment& experiment);
    /// Call before writing a failed or diverged run. Returns true if it omits any output.
    bool omitExistingOutputs();
    bool hasOutputs() const
    {
        return !runPath_.empty() || !reportPath_.empty() || !arrayDirectory_.empty() ||
               !exportRequest_.figureDirectory.empty();
    }

    /// True with `--save`, the only output that stores the hashes of the inputs.
    bool isSavingRun() const { return !runPath_.empty(); }
    void writeRun(const SavedRun& run) const;

    /// Renders the saved `runs` in the GUI executable, since oscilab-cli does not link the widgets.
    void renderRuns(std::vector<SavedRun> runs, const Path& report) const;

private:
    enum class ArrayFormat { Npy, Csv };

    std::vector<Path> inputs_;
    std::string runPath_;
    std::string reportPath_;
    std::string arrayDirectory_;
    ArrayFormat arrayFormat_ = ArrayFormat::Npy;
    ExportRequest exportRequest_;
    FigureStyleOptions figureStyles_;
};

/// Calls checkOutputFile() for the format that the extension of `report` selects.
void checkReportPath(const Path& report, std::span<const Path> inputs);

/// The summary and the metrics of `run`.
Command::Result toCommandResult(const SavedRun& run);

} // namespace oscilab::cli
