#include "app/gui/reservoir/reservoir_model.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

namespace oscilab::testing {

class ReservoirModelTest : public QObject {
    Q_OBJECT

    static void waitUntilIdle(gui::ReservoirModel& model)
    {
        QVERIFY(QTest::qWaitFor(
            [&] { return std::ranges::none_of(model.getWorkers(), &gui::Worker::isBusy); },
            60'000));
    }

private slots:
    void reportsMetricsOfRunWithoutLargeArrays()
    {
        gui::ReservoirModel model;
        QVERIFY(model.getMetricValues().empty());
        model.openExperiment(
            {.kind = "reservoir", .settings = {{"task", "narma10"}, {"nodes", 20}}});
        waitUntilIdle(model);

        const ReservoirResult expected = run(model.getConfig(), {}, {});
        QCOMPARE(model.getMetricValues().at("score"), expected.score);
        QCOMPARE(model.getMetricValues().at("baseline"), expected.baseline);
        const ReservoirResult& actual = model.getLatestRun()->result;
        QVERIFY(actual.arrays.empty());
        QVERIFY(!actual.outputFigure.curves.empty());
    }

    void doesNotRerunTaskForProbeChange()
    {
        gui::ReservoirModel model;
        const QSignalSpy runSpy(&model, &gui::ReservoirModel::runStarted);
        const QSignalSpy probeSpy(&model, &gui::ReservoirModel::deviceFiguresChanged);
        model.setProbeSample(3, 0.25F);
        waitUntilIdle(model);
        QCOMPARE(model.getConfig().getProbeSignal().at(3), 0.25F);
        QCOMPARE(probeSpy.size(), 1);
        QCOMPARE(runSpy.size(), 0);
    }

    void reportsSkippedClipsAndClearsResultOnFailure()
    {
        const TemporaryDirectory directory;
        std::filesystem::copy(getSourcePath("resources/examples/digits"), directory.getPath());
        writeFile(directory / "1_slt_9.wav", "not audio");
        gui::ReservoirModel model;
        getSetting(model.getConfig().getSettings(), "nodes").setValue(10);
        model.openDataSet(directory.getPath());
        waitUntilIdle(model);
        QVERIFY(model.getLatestRun());
        OSCILAB_VERIFY_CONTAINS(model.getLatestRun()->result.warnings.back().c_str(),
                                "1_slt_9.wav");

        model.openDataSet(directory / "missing");
        waitUntilIdle(model);
        QVERIFY(!model.getLatestRun() && model.getMetricValues().empty());
    }
};

OSCILAB_TEST(ReservoirModelTest)

} // namespace oscilab::testing

#include "reservoir_model_test.moc"
