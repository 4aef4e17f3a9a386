#pragma once

#include "core/experiment/experiment.h"

// Every migration of a stored experiment, sweep table, speech model, network, drive or lesson.
namespace oscilab {

/// Converts an experiment read from a file of format `version` to the current format. Where a
/// default has changed since, the old value is written in.
Experiment migrateExperiment(Experiment experiment, int version);

/// The same for the experiment in a drive's manifest, and for that of a lesson's step.
Experiment migrateDriveExperiment(Experiment experiment, int manifestVersion);
Experiment migrateLessonExperiment(Experiment experiment, int lessonVersion);

Json migrateSpeechModelSettings(Json settings, int modelVersion);
Json migrateNetworkLearning(Json settings, int networkVersion);

/// Why the release that wrote version 1 files gave another result for `experiment`; empty if it
/// gave the same.
std::string describeRevisedResult(const Experiment& experiment);

/// The text that the fingerprint of a version 1 sweep table hashes after its engine and files.
/// `expanded` lists every setting. `version1Defaults` are the settings of a version 1
/// experiment that has only the same files. Empty if the sweep uses a setting that version 1
/// lacked.
std::string formatVersion1Sweep(Experiment expanded, const Json& version1Defaults);

} // namespace oscilab
