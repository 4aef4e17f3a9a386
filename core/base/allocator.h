#pragma once

namespace oscilab {

/// Raises glibc's mmap and trim thresholds; call once at program start. Training frees and
/// reallocates the same few megabytes at every step, which glibc would otherwise return to the OS
/// each time.
void configureAllocator();

} // namespace oscilab
