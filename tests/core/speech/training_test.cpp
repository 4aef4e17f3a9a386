#include "core/audio/wav_writer.h"
#include "core/math/parallel.h"
#include "core/reservoir/measured_curve.h"
#include "core/speech/evaluation.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

#include <set>

namespace oscilab::testing {
namespace {

using namespace speech;

std::vector<Clip> listClips(const Path& directory)
{
    return findClips({&directory, 1});
}

Model trainOnClips(const std::vector<Clip>& clips, const TrainingSettings& settings,
                   const Job& job = {})
{
    const TrainingData data = loadTrainingData({clips}, settings, job);
    return trainModel(data, data.corpus.getExampleRefs(), job).model;
}

EvaluationResult evaluateOnClips(const std::vector<Clip>& clips, const Model& model)
{
    return evaluateModel(model, loadTestCorpus(model, clips, {}).getExampleRefs(), {});
}

/// The settings of `preset` with 4 epochs, overridden by the key=value pairs in `options`.
TrainingSettings makeSettings(TrainingPreset preset, const QString& options = {})
{
    TrainingSettings settings = getPresetSettings(preset);
    settings.epochCount = 4;
    for (const QString& option : options.split(' ', Qt::SkipEmptyParts))
        selectSettings(describeSettings(settings), {option.section('=', 0, 0).toStdString()})
            .at(0)
            .parseValue(option.section('=', 1).toStdString());
    return settings;
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;
    std::vector<Clip> trainingClips_;
    std::vector<Clip> testClips_;

private slots:
    void initTestCase()
    {
        writeSyntheticDataset(temporaryDirectory_ / "known", 0, 12, 2);
        writeSyntheticDataset(temporaryDirectory_ / "strangers", 100, 5, 2);
        trainingClips_ = listClips(temporaryDirectory_ / "known");
        testClips_ = listClips(temporaryDirectory_ / "strangers");
    }

    void reportsIncreasedPenaltyForIllConditionedReadout()
    {
        // Duplicated examples make the linear feature matrix rank-deficient.
        const TrainingData data = loadTrainingData(
            {trainingClips_},
            makeSettings(TrainingPreset::Quick, "classifier=linear penalty=1e-15"), {});
        const ExampleRefs corpusExamples = data.corpus.getExampleRefs();
        ExampleRefs examples;
        for (std::size_t i = 0; i < 3 * corpusExamples.size(); i += 3)
            examples.insert(examples.end(), 2, corpusExamples[i % corpusExamples.size()]);
        const TrainingResult result = trainModel(data, examples, {});
        QCOMPARE_GT(result.penalty.value(), 1e-12);
        QCOMPARE_GT(evaluateModel(result.model, examples, {}).getAccuracy(), 0.9);
    }

    void trainsAndRoundTripsEachModelKind_data()
    {
        QTest::addColumn<int>("preset");
        QTest::addColumn<QString>("options");
        QTest::addColumn<double>("minAccuracy");
        QTest::newRow("thesis") << 0 << "context=3" << 0.9;
        QTest::newRow("thesis cochlea") << 0 << "features=cochlea context=3" << 0.6;
        QTest::newRow("quick") << 1 << "" << 0.95;
        QTest::newRow("quick by features") << 1 << "nodes=16" << 0.9;
        QTest::newRow("quick cochlea") << 1 << "features=cochlea" << 0.95;
        QTest::newRow("best") << 2 << "epochs=12" << 0.95;
        QTest::newRow("best, noisy readout")
            << 2 << "epochs=12 nodes=48 readout-snr=25 adc-bits=6" << 0.9;
        QTest::newRow("best, auto-oscillator")
            << 2 << "epochs=12 nodes=48 device=auto-oscillator" << 0.9;
        QTest::newRow("linear") << 1 << "classifier=linear" << 0.95;
        QTest::newRow("perceptron") << 1 << "classifier=perceptron" << 0.95;
        QTest::newRow("mlp") << 1 << "classifier=mlp" << 0.95;
        QTest::newRow("m5") << 1 << "classifier=m5 epochs=10" << 0.8;
    }

    void trainsAndRoundTripsEachModelKind()
    {
        QFETCH(int, preset);
        QFETCH(QString, options);
        QFETCH(double, minAccuracy);
        const Model model = trainOnClips(
            trainingClips_, makeSettings(static_cast<TrainingPreset>(preset), options));
        const EvaluationResult evaluation = evaluateOnClips(testClips_, model);
        QCOMPARE_GE(evaluation.getAccuracy(), minAccuracy);
        QCOMPARE(evaluation.getBaselineAccuracy().has_value(),
                 model.settings.classifier == ClassifierKind::Stno);

        saveModel(temporaryDirectory_ / "model", model);
        const Model loaded = loadModel(temporaryDirectory_ / "model");
        QVERIFY(loaded.settings == model.settings);
        QCOMPARE(evaluateOnClips(testClips_, loaded).predictions[3].confidence,
                 evaluation.predictions[3].confidence);
    }

    void matchesThesisM5ParameterCount()
    {
        // The thesis has ten outputs; this model has three.
        QCOMPARE(
            nn::countParameters(trainOnClips(trainingClips_, makeSettings(TrainingPreset::Quick,
                                                                          "classifier=m5 epochs=1"))
                                    .network) +
                7 * 65,
            25290);
    }

    void producesSameModelForAnyThreadCount()
    {
        for (const TrainingPreset preset : {TrainingPreset::Quick, TrainingPreset::Best}) {
            for (const int threadCount : {1, 0}) {
                setThreadLimit(threadCount);
                saveModel(temporaryDirectory_ / std::to_string(threadCount),
                          trainOnClips(trainingClips_, makeSettings(preset, "epochs=1")));
            }
            QVERIFY(readFile(temporaryDirectory_ / "1") == readFile(temporaryDirectory_ / "0"));
        }
    }

    void producesSameNoiseForAnyThreadCount()
    {
        for (const int threadCount : {1, 0}) {
            setThreadLimit(threadCount);
            saveModel(temporaryDirectory_ / std::to_string(threadCount),
                      trainOnClips(trainingClips_,
                                   makeSettings(TrainingPreset::Best,
                                                "epochs=1 nodes=16 device=auto-oscillator")));
        }
        QVERIFY(readFile(temporaryDirectory_ / "1") == readFile(temporaryDirectory_ / "0"));
    }

    void trainsThroughMeasuredCurveOfAnyScale()
    {
        TrainingSettings settings = makeSettings(TrainingPreset::Best, "epochs=12 nodes=48");
        // Volts in and microvolts out.
        applyMeasurement(
            settings.device,
            {{{-4000, -1000, 0, 1000, 4000}, {5e-6F, 5.1e-6F, 6e-6F, 8e-6F, 9e-6F}}, 2000});
        const EvaluationResult evaluation =
            evaluateOnClips(testClips_, trainOnClips(trainingClips_, settings));
        QCOMPARE_GE(evaluation.getAccuracy(), 0.9);
    }

    void keepsPresetsWithinDriveLimit()
    {
        for (const TrainingPreset preset : {TrainingPreset::Quick, TrainingPreset::Best}) {
            const Model model = trainOnClips(trainingClips_, makeSettings(preset, "nodes=32"));
            QCOMPARE(model.settings.device.driveLimitMv, 250.0);
            QVERIFY(!model.settings.device.isMirrored());
            const DriveStatistics drive = evaluateOnClips(testClips_, model).getDriveStatistics();
            QVERIFY(drive.clippedCount > 0 && drive.getClippedFraction() < 0.1);
        }
    }

    void trainsOnOneClipPerLabel()
    {
        writeSyntheticDataset(temporaryDirectory_ / "few", 0, 1, 1);
        const std::vector<Clip> clips = listClips(temporaryDirectory_ / "few");
        QCOMPARE(evaluateOnClips(clips, trainOnClips(clips, {})).getAccuracy(), 1);
    }

    void partitionsClipsIntoSpeakerDisjointFolds()
    {
        const Corpus corpus = loadTrainingData({trainingClips_}, {}, {}).corpus;
        std::multiset<const TrainingExample*> tested;
        for (const DataSplit& split : makeFolds(corpus.getExampleRefs(), {4})) {
            QCOMPARE(split.training.size(), 54);
            tested.insert(split.heldOut.begin(), split.heldOut.end());
            for (const TrainingExample* example : split.heldOut)
                QCOMPARE(std::ranges::count(getClips(split.training), example->clip.speaker,
                                            &Clip::speaker),
                         0);
        }
        QVERIFY(std::ranges::equal(tested, corpus.getExampleRefs()));
        OSCILAB_VERIFY_THROWS("too few speakers for 13 folds",
                              makeFolds(corpus.getExampleRefs(), {13}));
    }

    void skipsAndReportsUnusableClips()
    {
        writeFile(temporaryDirectory_ / "text.wav", "not sound");
        writeWav(temporaryDirectory_ / "silent.wav", {std::vector<float>(4000), 8000});
        std::vector<Clip> clips = trainingClips_;
        clips.insert(clips.begin(), {{temporaryDirectory_ / "text.wav", "ai"},
                                     {temporaryDirectory_ / "silent.wav", "ai"}});
        const Corpus corpus = loadTrainingData({clips}, {}, {}).corpus;
        QCOMPARE(corpus.examples.size(), trainingClips_.size());
        QCOMPARE(corpus.skipMessages.size(), 2);
        OSCILAB_VERIFY_CONTAINS(corpus.skipMessages[0].c_str(),
                                "text.wav\" is not a supported audio file");
        OSCILAB_VERIFY_CONTAINS(corpus.skipMessages[1].c_str(), "silent.wav\" is silent");
    }

    void rejectsInvalidSettingsAndLabels()
    {
        OSCILAB_VERIFY_THROWS("only one class",
                              trainOnClips(listClips(temporaryDirectory_ / "known/ai"), {}));
        OSCILAB_VERIFY_THROWS(
            "Only M5",
            trainOnClips(trainingClips_, makeSettings(TrainingPreset::Quick, "features=waveform")));
        OSCILAB_VERIFY_THROWS("outside the model's vocabulary",
                              evaluateOnClips(trainingClips_, starterModel()));
    }

    void cancelsTrainingOnStopRequest()
    {
        std::stop_source stop;
        const Job job{
            [&](std::string_view stage, double) { stage == "Training" && stop.request_stop(); },
            stop.get_token()};
        QVERIFY_THROWS_EXCEPTION(
            CancellationError,
            trainOnClips(trainingClips_, makeSettings(TrainingPreset::Best, "epochs=10000"), job));
    }

    void rejectsInconsistentModelFile()
    {
        Model model = starterModel();
        model.settings.frontEnd.mfcc.coefficientCount -= 1;
        saveModel(temporaryDirectory_ / "model", model);
        OSCILAB_VERIFY_THROWS("corrupt speech model", loadModel(temporaryDirectory_ / "model"));
    }

    void reachesTargetAccuracyOnFsddSplit()
    {
        OSCILAB_SKIP_IF_MISSING(getSharedPath("data/fsdd"));
        std::vector<Clip> partitions[2];
        for (const Clip& clip : listClips(getSharedPath("data/fsdd"))) {
            const std::string name = clip.file.stem();
            partitions[std::stoi(name.substr(name.rfind('_') + 1)) < 5 ? 1 : 0].push_back(clip);
        }
        QCOMPARE_GE(
            evaluateOnClips(partitions[1],
                            trainOnClips(partitions[0], getPresetSettings(TrainingPreset::Thesis)))
                .getAccuracy(),
            0.94);
        QCOMPARE_GE(
            evaluateOnClips(partitions[1],
                            trainOnClips(partitions[0], getPresetSettings(TrainingPreset::Quick)))
                .getAccuracy(),
            0.993);
    }
};

OSCILAB_TEST(TrainingTest)

} // namespace oscilab::testing

#include "training_test.moc"
