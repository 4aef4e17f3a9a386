#include "app/gui/experiments/crash_recovery.h"
#include "app/gui/experiments/experiments_model.h"
#include "tests/support/testing.h"

#include <QStandardPaths>

namespace oscilab::testing {
namespace {

constexpr int timeoutMs = 60'000;

[[nodiscard]] bool waitUntilIdle(gui::ExperimentsModel& model)
{
    return QTest::qWaitFor(
        [&] { return std::ranges::none_of(model.getWorkers(), &gui::Worker::isBusy); }, timeoutMs);
}

SavedRun makeRun()
{
    return {.experiment = {.kind = "reservoir"}, .engine = Backend::softwareName};
}

} // namespace

class ExperimentSavingTest : public QObject {
    Q_OBJECT

private slots:
    void writesEveryQueuedRunBeforeDestruction()
    {
        constexpr int runCount = 5;
        const TemporaryDirectory outputDirectory;
        {
            gui::ExperimentsModel model;
            for (int i = 0; i < runCount; ++i)
                model.storeRun(makeRun());
            QVERIFY(waitUntilIdle(model));
            QCOMPARE(model.countUnsavedRuns(), runCount);
            for (int i = 0; i < runCount; ++i)
                model.saveRun(model.getStoredRuns()[i].run, outputDirectory / std::to_string(i));
        }
        for (int i = 0; i < runCount; ++i)
            QCOMPARE(readExperiment(outputDirectory / std::to_string(i)).title,
                     "reservoir " + std::to_string(i + 1));
    }

    void marksRunAsSavedOnlyIfItsCurrentStateWasWritten()
    {
        const TemporaryDirectory outputDirectory;
        gui::ExperimentsModel model;
        model.storeRun(makeRun());
        QVERIFY(waitUntilIdle(model));

        model.saveRun(model.getStoredRuns()[0].run, outputDirectory / "missing/run.json");
        model.saveRun(model.getStoredRuns()[0].run, outputDirectory / "run.json");
        model.renameRun(0, "Renamed");
        model.saveRun(model.getStoredRuns()[0].run, outputDirectory / "missing/run.json");
        QVERIFY(waitUntilIdle(model));
        QCOMPARE(model.countUnsavedRuns(), 1);

        model.saveRun(model.getStoredRuns()[0].run, outputDirectory / "run.json");
        QVERIFY(waitUntilIdle(model));
        QCOMPARE(model.countUnsavedRuns(), 0);
    }

    void retriesRecoveryFileAfterFailedWrite()
    {
        gui::CrashRecovery recovery([] {
            return gui::CrashRecovery::ExperimentSnapshot{{"first", {.kind = "reservoir"}},
                                                          {"second", {.kind = "onn"}}};
        });
        const auto waitUntilWritten = [&] {
            return QTest::qWaitFor([&] { return !recovery.isBusy(); }, timeoutMs);
        };
        QVERIFY(waitUntilWritten());
        const Path root =
            QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString();
        const Path sessionDirectory =
            std::filesystem::directory_iterator(root / "recovery")->path();

        // A directory cannot be replaced by a file, even with root privileges.
        std::filesystem::remove(sessionDirectory / "first.json");
        create_directory(sessionDirectory / "first.json");
        recovery.writeSnapshot();
        QVERIFY(waitUntilWritten());
        QVERIFY(is_regular_file(sessionDirectory / "second.json"));

        std::filesystem::remove(sessionDirectory / "first.json");
        recovery.writeSnapshot();
        QVERIFY(waitUntilWritten());
        QVERIFY(is_regular_file(sessionDirectory / "first.json"));

        recovery.writeSnapshot();
        QVERIFY2(!recovery.isBusy(), "An unchanged experiment is written again.");
    }
};

OSCILAB_TEST(ExperimentSavingTest)

} // namespace oscilab::testing

#include "experiment_saving_test.moc"
