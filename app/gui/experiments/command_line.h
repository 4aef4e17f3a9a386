#pragma once

#include "core/experiment/experiment.h"

namespace oscilab::gui {

/// Quotes `argument`, if necessary, so that a POSIX shell interprets it literally.
std::string quoteShellArgument(const std::string& argument);

/// Returns a POSIX shell command that reproduces `experiment`. `board` has the syntax of `--board`.
std::string formatCommandLine(const Experiment& experiment, const std::string& board = {});

} // namespace oscilab::gui
