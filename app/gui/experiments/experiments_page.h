#pragma once

#include "app/gui/experiments/experiments_model.h"
#include "app/gui/shell/page.h"
#include "widgets/view_tabs.h"

class QComboBox;

namespace oscilab::gui {

class ExperimentController;
class RunsView;
class SweepView;

/// Page for sweeping any page's settings, and for storing, overlaying and exporting runs.
class ExperimentsPage : public Page {
    Q_OBJECT

public:
    explicit ExperimentsPage(ExperimentController& controller);

    /// Opens a saved run.
    void openFile(const Path& path) override;
    void setBackend(const Backend& backend) override;
    QString describeUnsavedWork() const override;
    bool saveUnsavedWork() override;
    /// Returns the configured sweep.
    Experiment getExperiment() const override;
    /// Loads a sweep of any kind, and runs or resumes it.
    void openExperiment(const Experiment& experiment) override;

    /// Populates the sweep editor with the settings of the page for `kind`.
    void prepareSweep(const std::string& kind);
    /// Runs `experiment` and adds the result to the run list. A sweep is added with its current
    /// results.
    void storeRun(const Experiment& experiment);

    // These export the sweep or the selected run, depending on the current tab.
    void exportRun(const Path& path);
    void exportArrays(const Path& parentDirectory, const std::string& extension);
    /// On the Runs tab, the report includes all checked runs.
    void saveReport(const Path& path);
    void saveTable(const Path& path);

private:
    void populateToolbar();
    void addExportMenu();
    void syncWithSourcePage(const std::function<void()>& onLoaded = {});
    void startSweep();
    std::shared_ptr<const SavedRun> getDisplayedRun() const;
    void runWithErrorBanner(const std::function<void()>& action);

    ExperimentController& controller_;
    ExperimentsModel model_;
    bool syncsWithPage_ = true; ///< false if the sweep was loaded from a file

    QComboBox* systemComboBox_;
    SweepView* sweepView_;
    RunsView* runsView_;
    ViewTabs* tabs_;
};

} // namespace oscilab::gui
