#pragma once

#include "core/base/job.h"

#include <cstddef>
#include <functional>
#include <string_view>

namespace oscilab {

/// Calls body(0) .. body(count - 1) in parallel, in any order, and rethrows the first exception.
/// The calling thread does not steal tasks from other loops while it waits, so it may hold a lock.
void parallelFor(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& body);

/// Overload that reports the completed fraction to `job` as `stage`, and supports cancellation.
void parallelFor(std::ptrdiff_t count, const Job& job, std::string_view stage,
                 const std::function<void(std::ptrdiff_t)>& body);

/// Returns the maximum number of threads that parallelFor() uses.
int getThreadCount();

/// Limits subsequent parallelFor() calls to `maxThreadCount` threads; 0 removes the limit.
void setThreadLimit(int maxThreadCount);

} // namespace oscilab
