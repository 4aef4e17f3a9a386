#include "tests/support/testing.h"
#include "widgets/bar_list.h"
#include "widgets/plot.h"
#include "widgets/theme.h"

#include <qcustomplot.h>

namespace oscilab::testing {

class PlotTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;

private slots:
    void keepsLabelContrastAndPixelRatioInBothThemes()
    {
        Plot plot("Time (s)", "Voltage (V)");
        plot.show();
        const auto* axes = plot.findChild<QCustomPlot*>();
        for (const bool dark : {true, false, true}) {
            applyTheme(dark);
            QCoreApplication::processEvents();
            for (const QColor& labelColour :
                 {axes->xAxis->labelColor(), axes->yAxis->tickLabelColor()})
                QCOMPARE_GT(std::abs(labelColour.lightness() - getTheme().surface.lightness()),
                            100);
        }
        QCOMPARE(axes->bufferDevicePixelRatio(), plot.devicePixelRatioF());
    }

    void updatesPixelRatioOnScreenChange()
    {
        const QList<QScreen*> screens = QGuiApplication::screens();
        if (screens.size() == 1) { // screens are fixed at start-up, so rerun with two
            writeFile(temporaryDirectory_ / "screens.json", R"({"screens": [
                {"name": "plain", "x": 0, "y": 0, "width": 1600, "height": 1200, "logicalDpi": 96},
                {"name": "fine", "x": 1600, "y": 0, "width": 3200, "height": 2400, "logicalDpi": 192}]})");
            const ProcessResult processResult = runProcess(
                QCoreApplication::applicationFilePath().toStdString(),
                {"plot_test", QTest::currentTestFunction(), "-platform",
                 "offscreen:configfile=" + (temporaryDirectory_ / "screens.json").string()});
            QVERIFY2(processResult.exitCode == 0,
                     qPrintable(processResult.standardOutput + processResult.standardError));
            return;
        }
        QWidget window;
        Plot plot("x", "y");
        plot.setParent(&window);
        const auto* axes = plot.findChild<QCustomPlot*>();
        window.show();
        QCOMPARE_NE(screens[0]->devicePixelRatio(), screens[1]->devicePixelRatio());
        for (QScreen* screen : {screens[1], screens[0]}) {
            window.windowHandle()->setScreen(screen);
            QTRY_COMPARE(axes->bufferDevicePixelRatio(), screen->devicePixelRatio());
        }
    }

    void exportsBarValuesAsCsv()
    {
        BarList bars("speaker", "accuracy");
        bars.setBars({{"=Ann", 0.875, "88 %"}});
        QCOMPARE(bars.toCsv(), "speaker,accuracy\n'=Ann,0.875\n");
        QCOMPARE(bars.actions().size(), 1);
    }

    void keepsAxisRangesValidForNonFiniteValues()
    {
        Plot plot("x", "y");
        plot.show();
        const auto* axes = plot.findChild<QCustomPlot*>();
        for (const float extremeValue : {NAN, INFINITY, -3e38F}) {
            const Interval invalidRange{extremeValue, extremeValue};
            for (const PlotContent& content : {
                     PlotContent{.traces = {{"some", {1, extremeValue, 2}}}},
                     PlotContent{.traces = {{"all", std::vector(5000, extremeValue)}}},
                     PlotContent{.traces = {{"range", {1, 2}}},
                                 .xRange = invalidRange,
                                 .yRange = invalidRange},
                     PlotContent{.maps = {{"map",
                                           Matrix{{extremeValue, 1}, {0, extremeValue}},
                                           {},
                                           {},
                                           invalidRange}},
                                 .colourBar = true},
                 }) {
                plot.setContent(content);
                QTest::keyClick(&plot, Qt::Key_Plus);
                QTest::mouseMove(&plot, plot.rect().center());
                QVERIFY(!plot.grab().isNull());
                QVERIFY(QCPRange::validRange(axes->xAxis->range()));
                QVERIFY(QCPRange::validRange(axes->yAxis->range()));
            }
        }
    }

    void exportsCurrentContentWhileRepaintIsPending()
    {
        Plot plot("x", "y");
        plot.show();
        plot.setContent({.traces = {{"old", {9, 0, 9}}}});
        QCoreApplication::processEvents();
        plot.setContent({.traces = {{"new", {1.5, 2, 4}}}});
        plot.exportToFile(temporaryDirectory_ / "pending.png", {40, 30});
        plot.exportToFile(temporaryDirectory_ / "pending.csv");
        QCoreApplication::processEvents();
        plot.exportToFile(temporaryDirectory_ / "settled.png", {40, 30});
        QVERIFY(readFile(temporaryDirectory_ / "pending.png") ==
                readFile(temporaryDirectory_ / "settled.png"));
        OSCILAB_VERIFY_CONTAINS(readFile(temporaryDirectory_ / "pending.csv").c_str(), "new,0,1.5");
    }
};

OSCILAB_TEST(PlotTest)

} // namespace oscilab::testing

#include "plot_test.moc"
