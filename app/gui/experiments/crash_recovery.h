#pragma once

#include "app/gui/shell/worker.h"
#include "core/experiment/experiment.h"

#include <QTimer>

namespace oscilab::gui {

/// Periodically writes each page's experiment to disk. A clean exit removes the files. Files
/// orphaned by a crash are retained until they are recovered, or for 30 days.
class CrashRecovery : public QObject {
    Q_OBJECT

public:
    using ExperimentSnapshot = std::map<QString, Experiment>; ///< keyed by page name

    explicit CrashRecovery(std::function<ExperimentSnapshot()> captureSnapshot);
    ~CrashRecovery() override;

    /// Files orphaned by crashed processes, oldest first. Empty before orphanedFilesFound().
    std::vector<Path> getOrphanedFiles() const;
    void markFilesRecovered() { isRecovered_ = true; }

    /// Writes each experiment that differs from its last successful write. Called by a timer.
    void writeSnapshot();
    bool isBusy() const { return writer_.isBusy(); }

signals:
    /// `isNewCrash` is true if this is the first start since one of the crashes.
    void orphanedFilesFound(bool isNewCrash);

private:
    struct Session;

    std::function<ExperimentSnapshot()> captureSnapshot_;
    ExperimentSnapshot writtenSnapshot_;
    std::unique_ptr<Session> session_; ///< null while it opens, or if its directory is not writable
    bool isRecovered_ = false;
    QTimer timer_;
    Worker writer_{Worker::Mode::Fifo}; ///< drains before `session_` removes its directory
};

} // namespace oscilab::gui
