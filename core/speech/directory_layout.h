#pragma once

#include "core/speech/dataset.h"

namespace oscilab::speech {

/// Assigns the labels and speakers of `clips`, which are below the directory `root`, from their
/// paths. Returns a sentence for each layout found. Throws an Error that gives the NamePattern of
/// both readings if the layout is ambiguous, or if a directory and a file name disagree.
std::vector<std::string> inferLabelsAndSpeakers(const Path& root, std::span<Clip> clips);

} // namespace oscilab::speech
