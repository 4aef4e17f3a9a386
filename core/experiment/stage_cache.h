#pragma once

#include <deque>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace oscilab {

/// Caches the most recent results of each stage of a run, for subsequent runs. Thread-safe: when
/// several threads request the same result, one computes it and the others block.
class StageCache {
public:
    /// `key` must encode every input of `compute`. Exceptions are not cached.
    template <class Compute>
    auto getOrCompute(const std::string& stage, const std::string& key, const Compute& compute)
    {
        using Value = const decltype(compute());
        return std::static_pointer_cast<Value>(findOrRunTask(
            stage, key, ComputeTask([&] { return std::make_shared<Value>(compute()); })));
    }

    /// The number of times that each stage has been computed.
    std::map<std::string, int> getComputeCounts() const;

private:
    using CachedValue = std::shared_ptr<const void>;
    using ComputeTask = std::packaged_task<CachedValue()>;
    using CacheEntry = std::pair<std::string, std::shared_future<CachedValue>>;

    CachedValue findOrRunTask(const std::string& stage, const std::string& key, ComputeTask task);

    mutable std::mutex mutex_;
    std::map<std::string, std::deque<CacheEntry>> entries_;
    std::map<std::string, int> computeCounts_;
};

} // namespace oscilab
