#pragma once

#include "core/speech/stream_filter.h"

// Voice activity detection on a whole clip.
namespace oscilab::speech {

/// `filtered` is the output of a StreamFilter.
std::vector<Utterance> findUtterances(std::span<const float> filtered,
                                      const FrontEndSettings& settings);

/// For a `clip` that contains exactly one word: returns its highest-energy utterance or, if none is
/// detected, a window around its peak sample.
std::vector<float> extractWord(const AudioBuffer& clip, const FrontEndSettings& settings);

} // namespace oscilab::speech
