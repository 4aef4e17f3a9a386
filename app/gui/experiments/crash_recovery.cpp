#include "app/gui/experiments/crash_recovery.h"

#include "core/experiment/saved_run.h"

#include <QDateTime>
#include <QLockFile>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace oscilab::gui {
namespace {

constexpr int recoveryIntervalMs = 2000;
constexpr int retentionDays = 30;

QString createRecoveryRoot()
{
    QString root = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery";
    QDir().mkpath(root);
    return root;
}

} // namespace

/// This process's directory, and what crashed processes have left. Opened on the worker thread,
/// because QLockFile syncs to disk.
struct CrashRecovery::Session {
    /// Returns null if the data directory is not writable.
    static std::unique_ptr<Session> openSession();
    void findOrphanedFiles();

    QString root = createRecoveryRoot();
    QTemporaryDir outputDirectory{root + "/XXXXXX"};
    QLockFile lock{outputDirectory.filePath("running")};
    std::vector<Path> orphanedFiles;
    QStringList staleDirectories;
    bool hasUnreportedCrash = false;
};

std::unique_ptr<CrashRecovery::Session> CrashRecovery::Session::openSession()
{
    auto session = std::make_unique<Session>();
    if (!session->outputDirectory.isValid() || !session->lock.tryLock())
        return nullptr;
    session->findOrphanedFiles();
    return session;
}

void CrashRecovery::Session::findOrphanedFiles()
{
    const QDir::SortFlags oldestFirst = QDir::Time | QDir::Reversed;
    for (const QFileInfo& directory :
         QDir(root).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, oldestFirst)) {
        QLockFile otherLock(directory.filePath() + "/running");
        const bool wasReported = !QFileInfo::exists(directory.filePath() + "/running");
        otherLock.setStaleLockTime(0); // stale only if its process has exited
        if (!otherLock.tryLock())
            continue;
        const QFileInfoList files =
            QDir(directory.filePath()).entryInfoList({"*.json"}, QDir::Files, oldestFirst);
        if (files.isEmpty() ||
            files.back().lastModified().daysTo(QDateTime::currentDateTime()) > retentionDays) {
            otherLock.unlock();
            QDir(directory.filePath()).removeRecursively();
            continue;
        }
        hasUnreportedCrash |= !wasReported;
        staleDirectories << directory.filePath();
        for (const QFileInfo& file : files)
            orphanedFiles.push_back(file.filesystemFilePath());
    }
}

CrashRecovery::CrashRecovery(std::function<ExperimentSnapshot()> captureSnapshot)
    : captureSnapshot_(std::move(captureSnapshot))
{
    writer_.runJob([](const Job&) { return Session::openSession(); },
                   [this](std::unique_ptr<Session> session) {
                       session_ = std::move(session);
                       if (session_ && !session_->orphanedFiles.empty())
                           emit orphanedFilesFound(session_->hasUnreportedCrash);
                   });
    connect(&timer_, &QTimer::timeout, this, &CrashRecovery::writeSnapshot);
    timer_.start(recoveryIntervalMs);
}

CrashRecovery::~CrashRecovery()
{
    if (session_ && isRecovered_)
        for (const QString& directory : std::as_const(session_->staleDirectories))
            QDir(directory).removeRecursively();
}

std::vector<Path> CrashRecovery::getOrphanedFiles() const
{
    return session_ ? session_->orphanedFiles : std::vector<Path>();
}

void CrashRecovery::writeSnapshot()
{
    if (!session_ || writer_.isBusy()) // the next call writes the latest state
        return;
    for (const auto& [pageName, experiment] : captureSnapshot_()) {
        if (experiment.kind.empty() || writtenSnapshot_[pageName] == experiment)
            continue;
        // One job per page, so that a failure affects no other page.
        const Path path = session_->outputDirectory.filePath(pageName + ".json").toStdString();
        writer_.runJob([path, experiment](const Job&) { saveExperiment(path, experiment); },
                       [this, pageName, experiment] { writtenSnapshot_[pageName] = experiment; });
    }
}

} // namespace oscilab::gui
