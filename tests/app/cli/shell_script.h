#pragma once

#include "tests/support/testing.h"

namespace oscilab::testing {

/// Runs `script` in `directory`, and stops at its first failure. In it, `cli` invokes oscilab-cli
/// and $1 is the source directory.
inline ProcessResult runShellScriptIn(const TemporaryDirectory& directory, const QString& script)
{
    return runProcess("env", {"-C", directory.getPath(), "bash", "-ec",
                              "cli() { \"$0\" \"$@\"; }\n" + script.toStdString(),
                              getProgramPath("oscilab-cli"), getSourcePath("")});
}

} // namespace oscilab::testing
