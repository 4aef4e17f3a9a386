#pragma once

#include "app/gui/shell/worker.h"
#include "core/experiment/backend.h"
#include "tests/support/testing.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QTimer>

#include <atomic>
#include <future>

namespace oscilab::testing {

/// A board that computes in software, and counts the nodes requested from it.
class MockBoardCores : public BoardCores {
public:
    std::string getName() const override { return "mock board"; }

    std::unique_ptr<ReservoirNode> makeNode(const Device& device) const override
    {
        ++nodeCount;
        return makeSoftwareNode(device);
    }

    std::unique_ptr<onn::Engine> makeOnnEngine() const override { return nullptr; }

    std::unique_ptr<mlp::Learner> makeLearner(const mlp::Perceptron& /*initialNetwork*/,
                                              const mlp::LearningRule& /*rule*/) const override
    {
        return nullptr;
    }

    mutable std::atomic<int> nodeCount = 0;
};

/// Records the errors of a page model's workers, and controls when their jobs run.
class WorkerDriver : public QObject {
public:
    explicit WorkerDriver(std::span<gui::Worker* const> workers)
        : workers_(workers.begin(), workers.end())
    {
        for (const gui::Worker* worker : workers_)
            connect(worker, &gui::Worker::jobFailed, this,
                    [this](const QString& cause) { errors_ += cause; });
    }

    /// Waits until every worker is idle, and returns the errors since the previous call.
    QString finishJobs()
    {
        const bool isIdle = QTest::qWaitFor(
            [this] { return std::ranges::none_of(workers_, &gui::Worker::isBusy); }, 120000);
        return isIdle ? std::exchange(errors_, {}) : "timeout";
    }

    /// Calls `submitJobs` while every worker is blocked, so that all of its jobs are pending at
    /// once.
    void submitWhileBlocked(const std::function<void()>& submitJobs) const
    {
        std::promise<void> release;
        const std::shared_future<void> released = release.get_future();
        for (gui::Worker* worker : workers_)
            worker->runJob([released](const Job&) { released.wait(); });
        submitJobs();
        release.set_value();
    }

private:
    std::vector<gui::Worker*> workers_;
    QString errors_;
};

/// Returns `action()`. Enters `paths` in successive file dialogs, and cancels any further dialog.
inline bool runWithSaveDialogs(std::vector<Path> paths, const std::function<bool()>& action)
{
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, [&paths] {
        QDialog* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        if (!dialog)
            return;
        if (paths.empty())
            return dialog->reject();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(paths.front().c_str());
        paths.erase(paths.begin());
        dialog->accept();
    });
    timer.start(10);
    return action();
}

} // namespace oscilab::testing
