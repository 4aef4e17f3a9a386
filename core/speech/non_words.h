#pragma once

#include "core/speech/fitting.h"

namespace oscilab::speech {

/// Generates sounds that a model of `task`'s words should reject: noises, the words played
/// backwards, and halves of two different words joined. Their labels are empty.
Corpus generateNonWords(const FittingTask& task, std::size_t count);

} // namespace oscilab::speech
