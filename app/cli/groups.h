#pragma once

#include "app/cli/command.h"

namespace oscilab::cli {

/// Calls add<Name>Commands(root) for each file groups/<name>.cpp; the build generates it.
void addCommandGroups(const Command& root);

} // namespace oscilab::cli
