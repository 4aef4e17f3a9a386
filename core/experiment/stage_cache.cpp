#include "core/experiment/stage_cache.h"

#include <algorithm>

namespace oscilab {

StageCache::CachedValue StageCache::findOrRunTask(const std::string& stage, const std::string& key,
                                                  ComputeTask task)
{
    // Two, so that threads that use the old and the new key do not evict each other's entry.
    constexpr std::size_t maxEntriesPerStage = 2;
    std::unique_lock lock(mutex_);
    std::deque<CacheEntry>& entries = entries_[stage];
    if (const auto found = std::ranges::find(entries, key, &CacheEntry::first);
        found != entries.end()) {
        const auto result = found->second;
        lock.unlock();
        return result.get();
    }
    const auto result = task.get_future().share();
    entries.emplace_back(key, result);
    if (entries.size() > maxEntriesPerStage)
        entries.pop_front();
    ++computeCounts_[stage];
    lock.unlock();

    task();
    try {
        return result.get();
    } catch (...) {
        lock.lock();
        std::erase_if(entries, [&](const CacheEntry& entry) { return entry.first == key; });
        throw;
    }
}

std::map<std::string, int> StageCache::getComputeCounts() const
{
    const std::scoped_lock lock(mutex_);
    return computeCounts_;
}

} // namespace oscilab
