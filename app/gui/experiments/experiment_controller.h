#pragma once

#include "app/gui/shell/main_window.h"
#include "app/gui/shell/worker.h"
#include "core/experiment/experiment.h"

#include <QPointer>

class QMenu;

namespace oscilab {
class Banner;
struct SavedRun;
} // namespace oscilab

namespace oscilab::gui {

class ExperimentsPage;
class CrashRecovery;

/// Implements the window's File menu: saves, opens and copies the current page's experiment.
class ExperimentController : public QObject {
    Q_OBJECT

public:
    /// `window` takes ownership of this object.
    explicit ExperimentController(MainWindow& window);
    ~ExperimentController() override;

    /// Returns the title of the page for `kind`.
    QString getPageTitle(const std::string& kind) const;
    std::string getDefaultSweepKey(const std::string& kind) const;
    /// Returns the state of the page for `kind`, or the defaults if that page has not been created.
    Experiment getPageExperiment(const std::string& kind) const;
    /// Shows a notice on the current page if the page for `kind` has state that its experiment
    /// omits.
    void warnAboutUnserialisedState(const std::string& kind);

    /// Opens `experiment` on the page for its kind, or on the Experiments page if it is a sweep.
    void openExperiment(const Experiment& experiment);
    /// A measured run opens in the list of runs. For any other saved run, a notice names the input
    /// files that have changed.
    void openFile(const Path& path);
    /// Loads the settings of `run` on its page.
    void openStoredRun(const SavedRun& run);
    void saveCurrentExperiment(const Path& path);
    void copyCommandLine();
    void sweepCurrentPage();
    void storeCurrentRun();

    /// Starts saving the pages' settings periodically, and offers to restore those from an earlier
    /// crash.
    void startCrashRecovery();
    void recoverExperiments();

    bool isBusy() const;

private:
    void populateMenu();
    void showPersistentNotice(const QString& cause, const QString& remedy);
    void addRecentFile(const Path& path);
    std::optional<Experiment> getCurrentExperiment();
    ExperimentsPage& showExperimentsPage();

    MainWindow& window_;
    QMenu* menu_;
    QMenu* recentMenu_ = nullptr;
    QAction* recoverAction_ = nullptr;
    QPointer<Banner> notice_;
    std::unique_ptr<CrashRecovery> recovery_;
    Worker loadWorker_; ///< saves use MainWindow::getSaveWorker()
};

} // namespace oscilab::gui
