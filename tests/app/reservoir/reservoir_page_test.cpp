#include "core/reservoir_lab/experiment.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/bar_list.h"
#include "widgets/plot.h"

#include <QDoubleSpinBox>
#include <QTabBar>

namespace oscilab::testing {

class ReservoirPageTest : public QObject {
    Q_OBJECT

    static std::vector<Trace> findTraces(const WindowDriver& driver, const QString& plotName,
                                         const QString& traceName)
    {
        std::vector<Trace> traces = driver.findWidget<Plot>(plotName)->getContent().traces;
        std::erase_if(traces, [&](const Trace& trace) { return trace.name != traceName; });
        return traces;
    }

    static std::vector<BarItem> getBars(const WindowDriver& driver, const QString& name)
    {
        return driver.findWidget<BarList>(name)->getBars();
    }

    static double getFieldValue(const WindowDriver& driver, const QString& key)
    {
        return driver.findWidget<QDoubleSpinBox>(key)->value();
    }

private slots:
    void drawsThresholdAndLimitWithProbeFractions()
    {
        const WindowDriver driver("reservoir");
        QVERIFY(QRect(0, 0, 1366, 700).contains(QRect({}, driver.window.minimumSizeHint())));
        driver.enterText("amplitude", "400");
        // (6 mA - 4.9 mA) * 52.5 ohm. The six equally long steps are 0, -400, -160, 80, 400 and 0
        // mV.
        QCOMPARE(findTraces(driver, "input", "threshold").at(0).values.at(0), 57.75F);
        QCOMPARE(findTraces(driver, "curve", "threshold").at(0).getX(0), 57.75);
        QCOMPARE(findTraces(driver, "input", "drive limit").size(), 2U);
        QCOMPARE(findTraces(driver, "curve", "drive limit").at(1).getX(0), 250.0);
        QCOMPARE(getBars(driver, "probe-drive").at(0).text, "33.3 %");
        QCOMPARE(getBars(driver, "probe-drive").at(1).text, "33.3 %");

        driver.enterText("amplitude", "40");
        QVERIFY(findTraces(driver, "input", "threshold").empty());
        QVERIFY(findTraces(driver, "input", "drive limit").empty());
        QCOMPARE(getBars(driver, "probe-drive").at(0).length, 0.0);

        driver.selectComboItem("device", "tanh");
        QVERIFY(findTraces(driver, "curve", "threshold").empty());
        QVERIFY(getBars(driver, "probe-drive").empty());
        QVERIFY(!driver.findWidget("task-drive")->isVisible());
    }

    void showsBaselinesAndDriveOfTask()
    {
        const WindowDriver driver("reservoir");
        driver.enterText("amplitude", "400");
        const ReservoirResult expected =
            run(loadConfig<ReservoirConfig>(driver.page->getExperiment(), false), {}, {});
        QCOMPARE_GT(expected.drive.clippedCount, 0);
        const std::vector<BarItem> scores = getBars(driver, "baselines");
        QCOMPARE(scores.at(0).length, expected.score);
        QCOMPARE(scores.at(1).name, "linear delay line");
        QCOMPARE(scores.at(1).length, expected.linearBaseline.value_or(-1));
        QCOMPARE(scores.at(2).length, expected.baseline);
        const std::vector<BarItem> fractions = getBars(driver, "task-drive");
        QCOMPARE(fractions.at(0).length, expected.drive.getBelowThresholdFraction());
        QCOMPARE(fractions.at(1).length, expected.drive.getClippedFraction());

        QCOMPARE(driver.getLabelText("warnings"), "");
        driver.selectComboItem("below-threshold", "mirror");
        QCOMPARE(driver.getLabelText("warnings"), mirrorNotice);
    }

    void refreshesDefaultsThatDriveLimitMoves()
    {
        const WindowDriver driver("reservoir");
        for (const char* key : {"readout-snr", "adc-bits"})
            QVERIFY2(driver.findWidget(key)->isVisible(), key);
        QCOMPARE_GT(getFieldValue(driver, "amplitude"), 20.0);
        driver.enterText("drive-limit", "20");
        QCOMPARE_LE(getFieldValue(driver, "amplitude"), 20.0);
    }

    void showsOscillationTabOnlyForAutoOscillator()
    {
        const WindowDriver driver("reservoir");
        auto* tabs = driver.findWidget<QTabBar>("views");
        QVERIFY(!tabs->isVisible() && driver.findWidget("ao-noise")->isHidden());
        driver.selectComboItem("device", "auto-oscillator");
        QVERIFY(tabs->isVisible() && driver.findWidget("ao-noise")->isVisible());
        QVERIFY(driver.findWidget("below-threshold")->isHidden());

        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
        driver.waitUntilIdle();
        for (const char* name :
             {"oscillation", "orbit", "spectrum", "frequency", "power", "locking"}) {
            QVERIFY2(driver.findWidget(name)->isVisible(), name);
            QVERIFY2(!findTraces(driver, name, "closed form").empty(), name);
        }
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("spectrum-summary"), "closed form 17.2 kHz");
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("locking-summary"),
                                "test injection of 0.003 MHz");

        driver.enterText("bias-current", "3");
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("locking-summary"), "No oscillation");
        QCOMPARE(driver.getBannerText(), "");
        driver.enterText("critical-current", "0");
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "critical-current");
        QVERIFY(driver.findWidget<Plot>("spectrum")->getContent().traces.empty());

        driver.selectComboItem("device", "stno");
        QVERIFY(!tabs->isVisible() && driver.findWidget("input")->isVisible());
    }
};

OSCILAB_TEST(ReservoirPageTest)

} // namespace oscilab::testing

#include "reservoir_page_test.moc"
