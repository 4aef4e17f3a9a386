#include "app/gui/oscillators/onn_model.h"
#include "core/onn/network_file.h"
#include "hw/board/board_backend.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

namespace oscilab::testing {

class OnnModelTest : public QObject {
    Q_OBJECT

    void waitUntilIdle()
    {
        QVERIFY(QTest::qWaitFor(
            [this] { return std::ranges::none_of(model_->getWorkers(), &gui::Worker::isBusy); },
            60'000));
    }

    std::unique_ptr<gui::OnnModel> model_;

private slots:
    void init()
    {
        model_ = std::make_unique<gui::OnnModel>();
        model_->openExperiment({.kind = "onn", .settings = {{"set", "letters"}, {"trials", 5}}});
        waitUntilIdle();
    }

    void cleanup() { model_.reset(); }

    void reportsMetricsOfItsExperiment()
    {
        model_->configureNetwork({10, 10}, {.rule = onn::Rule::Hebbian});
        waitUntilIdle();
        const auto config = loadConfig<OnnConfig>(model_->getExperiment());
        QCOMPARE(config.trialCount, 5);
        auto expected = summariseResult(config, run(config, {}, {})).values;
        expected.erase("recall_rate");
        QCOMPARE_GT(expected.at("unstable"), 0);
        QVERIFY(model_->getMetricValues() == expected);

        model_->removeAllPatterns();
        waitUntilIdle();
        QVERIFY(model_->getMetricValues().empty());
    }

    void writesEverySaveDespiteLoadsAndCancellation()
    {
        const TemporaryDirectory directory;
        const auto getPath = [&](int index) {
            return directory / (std::to_string(index) + ".safetensors");
        };
        model_->removeAllPatterns();
        for (int patternCount = 1; patternCount <= 6; ++patternCount) {
            model_->learnRandomPatterns(1);
            model_->saveNetwork(getPath(patternCount));
            model_->saveNetwork(directory / "latest.safetensors");
            model_->loadDrawing(directory / "missing.png");
        }
        for (gui::Worker* worker : model_->getWorkers())
            worker->cancelJobs();
        model_.reset();

        for (int patternCount = 1; patternCount <= 6; ++patternCount) {
            QVERIFY(exists(getPath(patternCount)));
            QCOMPARE(std::ssize(onn::loadNetwork(getPath(patternCount)).storedPatterns),
                     patternCount);
        }
        QCOMPARE(onn::loadNetwork(directory / "latest.safetensors").storedPatterns.size(), 6U);
    }

    void marksOnlyWrittenPatternsAsSaved()
    {
        const TemporaryDirectory directory;
        model_->learnRandomPatterns(2);
        model_->saveNetwork(directory / "net.safetensors");
        model_->learnRandomPatterns(1);
        model_->saveNetwork(directory / "missing" / "net.safetensors");
        waitUntilIdle();
        QCOMPARE(model_->countUnsavedPatterns(), 1);
    }

    void rejectsAnalogueModelOnBoard()
    {
        model_->getSettings().model = onn::OscillatorModel::Analogue;
        const QSignalSpy failureSpy(model_->getWorkers()[2], &gui::Worker::jobFailed);
        model_->setBackend(connectBackend("sim"));
        waitUntilIdle();
        QVERIFY(!model_->getTrial());
        QCOMPARE(failureSpy.size(), 1);
        OSCILAB_VERIFY_CONTAINS(failureSpy[0][0].toString(), "not supported on a board");
    }
};

OSCILAB_TEST(OnnModelTest)

} // namespace oscilab::testing

#include "onn_model_test.moc"
