#pragma once

#include "core/experiment/input_record.h"

// Experiment files. A saved run is an experiment file that also contains results.
namespace oscilab {

// NOLINTNEXTLINE(bugprone-exception-escape): the checker misreads Json's destructor
struct SavedRun {
    Experiment experiment;
    std::vector<MetricDescriptor> metrics;
    ExperimentResult result; ///< the arrays are not saved
    std::string engine;
    std::string version;                 ///< the Oscilab version that produced the run
    std::vector<InputRecord> inputs;     ///< none in a file of format version 1 or 2
    Json traceSettings = Json::object(); ///< how a measured run read its traces
};

/// Accepts an experiment file or a saved run. It validates only the structure; loadExperiment() in
/// the catalog also validates the settings.
Experiment readExperiment(const Path& path);
void saveExperiment(const Path& path, const Experiment& experiment);

SavedRun loadRun(const Path& path);
/// Returns nullopt for an experiment file with no results.
std::optional<SavedRun> loadRunIfPresent(const Path& path);
void saveRun(const Path& path, const SavedRun& run);

/// A copy of `run` with only what saveRun() writes.
SavedRun copyWithoutArrays(const SavedRun& run);

/// Writes each array as <directory>/<name><extension>; `extension` is ".npy" or ".csv".
/// Each label list is <name>.txt, with one label per line.
/// Writes nothing if any path would overwrite an input file of `run`, or one of `inputs`.
void saveArrays(const Path& directory, const SavedRun& run, std::string_view extension,
                std::vector<Path> inputs = {});

/// Returns one figure per title, with the curves of all `runs` that have it, prefixed with the run
/// titles. Heat maps cannot be overlaid, so they remain separate figures.
std::vector<Figure> overlayFigures(std::span<const SavedRun> runs);

/// The figure styles of all `runs`; the first run that styles a figure takes precedence.
FigureStyles mergeFigureStyles(std::span<const SavedRun> runs);

/// Formats `value` with `digitCount` significant digits, as a percentage if it is a fraction.
std::string formatMetricValue(const MetricDescriptor& metric, double value, int digitCount);

} // namespace oscilab
