#pragma once

#include "core/experiment/saved_run.h"

#include <QStringList>

namespace oscilab::gui {

/// The key and the formatted value, with its unit, of each file and setting of a run.
using RunSettings = std::vector<std::pair<QString, QString>>;

/// Lists the settings that affect `run`; for a sweep, those that affect some point. If this version
/// cannot load the experiment, lists everything that it stores. May read the run's input files, so
/// call it off the GUI thread.
RunSettings listActiveSettings(const SavedRun& run);

struct RunComparison {
    std::vector<SavedRun> runs;
    std::vector<RunSettings> settings; ///< one entry per run
};

/// Calls listActiveSettings() for each of `runs`.
RunComparison compareRuns(std::vector<SavedRun> runs);

/// Returns a header row, then one row per metric, with one column per run.
std::vector<QStringList> buildMetricRows(const RunComparison& comparison);

/// Like buildMetricRows(), for the files, backend, version and settings. If `differencesOnly`,
/// omits rows that are equal for all runs.
std::vector<QStringList> buildSettingRows(const RunComparison& comparison, bool differencesOnly);

} // namespace oscilab::gui
