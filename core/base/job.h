#pragma once

#include <exception>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace oscilab {

/// Thrown to unwind a job after a stop request.
struct CancellationError : std::exception {
    const char* what() const noexcept override { return "Cancelled."; }
};

/// Progress callback and stop token of a long-running operation.
struct Job {
    /// May be called concurrently from several threads. `fraction` goes from 0 to 1 within each
    /// `stage`.
    std::function<void(std::string_view stage, double fraction)> progress;
    std::stop_token stopToken;

    void throwIfCancelled() const
    {
        if (stopToken.stop_requested())
            throw CancellationError();
    }

    /// Calls `progress`, if set. Also a cancellation point.
    void reportProgress(std::string_view stage, double fraction) const
    {
        throwIfCancelled();
        if (progress)
            progress(stage, fraction);
    }

    /// Returns the Job for subtask `index` of `count` equally weighted subtasks. Its stage name has
    /// the form "Fold 2 of 5".
    Job makeSubJob(std::string_view name, std::size_t index, std::size_t count) const
    {
        const std::string stage =
            std::string(name) + ' ' + std::to_string(index + 1) + " of " + std::to_string(count);
        return {[parent = *this, stage, index, count](std::string_view, double fraction) {
                    parent.reportProgress(stage, (static_cast<double>(index) + fraction) /
                                                     static_cast<double>(count));
                },
                stopToken};
    }
};

} // namespace oscilab
