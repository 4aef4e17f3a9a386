#include "app/gui/shell/worker.h"
#include "tests/support/testing.h"

#include <QSignalSpy>
#include <QThread>

#include <latch>
#include <semaphore>

namespace oscilab::testing {
namespace {

using gui::Worker;

[[nodiscard]] bool waitUntilIdle(const Worker& worker)
{
    return QTest::qWaitFor([&] { return !worker.isBusy(); }, 60'000);
}

/// Submits jobs 1 to 3 while job 0 is running. Returns the delivered job indices.
std::vector<int> submitWhileBlocked(Worker::Mode mode, bool cancelsJobs)
{
    std::binary_semaphore started(0);
    std::binary_semaphore released(0);
    std::vector<int> deliveredIndices;
    Worker worker(mode);
    for (int index = 0; index < 4; ++index) {
        worker.runJob(
            [&, index](const Job&) {
                if (index == 0) {
                    started.release();
                    released.acquire();
                }
                return index;
            },
            [&](int result) { deliveredIndices.push_back(result); });
        if (index == 0)
            started.acquire();
    }
    if (cancelsJobs)
        worker.cancelJobs();
    released.release();
    return waitUntilIdle(worker) ? deliveredIndices : std::vector{-1};
}

} // namespace

class WorkerTest : public QObject {
    Q_OBJECT

private slots:
    void replacesAndCancelsJobsInLatestWinsMode()
    {
        QCOMPARE(submitWhileBlocked(Worker::Mode::LatestWins, false), (std::vector{0, 3}));
        QCOMPARE(submitWhileBlocked(Worker::Mode::LatestWins, true), std::vector<int>());
    }

    void runsEveryJobInOrderInFifoMode()
    {
        for (const bool cancelsJobs : {false, true})
            QCOMPARE(submitWhileBlocked(Worker::Mode::Fifo, cancelsJobs),
                     (std::vector{0, 1, 2, 3}));
    }

    void cancelsOnlyRunningFifoJobOnUserRequest()
    {
        std::binary_semaphore started(0);
        std::binary_semaphore released(0);
        std::vector<int> deliveredIndices;
        Worker worker(Worker::Mode::Fifo);
        for (const int index : {0, 1})
            worker.runJob(
                [&, index](const Job& job) {
                    if (index == 0) {
                        started.release();
                        released.acquire();
                    }
                    job.throwIfCancelled();
                },
                [&, index] { deliveredIndices.push_back(index); });
        started.acquire();
        worker.cancelOnUserRequest();
        released.release();
        QVERIFY(waitUntilIdle(worker));
        QCOMPARE(deliveredIndices, std::vector{1});
    }

    void drainsFifoQueueOnDestruction()
    {
        constexpr int jobCount = 200;
        std::binary_semaphore released(0);
        int completedCount = 0;
        int deliveredCount = 0;
        {
            Worker worker(Worker::Mode::Fifo);
            worker.runJob([&](const Job&) { released.acquire(); });
            for (int i = 0; i < jobCount; ++i)
                worker.runJob(
                    [&](const Job& job) {
                        QThread::yieldCurrentThread();
                        job.throwIfCancelled();
                        ++completedCount;
                    },
                    [&] { ++deliveredCount; });
            released.release();
        }
        QCOMPARE(completedCount, jobCount);
        QCoreApplication::processEvents();
        QCOMPARE(deliveredCount, 0);
    }

    void cancelsRunningJobOnDestructionInLatestWinsMode()
    {
        std::binary_semaphore started(0);
        bool hasExited = false;
        {
            Worker worker;
            worker.runJob([&](const Job& job) {
                started.release();
                while (!job.stopToken.stop_requested())
                    QThread::yieldCurrentThread();
                hasExited = true;
            });
            started.acquire();
        }
        QVERIFY(hasExited);
    }

    void runsJobWhileOtherWorkersBlock()
    {
        std::latch released(1);
        std::vector<Worker> blockedWorkers(2 * QThread::idealThreadCount() + 8);
        for (Worker& worker : blockedWorkers)
            worker.runJob([&](const Job&) { released.wait(); });
        Worker worker;
        worker.runJob([](const Job&) {});
        const bool hasFinished = waitUntilIdle(worker);
        released.count_down();
        QVERIFY(hasFinished);
    }

    void acceptsMoveOnlyCallbacksAndResults()
    {
        int sum = 0;
        Worker worker;
        worker.runJob(
            [input = std::make_unique<int>(3)](const Job&) mutable { return std::move(input); },
            [&sum, offset = std::make_unique<int>(4)](std::unique_ptr<int> result) {
                sum = *result + *offset;
            });
        QVERIFY(waitUntilIdle(worker));
        QCOMPARE(sum, 7);
    }

    void reportsExceptionOfAnyTypeFromEitherCallback()
    {
        const std::pair<std::exception_ptr, QString> cases[] = {
            {std::make_exception_ptr(Error("Cause.", "Remedy.")), "Cause."},
            {std::make_exception_ptr(std::bad_alloc()), "allocation"},
            {std::make_exception_ptr(std::out_of_range("index")), "unexpected exception"},
            {std::make_exception_ptr(42), "unknown type"}};
        Worker worker(Worker::Mode::Fifo);
        for (const auto& [exception, expectedCause] : cases) {
            QSignalSpy failures(&worker, &Worker::jobFailed);
            int deliveredCount = 0;
            worker.runJob([&](const Job&) { std::rethrow_exception(exception); },
                          [&] { deliveredCount += 10; });
            worker.runJob([](const Job&) {}, [&] { std::rethrow_exception(exception); });
            worker.runJob([](const Job&) {}, [&] { ++deliveredCount; });
            QVERIFY(waitUntilIdle(worker));
            QCOMPARE(deliveredCount, 1);
            QCOMPARE(failures.size(), 2);
            for (const QVariantList& arguments : std::as_const(failures))
                OSCILAB_VERIFY_CONTAINS(arguments[0].toString(), expectedCause);
        }
    }
};

OSCILAB_TEST(WorkerTest)

} // namespace oscilab::testing

#include "worker_test.moc"
