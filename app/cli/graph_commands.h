#pragma once

#include "app/cli/command.h"

namespace oscilab::cli {

/// Adds `maxcut` and `colour` to `group`.
void addGraphCommands(const Command& group);

} // namespace oscilab::cli
