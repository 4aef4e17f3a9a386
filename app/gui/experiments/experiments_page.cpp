#include "app/gui/experiments/experiments_page.h"

#include "app/gui/experiments/experiment_controller.h"
#include "app/gui/experiments/runs_view.h"
#include "app/gui/experiments/sweep_view.h"
#include "app/gui/shell/run_report.h"
#include "core/base/error.h"
#include "core/catalog/catalog.h"
#include "widgets/banner.h"
#include "widgets/controls.h"
#include "widgets/figure_size.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>

namespace oscilab::gui {
namespace {

enum TabIndex { SweepTab, RunsTab };

Experiment makeExampleSweep()
{
    return {.kind = "reservoir",
            .settings = {{"task", "memory"}, {"nodes", 40}, {"lag", 60}, {"steps", 1500}},
            .sweep = {{{"feedback", generateAxisValues(0, 1.3, 14, false)},
                       {"amplitude", generateAxisValues(0.5, 500, 10, true)}},
                      3}};
}

} // namespace

ExperimentsPage::ExperimentsPage(ExperimentController& controller)
    : Page(tr("Experiments")),
      controller_(controller),
      systemComboBox_(new QComboBox),
      sweepView_(new SweepView(model_, systemComboBox_)),
      runsView_(new RunsView(model_)),
      tabs_(new ViewTabs)
{
    systemComboBox_->setObjectName("system");
    systemComboBox_->setToolTip(tr("The page whose settings are swept"));
    for (const std::string& kind : listExperimentKinds())
        systemComboBox_->addItem(controller.getPageTitle(kind), toQString(kind));
    tabs_->addView(sweepView_, tr("Sweep"), tr("Vary one or two settings of any page"));
    tabs_->addView(runsView_, tr("Runs"), tr("Overlay and export runs"));
    auto* body = new QVBoxLayout;
    body->addWidget(tabs_->getViewStack());
    setBodyLayout(body);
    populateToolbar();
    for (Worker* worker : model_.getWorkers())
        monitorWorker(*worker);

    connect(systemComboBox_, &QComboBox::activated, this, [this] { syncWithSourcePage(); });
    connect(sweepView_, &SweepView::pointSelected, &controller,
            &ExperimentController::openExperiment);
    connect(runsView_, &RunsView::runOpened, &controller, &ExperimentController::openStoredRun);
    connect(&model_, &ExperimentsModel::runRepeated, this,
            [this](const QString& report) { getBanner()->showNotice(report, {}); });
    connect(runsView_, &RunsView::exportFailed, getBanner(), &Banner::showError);
    connect(&model_, &ExperimentsModel::runsOpened, this,
            [this] { tabs_->setCurrentIndex(RunsTab); });
    connect(&model_, &ExperimentsModel::arraysSaved, this, [this](const Path& outputDirectory) {
        getBanner()->showNotice(
            tr("The arrays are in \"%1\".").arg(toQString(outputDirectory.string())), {});
    });
    openExperiment(makeExampleSweep());
}

void ExperimentsPage::populateToolbar()
{
    getToolbar()->addWidget(tabs_);
    getToolbar()->addSpacing(12);
    const auto addToolbarButton = [this](QPushButton* button, TabIndex tab,
                                         const QKeySequence& shortcut, auto action) {
        button->setShortcut(shortcut);
        button->setHidden(tab != tabs_->currentIndex());
        getToolbar()->addWidget(button);
        connect(button, &QPushButton::clicked, this, action);
        connect(tabs_, &QTabBar::currentChanged, button,
                [=](int index) { button->setHidden(index != tab); });
        return button;
    };

    QPushButton* runButton = addToolbarButton(
        makeButton("run", tr("Run"), tr("Start or pause; finished points are kept (Ctrl+Return)")),
        SweepTab, tr("Ctrl+Return"), [this] {
            if (model_.isSweepRunning())
                model_.pauseSweep();
            else if (syncsWithPage_)
                syncWithSourcePage([this] { startSweep(); });
            else
                startSweep();
        });
    setRole(runButton, "primary");
    connect(&model_, &ExperimentsModel::sweepRunningChanged, runButton, [runButton](bool running) {
        const QKeySequence shortcut = runButton->shortcut(); // setText() clears it
        runButton->setText(running ? tr("Pause") : tr("Run"));
        runButton->setShortcut(shortcut);
    });
    addToolbarButton(
        makeButton("keep", tr("Keep"),
                   tr("Add this sweep to the runs, to overlay it with others (Ctrl+K)"), "flag"),
        SweepTab, tr("Ctrl+K"),
        [this] { runWithErrorBanner([this] { storeRun(sweepView_->getExperiment()); }); });
    setRole(addToolbarButton(
                makeButton("open", tr("Open runs…"), tr("Add saved runs to the list (Ctrl+O)")),
                RunsTab, QKeySequence::Open,
                [this] {
                    std::vector<Path> paths;
                    for (const QString& name :
                         QFileDialog::getOpenFileNames(this, tr("Open runs"), {}, "JSON (*.json)"))
                        paths.emplace_back(name.toStdString());
                    model_.openRuns(paths);
                }),
            "primary");
    getToolbar()->addStretch();
    addExportMenu();
}

void ExperimentsPage::addExportMenu()
{
    QPushButton* button =
        makeButton("export", tr("Export"), tr("Save the run, its report or its numbers"), "save");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    getToolbar()->addWidget(button);
    const auto addExportAction = [&](const QString& text, const QString& filter,
                                     const QString& defaultFileName,
                                     void (ExperimentsPage::*saveMethod)(const Path&)) {
        return menu->addAction(text, this, [=, this] {
            if (const auto path = promptForSavePath(this, text, filter, defaultFileName))
                (this->*saveMethod)(*path);
        });
    };
    addExportAction(tr("The run…"), "JSON (*.json)", "run.json", &ExperimentsPage::exportRun);
    addExportAction(tr("A report as PDF…"), "PDF (*.pdf)", "report.pdf",
                    &ExperimentsPage::saveReport);
    addExportAction(tr("A report as HTML…"), "HTML (*.html)", "report.html",
                    &ExperimentsPage::saveReport);
    QAction* tableAction = addExportAction(tr("The sweep's table…"), "CSV (*.csv)", "sweep.csv",
                                           &ExperimentsPage::saveTable);
    connect(tabs_, &QTabBar::currentChanged, tableAction,
            [tableAction](int tab) { tableAction->setVisible(tab == SweepTab); });
    for (const std::string extension : {".npy", ".csv"}) {
        menu->addAction(tr("The arrays as %1…").arg(toQString(extension)), this, [this, extension] {
            if (const auto parentDirectory =
                    promptForDirectory(this, tr("Choose where a folder of arrays goes")))
                exportArrays(*parentDirectory, extension);
        });
    }
    menu->addSeparator();
    menu->addAction(tr("Size of exported figures…"), this, [this] { promptForFigureSize(this); });
}

void ExperimentsPage::openFile(const Path& path)
{
    model_.openRuns({path});
}

void ExperimentsPage::setBackend(const Backend& backend)
{
    model_.setBackend(backend);
}

QString ExperimentsPage::describeUnsavedWork() const
{
    const int unsavedRunCount = model_.countUnsavedRuns();
    return unsavedRunCount == 0   ? QString()
           : unsavedRunCount == 1 ? tr("1 run")
                                  : tr("%1 runs").arg(unsavedRunCount);
}

bool ExperimentsPage::saveUnsavedWork()
{
    // A copy, because a file dialog processes events, which may store another run.
    for (const ExperimentsModel::StoredRun& storedRun : auto(model_.getStoredRuns())) {
        if (storedRun.isSaved)
            continue;
        const QString title = toQString(storedRun.run->experiment.title);
        const auto path =
            promptForSavePath(this, tr("Save the run \"%1\"").arg(title), "JSON (*.json)",
                              QString(title).replace('/', '-') + ".json");
        if (!path)
            return false;
        model_.saveRun(storedRun.run, *path);
    }
    return true;
}

Experiment ExperimentsPage::getExperiment() const
{
    try {
        return sweepView_->getExperiment();
    } catch (const Error&) {
        return {}; // the Run button reports invalid axes
    }
}

void ExperimentsPage::openExperiment(const Experiment& experiment)
{
    syncsWithPage_ = false;
    tabs_->setCurrentIndex(SweepTab);
    systemComboBox_->setCurrentIndex(systemComboBox_->findData(toQString(experiment.kind)));
    sweepView_->setBaseExperiment(experiment, controller_.getDefaultSweepKey(experiment.kind),
                                  experiment == makeExampleSweep() ? tr("an example")
                                                                   : tr("as it was saved"),
                                  [this] { startSweep(); });
}

void ExperimentsPage::prepareSweep(const std::string& kind)
{
    tabs_->setCurrentIndex(SweepTab);
    systemComboBox_->setCurrentIndex(systemComboBox_->findData(toQString(kind)));
    syncWithSourcePage();
}

void ExperimentsPage::syncWithSourcePage(const std::function<void()>& onLoaded)
{
    syncsWithPage_ = true;
    const std::string kind = systemComboBox_->currentData().toString().toStdString();
    sweepView_->setBaseExperiment(controller_.getPageExperiment(kind),
                                  controller_.getDefaultSweepKey(kind), tr("as set on its page"),
                                  onLoaded);
}

void ExperimentsPage::startSweep()
{
    runWithErrorBanner([this] { model_.startSweep(sweepView_->getExperiment()); });
    if (syncsWithPage_)
        controller_.warnAboutUnserialisedState(
            systemComboBox_->currentData().toString().toStdString());
}

void ExperimentsPage::storeRun(const Experiment& experiment)
{
    tabs_->setCurrentIndex(RunsTab);
    if (experiment.sweep.axes.empty())
        model_.runAndStoreExperiment(experiment);
    else if (auto run = sweepView_->getSavedRun())
        model_.storeRun(std::move(*run));
}

std::shared_ptr<const SavedRun> ExperimentsPage::getDisplayedRun() const
{
    if (tabs_->currentIndex() == RunsTab && runsView_->getSelectedRun())
        return runsView_->getSelectedRun();
    if (auto run = sweepView_->getSavedRun(); run && tabs_->currentIndex() == SweepTab)
        return std::make_shared<SavedRun>(std::move(*run));
    throw Error(tr("There is no run to export.").toStdString(),
                tr("Run an experiment or open a saved run first.").toStdString());
}

void ExperimentsPage::runWithErrorBanner(const std::function<void()>& action)
{
    try {
        getBanner()->hide();
        action();
    } catch (const Error& error) {
        getBanner()->showException(error);
    }
}

void ExperimentsPage::exportRun(const Path& path)
{
    runWithErrorBanner([&] { model_.saveRun(getDisplayedRun(), path); });
}

void ExperimentsPage::exportArrays(const Path& parentDirectory, const std::string& extension)
{
    runWithErrorBanner([&] { model_.saveArrays(getDisplayedRun(), parentDirectory, extension); });
}

void ExperimentsPage::saveReport(const Path& path)
{
    runWithErrorBanner([&] {
        std::vector<SavedRun> runs = runsView_->getCheckedRuns().runs;
        if (tabs_->currentIndex() == SweepTab || runs.empty())
            runs = {*getDisplayedRun()};
        model_.saveReport(std::move(runs), path, std::bind_back(buildReport, loadFigureSize()));
    });
}

void ExperimentsPage::saveTable(const Path& path)
{
    runWithErrorBanner([&] { model_.saveSweepTable(path); });
}

} // namespace oscilab::gui
