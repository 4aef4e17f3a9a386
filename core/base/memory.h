#pragma once

namespace oscilab {

/// Returns the minimum of the physical memory size and this process's RLIMIT_DATA and RLIMIT_AS.
double getMemoryLimitBytes();

} // namespace oscilab
