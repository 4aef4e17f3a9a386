#include "app/gui/speech/speech_model.h"
#include "core/speech/training_experiment.h"
#include "tests/app/speech/page_model_testing.h"
#include "tests/support/audio_fixtures.h"

namespace oscilab::testing {

class SpeechPageModelTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

private slots:
    void reportsMetricsOfItsExperiment()
    {
        gui::SpeechSession session(nullptr);
        gui::SpeechPageModel model(session);
        WorkerDriver driver(model.getWorkers());
        QVERIFY(model.getMetricValues().empty());

        SpeechConfig config;
        config.example = SpeechConfig::ExampleClip::ThreeOneFour;
        config.pipeline.noise = {.percent = 10, .seed = 4};
        model.openExperiment(toExperiment(config));
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(toExperiment(model.getConfig()) == toExperiment(config));
        QCOMPARE(model.getMetricValues().at("words"), 3);
        QVERIFY(model.getMetricValues() == summariseResult(config, run(config, {}, {})).values);
    }

    void reusesAnalysisUntilRecognitionInputChanges()
    {
        gui::SpeechSession session(nullptr);
        gui::SpeechPageModel model(session);
        WorkerDriver driver(model.getWorkers());
        QCOMPARE(driver.finishJobs(), "");
        const auto analysis = model.getLatestRun()->result.analysis;

        speech::PipelineSettings settings = model.getConfig().pipeline;
        settings.frontEnd.features = speech::FeatureKind::Cochlea; // affects only the display
        model.setPipelineSettings(settings);
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(model.getLatestRun()->result.analysis == analysis);

        const auto board = std::make_shared<MockBoardCores>();
        model.setBackend(Backend(board));
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(model.getLatestRun()->result.analysis != analysis);
        QCOMPARE(model.getLatestRun()->backendName, "mock board");
        QCOMPARE_GT(board->nodeCount.load(), 0);
    }

    void rejectsModelWithoutReservoirOnBoard()
    {
        writeSyntheticDataset(directory_ / "voices", 0, 2, 2);
        const SpeechTrainingConfig config{
            .dataPaths = {directory_ / "voices"},
            .training = {.classifier = speech::ClassifierKind::Linear},
            .test = {speech::TestMethod::None}};
        gui::SpeechSession session(nullptr);
        session.setModel(std::make_shared<const speech::Model>(
                             run(config, {}, {}, {.includesModel = true}).training->model),
                         "linear");
        gui::SpeechPageModel model(session);
        WorkerDriver driver(model.getWorkers());
        QCOMPARE(driver.finishJobs(), "");

        model.setBackend(Backend(std::make_shared<MockBoardCores>()));
        QCOMPARE(driver.finishJobs(), "A model with no reservoir is not supported on a board.");
        model.saveSound(directory_ / "unprocessed.wav", false);
        QCOMPARE(driver.finishJobs(), "");
        QVERIFY(exists(directory_ / "unprocessed.wav"));
    }

    void writesEveryQueuedSound()
    {
        gui::SpeechSession session(nullptr);
        gui::SpeechPageModel model(session);
        WorkerDriver driver(model.getWorkers());
        QCOMPARE(driver.finishJobs(), "");
        driver.submitWhileBlocked([&] {
            for (const std::string& word : syntheticWords) {
                model.addRecording(synthesiseWord(word, 1, 0));
                model.saveSound(directory_ / (word + ".wav"), false);
            }
            model.addRecording({std::vector<float>(48000), 16000});
            model.saveSound(directory_ / "denoised.wav", true); // before its analysis has run
        });
        QCOMPARE(driver.finishJobs(), "");

        for (const std::string& word : syntheticWords)
            QCOMPARE(readAudioFile(directory_ / (word + ".wav")).samples.size(),
                     synthesiseWord(word, 1, 0).samples.size());
        QCOMPARE(qRound(100 * readAudioFile(directory_ / "denoised.wav").getDurationSeconds()),
                 300);
        QCOMPARE(std::ranges::count(model.getRecordings(), true,
                                    &gui::SpeechPageModel::Recording::isSaved),
                 3);
        QVERIFY(!model.getRecordings().back().isSaved);
    }
};

OSCILAB_TEST(SpeechPageModelTest)

} // namespace oscilab::testing

#include "speech_model_test.moc"
