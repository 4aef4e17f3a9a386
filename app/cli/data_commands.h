#pragma once

#include "app/cli/command.h"

namespace oscilab::cli {

/// Adds `forecast`, `classify`, `predict` and `analyse` to `group`.
void addDataCommands(const Command& group);

} // namespace oscilab::cli
