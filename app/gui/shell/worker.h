#pragma once

#include "core/base/job.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <type_traits>

namespace oscilab::gui {

/// Runs one job at a time off the GUI thread. All workers share a thread pool that grows on demand,
/// so an idle worker holds no thread and a blocking job never delays another worker.
class Worker : public QObject {
    Q_OBJECT

public:
    enum class Mode {
        /// A new job replaces the pending one, so dragging a slider never builds a queue. The
        /// destructor cancels all jobs and waits for the running one.
        LatestWins,
        /// For saves: jobs run in submission order and are never replaced. The
        /// destructor waits for all of them, but delivers no result.
        Fifo,
    };

    explicit Worker(Mode mode = Mode::LatestWins);
    ~Worker() override;

    /// Calls `compute(job)` on a pool thread, then `deliver(result)` on the GUI thread, or
    /// `deliver()` if `compute` returns void. `compute` must own the data that it reads. Any
    /// exception from either, except CancellationError, is emitted as jobFailed().
    template <class Compute, class Deliver>
    void runJob(Compute compute, Deliver deliver)
    {
        submitTask([compute = std::move(compute),
                    deliver = std::move(deliver)](const Job& job) mutable -> Callback {
            if constexpr (std::is_void_v<std::invoke_result_t<Compute&, const Job&>>) {
                compute(job);
                return std::move(deliver);
            } else {
                return [result = compute(job), deliver = std::move(deliver)]() mutable {
                    deliver(std::move(result));
                };
            }
        });
    }

    /// Overload for a job with no `deliver` callback.
    void runJob(std::move_only_function<void(const Job&)> compute);

    /// Cancels all jobs submitted before this call; their results are not delivered. Has no effect
    /// in Mode::Fifo.
    void cancelJobs();

    /// For a Cancel button. In Mode::Fifo it stops only the running job, at its next cancellation
    /// point; a write has none.
    void cancelOnUserRequest();

    /// True from runJob() until the last result has been delivered.
    bool isBusy() const { return lastFinishedNumber_ != lastSubmittedNumber_; }

    Mode getMode() const { return mode_; }

signals:
    void progressChanged(const QString& stage, double fraction);
    void jobFailed(const QString& cause, const QString& remedy);
    void busyChanged(bool busy);

private:
    /// Invoked on the GUI thread.
    using Callback = std::move_only_function<void()>;
    using Task = std::move_only_function<Callback(const Job&)>;

    struct JobRequest {
        Task task;
        std::stop_token stopToken;
        quint64 sequenceNumber = 0;
    };

    void submitTask(Task task);
    void finishJob(Callback callback, const std::stop_token& stopToken, quint64 sequenceNumber);

    // Pool thread only.
    void drainQueue();
    void executeRequest(JobRequest request, const std::stop_token& jobStopToken);

    const Mode mode_;

    // GUI thread only.
    quint64 lastSubmittedNumber_ = 0;
    quint64 lastFinishedNumber_ = 0;
    std::stop_source stopSource_;

    std::mutex mutex_; ///< guards the members below
    std::stop_source runningFifoJob_;
    std::condition_variable queueDrained_;
    std::deque<JobRequest> queue_;
    bool isDraining_ = false; ///< a pool thread is in drainQueue(), or is about to enter it
};

} // namespace oscilab::gui
