#include "app/gui/experiments/experiment_controller.h"
#include "app/gui/experiments/experiments_page.h"
#include "core/catalog/catalog.h"
#include "tests/app/experiments/measured_run_fixture.h"
#include "tests/support/import_preview_driver.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/plot.h"

#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>
#include <QTimer>

namespace oscilab::testing {

class ExperimentWindowDriver : public WindowDriver {
public:
    using WindowDriver::WindowDriver;

    gui::ExperimentController& getController() const
    {
        return *window.findChild<gui::ExperimentController*>();
    }

    /// Waits until the controller is idle, then points `page` at the window's current page.
    void syncWithCurrentPage()
    {
        QVERIFY(QTest::qWaitFor([this] { return !getController().isBusy(); }));
        page = window.getCurrentPage();
        waitUntilIdle();
    }
};

class ExperimentPagesTest : public QObject {
    Q_OBJECT

private slots:
    void updatesTransientAndScoreFromSliders()
    {
        ExperimentWindowDriver driver("reservoir");
        const auto getTransientValues = [&] {
            return driver.findWidget<Plot>("transient")->getContent().traces.back().values;
        };
        QCOMPARE(driver.getLabelText("score"), "100.0 %");
        for (const char* key :
             {"bias-current", "amplitude", "relaxation-time", "node-length", "sub-steps"}) {
            const std::vector<float> previousValues = getTransientValues();
            driver.pressKey(QString(key) + "-slider", Qt::Key_PageUp);
            QVERIFY2(getTransientValues() != previousValues, key);
        }
        driver.selectComboItem("task", "narma10");
        const double scoreWithFeedback = driver.getLabelText("score").toDouble();
        driver.enterText("feedback", "0");
        QCOMPARE_GT(driver.getLabelText("score").toDouble(), scoreWithFeedback + 0.2);
    }

    void acceptsDrawnSignalAndDroppedCurve()
    {
        ExperimentWindowDriver driver("reservoir");
        auto* input = driver.findWidget<Plot>("input");
        const double middle = input->getViewRange().high / 2;
        const double level = -input->getContent().yRange->low / 2;
        QTest::mousePress(input, Qt::LeftButton, {}, input->toPixel(middle / 2, level));
        QTest::mouseMove(input, input->toPixel(middle * 1.5, level));
        QTest::mouseRelease(input, Qt::LeftButton);
        driver.waitUntilIdle();
        QCOMPARE_LT(
            std::abs(driver.page->getExperiment().content["drawn"][30].get<double>() - 0.55), 0.06);

        driver.selectComboItem("device", "measured");
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "has no curve");
        QCOMPARE(driver.getLabelText("score"), "–");
        driver.dropFile(getSourcePath("resources/examples/measured-device.csv"));
        acceptImportPreview(*driver.page);
        driver.waitUntilIdle();
        QCOMPARE(driver.getBannerText(), "");
        QVERIFY(driver.findWidget("bias-current")->isHidden() &&
                !driver.findWidget("operating-point")->isHidden());
        QCOMPARE(driver.page->getExperiment().settings["relaxation-time"].get<double>(), 250.0);
    }

    void correctsCurveInImportPreview()
    {
        const TemporaryDirectory directory;
        writeFile(directory / "curve.csv", "r,d\n0,-300\n1.5,-100\n2.5,100\n2.8,300\n");
        ExperimentWindowDriver driver("reservoir");
        driver.dropFile(directory / "curve.csv");
        gui::ImportPreviewDialog& dialog = waitForImportPreview(*driver.page);
        QVERIFY(!dialog.findChild<QPushButton*>("import")->isEnabled());
        for (const auto& [key, text] : {std::pair{"curve-input", "d"},
                                        {"curve-response", "1"},
                                        {"curve-input-unit", "mV"},
                                        {"relaxation-time", "320"}})
            QTest::keyClicks(dialog.findChild<QWidget*>(key), text);
        acceptImportPreview(*driver.page);
        driver.waitUntilIdle();
        const Experiment experiment = driver.page->getExperiment();
        QCOMPARE(experiment.settings["relaxation-time"].get<double>(), 320.0);
        QCOMPARE(driver.page->getMetricValues().at("score"),
                 makeRunner(experiment)->computeResult({}, {}).values.at("score"));
    }

    void savesLoadsAndCopiesStateOfEveryPage()
    {
        const TemporaryDirectory tempDirectory;
        gui::MainWindow window;
        gui::addPages(window);
        for (const std::string& kind : listExperimentKinds()) {
            QVERIFY2(window.getPageNames().contains(window.getPageNameForKind(kind)), kind.c_str());
            ExperimentWindowDriver first(window.getPageNameForKind(kind));
            if (first.page->getExperiment().kind != kind) { // it is on another tab
                first.page->openExperiment({.kind = kind});
                first.syncWithCurrentPage();
            }
            if (kind == "fit-device")
                first.selectComboItem("equations", "relaxation");
            else
                first.enterText(kind == "speech" ? "noise" : kind == "onn" ? "rows" : "seed", "12");
            const Experiment state = first.page->getExperiment();
            QVERIFY2(!reduceToOverrides(getRunnerFactory(kind), state).settings.empty(),
                     kind.c_str());
            const Path file = tempDirectory / "it's $(here).json";
            first.getController().saveCurrentExperiment(file);
            first.syncWithCurrentPage();
            QCOMPARE(QSettings().value("recent-experiments").toStringList().value(0), file.c_str());

            ExperimentWindowDriver second("oscillators");
            second.dropFile(file);
            second.syncWithCurrentPage();
            QVERIFY2(second.page->getExperiment() == state, kind.c_str());

            QTest::keyClick(&second.window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
            second.syncWithCurrentPage();
            const std::string commandLine = QGuiApplication::clipboard()->text().toStdString();
            const ProcessResult commandResult =
                runProcess("sh", {"-c", Path(getProgramPath("oscilab-cli")).parent_path().string() +
                                            "/" + commandLine + " --json"});
            QVERIFY2(commandResult.exitCode == 0, qPrintable(commandResult.standardError));
            const SavedRun directRun = runExperiment(state, {}, {});
            const std::string& key = directRun.metrics[0].key;
            QVERIFY(Json::parse(commandResult.standardOutput.toStdString())[key] ==
                    directRun.result.values.at(key));
        }
    }

    void plotsSweepAndLoadsClickedPoint()
    {
        ExperimentWindowDriver driver("reservoir");
        driver.selectComboItem("task", "memory");
        driver.enterText("nodes", "20");
        driver.clickWidget("sweep");
        driver.syncWithCurrentPage();
        driver.selectComboItem("x", "Feedback");
        driver.selectComboItem("y", "none");
        for (const auto& [field, text] :
             {std::pair{"x-from", "0"}, {"x-to", "0,9"}, {"x-steps", "4"}, {"seeds", "2"}})
            driver.enterText(field, text);
        driver.clickWidget("run");
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("sweep-summary"), "8 of 8 runs");
        auto* plot = driver.findWidget<Plot>("sweep-plot");
        const Trace curve = plot->getContent().traces[0];
        QCOMPARE(curve.errors.size(), 4U);

        const TemporaryDirectory tempDirectory;
        auto* page = qobject_cast<gui::ExperimentsPage*>(driver.page);
        driver.clickWidget("keep");
        QCOMPARE(page->describeUnsavedWork(), "1 run");
        page->exportRun(tempDirectory / "run.json");
        driver.waitUntilIdle();
        QCOMPARE(page->describeUnsavedWork(), "");
        page->openFile(tempDirectory / "run.json");
        driver.waitUntilIdle();
        QVERIFY(driver.findWidget<Plot>("overlay")->getContent().traces[0].values == curve.values);
        page->saveReport(tempDirectory / "report.html");
        driver.waitUntilIdle();
        QVERIFY(readFile(tempDirectory / "report.html").find("swept from 0 to 0.9") !=
                std::string::npos);

        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->toPixel(0.58, curve.values[2]));
        driver.syncWithCurrentPage();
        QCOMPARE(driver.page->getExperiment().settings["feedback"].get<double>(), 0.6);
        QCOMPARE_LT(std::abs(driver.getLabelText("score").toDouble() - curve.values[2]),
                    curve.errors[2] + 0.06);
    }

    void keepsFigureStyleInSavedExperiment()
    {
        const TemporaryDirectory directory;
        const FigureStyle style{.colour = {-3, 7}};
        const auto findStatesPlot = [](const ExperimentWindowDriver& driver) {
            const QList<Plot*> plots = driver.page->findChildren<Plot*>();
            return *std::ranges::find_if(
                plots, [](const Plot* plot) { return plot->getContent().colourBar; });
        };
        ExperimentWindowDriver first("reservoir");
        findStatesPlot(first)->setFigureStyle(style);
        first.enterText("nodes", "20");
        first.getController().saveCurrentExperiment(directory / "e.json");
        first.syncWithCurrentPage();

        ExperimentWindowDriver second("oscillators");
        second.dropFile(directory / "e.json");
        second.syncWithCurrentPage();
        const PlotContent& content = findStatesPlot(second)->getContent();
        QCOMPARE(content.getColourRange(content.maps.at(0)).high, 7.0);

        // The command line finds the style under the same name.
        const SavedRun run = runExperiment(loadExperiment(directory / "e.json"), {}, {});
        QVERIFY(findFigureStyle(run.experiment.figureStyles,
                                getFigureName(run.result.figures.at(1))) == style);
    }

    void opensAndRepeatsMeasuredRunWithoutSimulating()
    {
        const TemporaryDirectory directory;
        QCOMPARE(saveMeasuredRun(directory.getPath()).exitCode, 0);
        ExperimentWindowDriver driver("oscillators");
        driver.dropFile(directory / "measured.json");
        driver.syncWithCurrentPage();
        QCOMPARE(driver.window.getCurrentPageName(), "experiments");
        driver.findWidget<Plot>("overlay")->setFigureStyle({.y = {0, 100}});
        QCOMPARE(driver.page->describeUnsavedWork(), "1 run");
        driver.clickWidget("repeat-run");
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "matches the saved run");

        qobject_cast<gui::ExperimentsPage*>(driver.page)->exportRun(directory / "repeated.json");
        driver.waitUntilIdle();
        const SavedRun repeated = loadRun(directory / "repeated.json");
        QCOMPARE(repeated.engine, "Bench");
        QCOMPARE(repeated.experiment.figureStyles.size(), 1U);

        driver.clickWidget("load-run");
        driver.syncWithCurrentPage();
        OSCILAB_VERIFY_CONTAINS(driver.findWidget<Banner>("saved-run-notice")->getText(),
                                "simulates");
    }

    void namesChangedInputWhenSavedRunOpens()
    {
        const TemporaryDirectory directory;
        const std::string curve = readFile(getSourcePath("resources/examples/measured-device.csv"));
        writeFile(directory / "curve.csv", curve);
        saveRun(
            directory / "r.json",
            runExperiment({.kind = "reservoir", .files = {{"curve", {directory / "curve.csv"}}}},
                          {}, {}));
        writeFile(directory / "curve.csv", curve + "\n");
        ExperimentWindowDriver driver("oscillators");
        driver.dropFile(directory / "r.json");
        driver.syncWithCurrentPage();
        OSCILAB_VERIFY_CONTAINS(driver.findWidget<Banner>("saved-run-notice")->getText(),
                                "curve.csv\", has changed");
    }

    void reusesPointsWhenSweepIsExtended()
    {
        const TemporaryDirectory directory;
        ExperimentWindowDriver driver("reservoir");
        Experiment experiment{
            .kind = "reservoir", .settings = {{"steps", 321}}, .sweep = {{parseAxis("nodes=5,7")}}};
        const auto runAndReadTable = [&] {
            driver.getController().openExperiment(experiment);
            driver.syncWithCurrentPage();
            qobject_cast<gui::ExperimentsPage*>(driver.page)->saveTable(directory / "t.csv");
            driver.waitUntilIdle();
            return readSweepTable(directory / "t.csv", makeSweepPlan(experiment));
        };
        // A duration that no run would have marks a reused point.
        SweepResults results = runAndReadTable();
        results.at(1).seconds = 12345;
        const SweepPlan plan = makeSweepPlan(experiment);
        writeFile(
            Path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString()) /
                "sweeps" / OSCILAB_VERSION /
                ("reservoir.nodes." + plan.computeFingerprint() + ".csv"),
            formatSweepCsv(plan, results));
        experiment.sweep = {{parseAxis("nodes=5,6,7")}, 2};
        results = runAndReadTable();
        QCOMPARE(results.size(), 6U);
        QCOMPARE(results.at(4).seconds, 12345.0);
    }

    void writesEverySavedExperiment()
    {
        const TemporaryDirectory outputDirectory;
        ExperimentWindowDriver driver("reservoir");
        for (const char* name : {"a.json", "b.json", "c.json"})
            driver.getController().saveCurrentExperiment(outputDirectory / name);
        driver.getController().copyCommandLine();
        driver.syncWithCurrentPage();
        for (const char* name : {"a.json", "b.json", "c.json"})
            QVERIFY2(exists(outputDirectory / name), name);
    }

    void savesStoredRunWhenWindowCloses()
    {
        const TemporaryDirectory outputDirectory;
        ExperimentWindowDriver driver("reservoir");
        driver.getController().storeCurrentRun();
        driver.syncWithCurrentPage();
        QTimer answerTimer;
        connect(&answerTimer, &QTimer::timeout, this, [&] {
            if (auto* dialog = driver.window.findChild<QFileDialog*>()) {
                dialog->findChild<QLineEdit*>("fileNameEdit")
                    ->setText((outputDirectory / "run.json").c_str());
                QMetaObject::invokeMethod(dialog, "accept");
            } else if (const auto* box = driver.window.findChild<QMessageBox*>()) {
                box->button(QMessageBox::Save)->click();
            }
        });
        answerTimer.start(1);
        driver.window.close();
        QVERIFY(QTest::qWaitFor([&] { return !driver.window.isVisible(); }, 60000));
        QCOMPARE(loadRun(outputDirectory / "run.json").experiment.kind, "reservoir");
    }

    void reportsInvalidLogAxisRange()
    {
        ExperimentWindowDriver driver("reservoir");
        driver.clickWidget("sweep");
        driver.syncWithCurrentPage();
        driver.selectComboItem("x", "Feedback");
        driver.enterText("x-from", "0");
        driver.findWidget<QAbstractButton>("x-log")->setChecked(true);
        for (const char* button : {"run", "keep"}) {
            driver.page->getBanner()->hide();
            driver.clickWidget(button);
            OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "must not include zero");
        }
    }

    void runsSameSweepInTwoWindowsConcurrently()
    {
        gui::MainWindow otherWindow;
        gui::addPages(otherWindow);
        const gui::Page* otherPage = otherWindow.showPage("experiments");
        otherWindow.show();
        const ExperimentWindowDriver driver("experiments");
        QVERIFY(QTest::qWaitFor([&] { return !otherPage->isBusy(); }, 120000));
        QCOMPARE(driver.getBannerText() + otherPage->getBanner()->getText(), "");
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("sweep-summary"), "420 of 420 runs");
    }

    void recoversSettingsAfterCrash()
    {
        const TemporaryDirectory tempDirectory;
        saveExperiment(tempDirectory / "e.json",
                       {.kind = "reservoir", .settings = {{"nodes", 77}}});
        QCoreApplication::setOrganizationName("oscilab");
        QCoreApplication::setApplicationName("oscilab");
        const Path dataDirectory =
            QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString();
        const auto hasRecoveryFile = [&] {
            std::error_code ignored;
            return std::ranges::any_of(
                std::filesystem::directory_iterator(dataDirectory / "recovery", ignored),
                [](const auto& entry) { return exists(entry.path() / "reservoir.json"); });
        };
        QProcess window;
        window.start(getProgramPath("oscilab").c_str(), {(tempDirectory / "e.json").c_str()});
        QVERIFY(QTest::qWaitFor(hasRecoveryFile, 60000));
        window.kill();
        window.waitForFinished();
        {
            ExperimentWindowDriver driver("oscillators");
            driver.getController().startCrashRecovery();
            driver.syncWithCurrentPage();
            driver.getController().recoverExperiments();
            driver.syncWithCurrentPage();
            driver.page = driver.window.showPage("reservoir");
            driver.waitUntilIdle();
            QCOMPARE(driver.page->getExperiment().settings["nodes"].get<int>(), 77);
        }
        QVERIFY(!hasRecoveryFile());
    }
};

OSCILAB_TEST(ExperimentPagesTest)

} // namespace oscilab::testing

#include "experiment_pages_test.moc"
