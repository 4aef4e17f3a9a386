#pragma once

#include "core/audio/audio_buffer.h"
#include "core/speech/dataset.h"

// Stores recordings incrementally as a data set directory.
namespace oscilab::speech {

/// Lists the clips in `directory`; returns an empty list if there are none.
ClipListing listRecordings(const Path& directory);

/// Writes <directory>/<label>/<speaker>_<number>.wav, with the lowest unused number. Throws an
/// Error if `sound` has no whole word and `label` is not backgroundLabel, or if `label` or
/// `speaker` could not be parsed back from the path.
Clip saveRecording(const Path& directory, const std::string& label, std::string speaker,
                   const AudioBuffer& sound);

} // namespace oscilab::speech
