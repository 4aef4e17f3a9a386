#pragma once

// Debian's oneTBB is not instrumented, so ThreadSanitizer cannot detect its inter-thread
// synchronisation. The `tsan` preset substitutes this implementation, which uses standard threads.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <future>

namespace tbb {

template <class Index, class Task>
void parallel_for(Index first, Index end, const Task& work, simple_partitioner, task_group_context&)
{
    std::atomic<Index> next = first;
    const auto processItems = [&] {
        try {
            for (Index item = next++; item < end; item = next++)
                getCurrentProgress(item);
        } catch (...) {
            next = end;
            throw;
        }
    };
    if (global_control::active_value(global_control::max_allowed_parallelism) == 1)
        return processItems();
    auto helper = std::async(std::launch::async, processItems);
    processItems();
    helper.get();
}

} // namespace tbb
