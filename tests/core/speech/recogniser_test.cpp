#include "core/audio/wav_writer.h"
#include "core/signal/noise.h"
#include "core/speech/enrolment.h"
#include "core/speech/evaluation.h"
#include "core/speech/live_recogniser.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

#include <ranges>

namespace oscilab::testing {
namespace {

using namespace speech;

std::vector<RecognisedWord> recogniseInChunks(const Model& model, const AudioBuffer& sound,
                                              std::size_t chunkSize = 441)
{
    Recogniser recogniser(model, sound.rateHz);
    std::vector<RecognisedWord> words;
    for (std::size_t first = 0; first < sound.samples.size(); first += chunkSize)
        std::ranges::copy(
            recogniser.pushSamples(
                std::span(sound.samples)
                    .subspan(first, std::min(chunkSize, sound.samples.size() - first))),
            std::back_inserter(words));
    std::ranges::copy(recogniser.finishStream(), std::back_inserter(words));
    return words;
}

QString joinConfidentLabels(const std::vector<RecognisedWord>& words)
{
    QStringList labels;
    for (const RecognisedWord& word : words)
        if (word.sure)
            labels << word.label.c_str();
    return labels.join(' ');
}

Model trainOnExampleDigits(const TrainingSettings& settings)
{
    const TrainingData data = loadTrainingData(
        {findClips(std::vector{getSourcePath("resources/examples/digits")})}, settings, {});
    return trainModel(data, data.corpus.getExampleRefs(), {}).model;
}

} // namespace

class RecogniserTest : public QObject {
    Q_OBJECT

    const Model starter_ = starterModel();
    const Model utteranceModel_ = trainOnExampleDigits({});
    const AudioBuffer digits_ = readAudioFile(getExamplePath("three-one-four"));

private slots:
    void recognisesExamplesWithStarterModel()
    {
        QCOMPARE(joinConfidentLabels(recogniseInChunks(starter_, digits_)), "three one four");
        QCOMPARE(joinConfidentLabels(
                     recogniseInChunks(starter_, readAudioFile(getExamplePath("seven")))),
                 "seven");
        QCOMPARE(joinConfidentLabels(
                     recogniseInChunks(starter_, readAudioFile(getExamplePath("zero-in-noise")))),
                 "zero");
    }

    void recognisesConnectedWords()
    {
        std::vector<AudioBuffer> words;
        for (const char* name :
             {"digits/2_rms_0", "digits/9_rms_0", "digits/4_rms_0", "digits/1_rms_0"})
            words.push_back(readAudioFile(getExamplePath(name)));
        for (const Model* model : {&starter_, &utteranceModel_})
            QCOMPARE(joinConfidentLabels(recogniseInChunks(*model, concatWithSilence(words, 0.03))),
                     "two nine four one");

        // With no pause at all: each word is cut to the part within 20 dB of its peak.
        for (AudioBuffer& word : words) {
            const float threshold = 0.1F * asRowVector(word.samples).cwiseAbs().maxCoeff();
            const auto isLoud = [=](float sample) { return std::abs(sample) > threshold; };
            word.samples = {std::ranges::find_if(word.samples, isLoud),
                            std::ranges::find_last_if(word.samples, isLoud).begin()};
        }
        QCOMPARE(joinConfidentLabels(recogniseInChunks(starter_, concatWithSilence(words, 0))),
                 "two nine four one");
    }

    void locatesWordsAsVoiceDetectorDoes()
    {
        const auto expected = recogniseInChunks(utteranceModel_, digits_);
        const auto actual = recogniseInChunks(starter_, digits_);
        QCOMPARE(actual.size(), expected.size());
        for (const auto& [word, reference] : std::views::zip(actual, expected))
            QCOMPARE_LT(std::max(std::abs(word.start - reference.start),
                                 std::abs(word.end - reference.end)),
                        0.1);
    }

    void matchesAcrossFileStreamAndAnalysis()
    {
        const TemporaryDirectory temporaryDirectory;
        const AudioBuffer sound = resampleAudio(digits_, 44100);
        writeWav(temporaryDirectory / "digits.wav", sound);
        Model denoisingModel = starter_;
        denoisingModel.settings.frontEnd.denoises = true;
        for (const Model& model : {starter_, denoisingModel, utteranceModel_}) {
            const auto fromFile =
                recogniseFile(model, AudioReader(temporaryDirectory / "digits.wav"));
            QCOMPARE(fromFile.size(), 3);
            for (const std::size_t chunkSize : {7, 100, 4999})
                QVERIFY(recogniseInChunks(model, sound, chunkSize) == fromFile);
            QVERIFY(analyseRecording(model, &sound, {}, {}, makeSoftwareNode, {}).words ==
                    fromFile);
        }
    }

    void tracesAnyWindowOfLongFile()
    {
        const TemporaryDirectory directory;
        const AudioBuffer sound = concatWithSilence({digits_, digits_, digits_}, 50);
        writeWav(directory / "long.wav", sound);
        const RecordingAnalysis analysis =
            analyseRecording(starter_, directory / "long.wav", {}, {}, makeSoftwareNode, {});
        QCOMPARE(joinConfidentLabels(analysis.words),
                 "three one four three one four three one four");
        const RecognisedWord& word = analysis.words.back();
        const PipelineTrace trace =
            tracePipeline(starter_, analysis, word.start, FeatureKind::Mfcc, makeSoftwareNode);
        const AudioBuffer expected =
            AudioBuffer(filterSignal(sound, starter_.settings.frontEnd), analysis.rateHz)
                .extractSegment(trace.start, trace.end);
        QCOMPARE(trace.noisy.samples.size(), expected.samples.size());
        QCOMPARE_LT((asRowVector(trace.noisy.samples) - asRowVector(expected.samples))
                        .cwiseAbs()
                        .maxCoeff(),
                    1e-6F);
        const Matrix probabilities =
            trace.networks.at(0).probabilities.extractInterval(word.start, word.end + 0.1).values;
        QCOMPARE_GT(probabilities.col(4).maxCoeff(), 0.5);
    }

    void showsLatestStagesOfLiveStream()
    {
        const AudioBuffer sound = concatWithSilence({digits_, digits_}, 4);
        for (const Model& model : {starter_, utteranceModel_}) {
            LiveRecogniser live(std::make_shared<const Model>(model), sound.rateHz, {},
                                makeSoftwareNode);
            double maxDelay = 0;
            for (const auto chunk :
                 std::span(sound.samples).first(sound.samples.size() - 3 * sound.rateHz) |
                     std::views::chunk(sound.rateHz / 50))
                for (const RecognisedWord& word : live.pushSamples(chunk))
                    maxDelay = std::max(maxDelay, live.getElapsedSeconds() - word.end);
            QVERIFY(std::ranges::equal(live.getWords(), recogniseInChunks(model, sound)));
            QCOMPARE_LT(maxDelay,
                        isContinuous(model.settings) ? 0.25 : 0.6); // in the stream's time

            const PipelineTrace trace = live.traceLatestStages(4);
            QCOMPARE(trace.end, live.getElapsedSeconds());
            QCOMPARE(trace.words.back().word.label, "four");
            const FrameSeries& states = trace.networks.back().passes.back().state;
            QCOMPARE_GT(states.getFrameTime(states.values.rows()),
                        trace.words.back().word.end - 0.1);
            QCOMPARE_LE(live.extractSound(0, trace.end).getDurationSeconds(),
                        LiveRecogniser::traceSeconds + 1);
        }
    }

    void toleratesGainOffsetRateAndSilence()
    {
        for (const auto& [gain, offset, rate] :
             {std::tuple{0.003F, 0.0F, 8000}, {1, 0.3F, 48000}, {4, 0, 96000}}) {
            AudioBuffer sound = resampleAudio(concatWithSilence({digits_}, 5.003), rate);
            for (float& sample : sound.samples)
                sample = std::clamp(gain * sample + offset, -1.0F, 1.0F);
            QCOMPARE(joinConfidentLabels(recogniseInChunks(starter_, sound)), "three one four");
        }
    }

    void rejectsSilenceAndNoiseBursts()
    {
        QVERIFY(recogniseInChunks(starter_, {std::vector<float>(16000), 16000}).empty());
        std::vector<AudioBuffer> bursts;
        for (int seed = 1; seed <= 120; ++seed) {
            const int i = (seed - 1) % 6 + 1;
            AudioBuffer burst{std::vector<float>(1500 * static_cast<std::size_t>(i)), 16000};
            addWhiteNoise(burst.samples, 0.2, seed);
            BandPassFilter({100.0 * i, 900.0 * i}, 16000).processSamples(burst.samples);
            Eigen::Map<Eigen::ArrayXf>(burst.samples.data(), 1500 * i) *=
                Eigen::ArrayXf::LinSpaced(1500 * i, 1, 0).square();
            bursts.push_back(burst);
        }
        const auto countAccepted = [&](const Model& model) {
            return std::ranges::count(recogniseInChunks(model, concatWithSilence(bursts, 0.6)),
                                      true, &RecognisedWord::sure);
        };
        QCOMPARE_LE(countAccepted(starter_), 2);
        QCOMPARE_LE(countAccepted(utteranceModel_), 20);
        QCOMPARE_GT(countAccepted(trainOnExampleDigits({.rejects = false})), 40);
    }

    void keepsWordScoresWhenRejecting()
    {
        const auto getWordWeights = [](const Model& model) -> Matrix {
            return std::get<nn::DenseLayer>(model.network.back()).weights.leftCols(10);
        };
        QVERIFY(getWordWeights(utteranceModel_)
                    .isApprox(getWordWeights(trainOnExampleDigits({.rejects = false})), 1e-3F));
    }

    void tracesRecogniserStages()
    {
        const RecordingAnalysis analysis =
            analyseRecording(starter_, &digits_, {30}, {}, makeSoftwareNode, {});
        const PipelineTrace trace =
            tracePipeline(starter_, analysis, 0, FeatureKind::Cochlea, makeSoftwareNode);
        QCOMPARE(trace.words.size(), 3);
        QCOMPARE(
            trace.denoised.samples,
            denoiseRecording(analysis, starter_.settings.frontEnd.denoise, 0, 100, {}).samples);
        QCOMPARE(trace.levels.front().before.size(), trace.noisy.samples.size());
        QCOMPARE_LT(std::abs(trace.noisyError / computeRms(analysis.clean->readSamples(
                                                    0, analysis.clean->getSize())) -
                             0.29),
                    0.02);
        QCOMPARE_LT(trace.ruleErrors[0], trace.noisyError);

        QCOMPARE(std::ranges::max(trace.words[1].word.probabilities),
                 static_cast<float>(trace.words[1].word.confidence));
        const NetworkTrace& word = trace.networks.at(0);
        QCOMPARE(word.features.values.cols(),
                 std::ssize(Cochlea(analysis.rateHz).getChannelFrequenciesHz()));

        // A node's state is the transient at its last sub-step, minus the carry-over from the
        // previous node.
        const StnoParameters& stno = starter_.settings.device.stno;
        const std::vector<float> response =
            simulateFrameTransient(word.passes[1], 2, starter_.settings.device).response;
        const double expectedState = (response[2 * stno.subStepCount - 1] -
                                      stno.getNodeDecay() * response[stno.subStepCount - 1]) /
                                     (1 - stno.getNodeDecay());
        QCOMPARE_LT(std::abs(expectedState - word.passes[1].state.values(2, 1)), 1e-5);
    }

    void adaptsModelToAccent()
    {
        const TemporaryDirectory temporaryDirectory;
        writeSyntheticDataset(temporaryDirectory / "all", 0, 6, 2);
        const Path directory = temporaryDirectory / "all";
        const TrainingData data =
            loadTrainingData({findClips({&directory, 1})}, {.nodeCount = 200}, {});
        const Model model = trainModel(data, data.corpus.getExampleRefs(), {}).model;

        // This speaker's "ou" is acoustically closer to the training speakers' "ai".
        const FrontEnd frontEnd(model.settings.frontEnd);
        const auto synthesiseCorpus = [&](int first, int count) {
            Corpus corpus;
            for (int repetition = first; repetition < first + count; ++repetition)
                for (const std::string& word : syntheticWords)
                    corpus.examples.push_back(
                        {{"", word},
                         frontEnd.computeSpectrum(
                             synthesiseWord(word == "ou" ? "oi" : word, 50, repetition).samples)});
            return corpus;
        };
        const Corpus testCorpus = synthesiseCorpus(10, 5);
        QCOMPARE_LT(evaluateModel(model, testCorpus.getExampleRefs(), {}).getAccuracy(), 0.8);
        Corpus enrolmentCorpus = synthesiseCorpus(0, 2);
        QCOMPARE(evaluateModel(enrolSpeaker(model, enrolmentCorpus.getExampleRefs(), {}),
                               testCorpus.getExampleRefs(), {})
                     .getAccuracy(),
                 1);

        enrolmentCorpus.examples.resize(2);
        OSCILAB_VERIFY_THROWS("no clip with the label \"ou\"",
                              enrolSpeaker(model, enrolmentCorpus.getExampleRefs(), {}));
    }
};

OSCILAB_TEST(RecogniserTest)

} // namespace oscilab::testing

#include "recogniser_test.moc"

#include <ranges>
