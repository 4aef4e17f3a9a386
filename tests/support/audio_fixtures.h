#pragma once

#include "core/audio/audio_buffer.h"
#include "core/io/files.h"

#include <string>

// A small synthetic vocabulary, for testing training without recordings.
namespace oscilab::testing {

/// Two of the words differ only in vowel order, so classification needs temporal information.
inline const std::vector<std::string> syntheticWords{"ai", "ia", "ou"};

/// Synthesises `word` as a pulse train filtered by two time-varying formants. `speakerIndex`
/// determines the pitch, formant scale and level.
AudioBuffer synthesiseWord(const std::string& word, int speakerIndex, int repetitionIndex,
                           int rateHz = 8000);

/// Writes <directory>/<word>/s<speakerIndex>_<repetitionIndex>.wav for `speakerCount` speakers,
/// starting at `firstSpeaker`.
void writeSyntheticDataset(const Path& directory, int firstSpeaker, int speakerCount,
                           int repetitionCount);

/// Concatenates `clips`, with `gapSeconds` of silence before, between and after them.
AudioBuffer concatWithSilence(const std::vector<AudioBuffer>& clips, double gapSeconds);

/// Returns the path of the bundled example clip `name`, such as "seven".
Path getExamplePath(const std::string& name);

} // namespace oscilab::testing
