#pragma once

#include "core/speech/dataset.h"

namespace oscilab::speech {

/// The options with which readManifest() opens `path`.
TableOptions makeManifestOptions(const Path& path, const DataSetSettings& settings);

/// Reads a table with a column of audio files, relative to `path`, one of labels or transcripts,
/// and optionally one of speakers. Appends what it took to `notes`.
std::vector<Clip> readManifest(const Path& path, const DataSetSettings& settings,
                               std::vector<std::string>& notes);

/// Paths are written relative to the manifest.
void writeManifest(const Path& path, std::span<const Clip> clips);

} // namespace oscilab::speech
