#pragma once

#include "core/onn/network.h"

#include <memory>
#include <mutex>
#include <utility>

namespace oscilab::onn {

/// Serialises access to one engine from several workers, and reloads the weights only when the
/// network has changed.
class SharedEngine {
public:
    explicit SharedEngine(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

    /// Returns callback(engine), with the weights of `network` loaded.
    template <class Callback>
    auto runWithNetwork(const std::shared_ptr<const Network>& network, Callback callback)
    {
        const std::scoped_lock lock(mutex_);
        // Cleared during the call, because a board that fails may lose its weights.
        if (std::exchange(loadedNetwork_, {}).lock() != network)
            setNetwork(*engine_, *network);
        auto result = callback(*engine_);
        loadedNetwork_ = network;
        return result;
    }

    /// findUnstablePatterns(), computed once per network.
    std::vector<int> getUnstablePatterns(const std::shared_ptr<const Network>& network)
    {
        return runWithNetwork(network, [&](Engine& engine) {
            if (checkedNetwork_.lock() != network) {
                unstableIndices_ = findUnstablePatterns(*network, engine);
                checkedNetwork_ = network;
            }
            return unstableIndices_;
        });
    }

    /// Like runWithNetwork(), for a `callback` that sets the weights itself.
    template <class Callback>
    auto runExclusively(Callback callback)
    {
        const std::scoped_lock lock(mutex_);
        loadedNetwork_.reset();
        return callback(*engine_);
    }

private:
    std::mutex mutex_;
    std::shared_ptr<Engine> engine_;
    std::weak_ptr<const Network> loadedNetwork_;
    std::weak_ptr<const Network> checkedNetwork_;
    std::vector<int> unstableIndices_;
};

} // namespace oscilab::onn
