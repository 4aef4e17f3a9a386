#include "app/gui/training/training_model.h"
#include "core/speech/recording_store.h"
#include "tests/app/speech/page_model_testing.h"
#include "tests/support/audio_fixtures.h"

namespace oscilab::testing {
namespace {

/// A TrainingModel that has started to open `config`.
struct TrainingFixture {
    explicit TrainingFixture(const SpeechTrainingConfig& config)
    {
        model.openExperiment(toExperiment(config));
    }

    void excludeClip(int row)
    {
        gui::ClipTableModel& clips = model.getClipTable();
        clips.setData(clips.index(row, gui::ClipTableModel::Label), Qt::Unchecked,
                      Qt::CheckStateRole);
    }

    gui::SpeechSession session{nullptr};
    gui::TrainingModel model{session};
    WorkerDriver driver{model.getWorkers()};
};

} // namespace

class TrainingModelTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;
    const SpeechTrainingConfig smallConfig_{.dataPaths = {directory_ / "first"},
                                            .training = {.nodeCount = 40},
                                            .test = {speech::TestMethod::HoldOut, {2}}};

private slots:
    void initTestCase()
    {
        writeSyntheticDataset(directory_ / "first", 0, 2, 2);
        writeSyntheticDataset(directory_ / "second", 2, 2, 2);
        writeSyntheticDataset(directory_ / "other", 4, 1, 1);
        writeFile(directory_ / "other/ai/s4_9.wav", "corrupt");
    }

    void usesEveryInputOfOpenedExperiment()
    {
        SpeechTrainingConfig config = smallConfig_;
        config.dataPaths.push_back(directory_ / "second");
        config.negativePaths = {directory_ / "other"};
        config.credits = "Synthetic voices, CC0";
        config.training.classifier = speech::ClassifierKind::Mlp;
        config.training.epochCount = 2;
        TrainingFixture fixture(config);
        auto& [session, model, driver] = fixture;
        QVERIFY(model.getMetricValues().empty());
        QCOMPARE(driver.finishJobs(), "");

        QVERIFY(toExperiment(model.getConfig()) == toExperiment(config));
        const SpeechTrainingResult& result = model.getSelectedRun()->result;
        QCOMPARE(result.training->model.clipCount, 24);
        QCOMPARE(result.training->model.credits, config.credits);
        QCOMPARE(result.skipMessages.size(), 1); // the corrupt negative example
        QVERIFY(model.getMetricValues() == summariseResult(config, run(config, {}, {})).values);

        // `other` is inactive without gradient descent, and is retained.
        model.getConfig().training.classifier = speech::ClassifierKind::Linear;
        model.startTraining();
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(model.getSelectedRun()->result.skipMessages.empty());
        QVERIFY(model.getConfig().negativePaths == config.negativePaths);

        model.openDataSet(directory_ / "second");
        QCOMPARE(driver.finishJobs(), "");
        QCOMPARE(model.getConfig().credits, "");
        QVERIFY(model.getConfig().negativePaths.empty());
    }

    void storesMeasuredCurveInExperiment()
    {
        TrainingFixture fixture(smallConfig_);
        auto& [session, model, driver] = fixture;
        QCOMPARE(driver.finishJobs(), "");
        writeFile(directory_ / "curve.csv",
                  "time constant,200,ns\ninput (mV),response (V)\n-100,0.5\n0,1\n250,0.25\n");
        model.openCurve(directory_ / "curve.csv");
        QCOMPARE(driver.finishJobs(), "");
        QCOMPARE(model.getConfig().training.device.curve.inputMv.size(), 3);

        model.openCurve(directory_ / "missing.csv");
        OSCILAB_VERIFY_CONTAINS(driver.finishJobs(), "missing.csv");
        QVERIFY(loadConfig<SpeechTrainingConfig>(toExperiment(model.getConfig())).training ==
                model.getConfig().training);
    }

    void requiresReservoirOnBoard()
    {
        TrainingFixture fixture(smallConfig_);
        auto& [session, model, driver] = fixture;
        QCOMPARE(driver.finishJobs(), "");
        const auto reservoirRun = model.getSelectedRun();
        model.getConfig().training.classifier = speech::ClassifierKind::Linear;
        model.startTraining();
        QCOMPARE(driver.finishJobs(), "");
        const auto linearRun = model.getSelectedRun();

        const auto board = std::make_shared<MockBoardCores>();
        const QString expectedError = "A model with no reservoir is not supported on a board.";
        model.setBackend(Backend(board));
        model.startTraining();
        QCOMPARE(driver.finishJobs(), expectedError);
        model.activateModel(linearRun);
        model.startAdaptation();
        QCOMPARE(driver.finishJobs(), expectedError);
        QVERIFY(model.getSelectedRun() == linearRun);

        model.activateModel(reservoirRun);
        model.startAdaptation();
        QCOMPARE(driver.finishJobs(), "");
        QCOMPARE_GT(board->nodeCount.load(), 0);
    }

    void keepsLatestModelUnsavedWhenOlderRunIsSaved()
    {
        TrainingFixture fixture(smallConfig_);
        auto& [session, model, driver] = fixture;
        QCOMPARE(driver.finishJobs(), "");
        const auto olderRun = model.getSelectedRun();
        model.startTraining();
        QCOMPARE(driver.finishJobs(), "");
        const auto latestRun = model.getSelectedRun();

        model.saveModel(directory_ / "older.safetensors", olderRun);
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(model.getUnsavedRun() == latestRun);
        model.saveModel(directory_ / "other/ai/s4_9.wav/latest.safetensors", latestRun);
        OSCILAB_VERIFY_CONTAINS(driver.finishJobs(), "latest.safetensors");
        QVERIFY(model.getUnsavedRun() == latestRun);
        model.saveModel(directory_ / "latest.safetensors", latestRun);
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(!model.getUnsavedRun());
    }

    void keepsClipEditUnsavedIfMadeDuringSave()
    {
        TrainingFixture fixture(smallConfig_);
        auto& [session, model, driver] = fixture;
        QCOMPARE(driver.finishJobs(), "");
        const Path manifest = directory_ / "edited.csv";
        fixture.excludeClip(0);
        model.saveClipList(manifest);
        fixture.excludeClip(1);
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(model.hasUnsavedClipEdits());

        model.saveClipList(manifest);
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(!model.hasUnsavedClipEdits());
        QCOMPARE(speech::findClips(model.getConfig().dataPaths).size(), 10);
    }

    void writesEveryQueuedSave()
    {
        TrainingFixture fixture(smallConfig_);
        auto& [session, model, driver] = fixture;
        QCOMPARE(driver.finishJobs(), "");
        create_directory(directory_ / "recorded");
        model.openRecordingDirectory(directory_ / "recorded");
        QCOMPARE(driver.finishJobs(), "");
        driver.submitWhileBlocked([&] {
            model.saveModel(directory_ / "queued.safetensors", model.getSelectedRun());
            for (const std::string& word : syntheticWords)
                model.saveRecording(word, "me",
                                    concatWithSilence({synthesiseWord(word, 1, 0)}, 0.5));
            model.saveClipList(directory_ / "queued.csv");
        });
        QCOMPARE(driver.finishJobs(), "");
        QCOMPARE(speech::loadModel(directory_ / "queued.safetensors").clipCount, 12);
        QVERIFY(exists(directory_ / "queued.csv"));
        QCOMPARE(speech::listRecordings(directory_ / "recorded").clips.size(), 3);
        QCOMPARE(model.getClipTable().rowCount(), 3);
    }

    void copiesExampleClipsBesideSavedManifest()
    {
        const Path manifest = directory_ / "example.csv";
        {
            TrainingFixture fixture({.training = {.nodeCount = 40}});
            QCOMPARE(fixture.driver.finishJobs(), "");
            fixture.excludeClip(0);
            fixture.model.saveClipList(manifest);
            QCOMPARE(fixture.driver.finishJobs(), "");
        }
        const std::vector<speech::Clip> clips = speech::findClips({&manifest, 1});
        QCOMPARE(clips.size(), 99);
        for (const speech::Clip& clip : clips)
            QVERIFY2(exists(clip.file), clip.file.c_str());
    }
};

OSCILAB_TEST(TrainingModelTest)

} // namespace oscilab::testing

#include "training_model_test.moc"
