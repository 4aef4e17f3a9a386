#include "core/math/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <optional>

namespace oscilab {

void parallelFor(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& body)
{
    if (count == 1)
        return body(0); // avoids thread pool start-up for a single item
    // With the default context, an exception in an outer loop would silently cancel items of this
    // one.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::ptrdiff_t{0}, count, body, tbb::simple_partitioner(), context);
    });
}

void parallelFor(std::ptrdiff_t count, const Job& job, std::string_view stage,
                 const std::function<void(std::ptrdiff_t)>& body)
{
    std::atomic<std::ptrdiff_t> completedCount = 0;
    parallelFor(count, [&](std::ptrdiff_t index) {
        body(index);
        job.reportProgress(stage,
                           static_cast<double>(++completedCount) / static_cast<double>(count));
    });
}

int getThreadCount()
{
    return std::min(static_cast<int>(tbb::global_control::active_value(
                        tbb::global_control::max_allowed_parallelism)),
                    tbb::this_task_arena::max_concurrency());
}

void setThreadLimit(int maxThreadCount)
{
    static std::optional<tbb::global_control> limit;
    limit.reset();
    if (maxThreadCount > 0)
        limit.emplace(tbb::global_control::max_allowed_parallelism, maxThreadCount);
}

} // namespace oscilab
