#include "core/audio/wav_writer.h"
#include "core/base/text.h"
#include "core/signal/noise.h"
#include "core/speech/enrolment.h"
#include "core/speech/evaluation.h"
#include "core/speech/recording_store.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

#include <format>

namespace oscilab::testing {

class ContinuousTrainingTest : public QObject {
    Q_OBJECT

    /// Writes strings of four random words with no pauses, and returns them as a manifest lists
    /// them.
    std::vector<speech::Clip> writeStrings(const std::string& name, int firstSpeaker,
                                           int count) const
    {
        RandomGenerator random(firstSpeaker);
        std::string manifest = "speaker,transcript,file\n";
        for (int index = 0; index < count; ++index) {
            std::vector<std::string> words;
            std::vector<AudioBuffer> sounds;
            for (int position = 0; position < 4; ++position) {
                words.push_back(syntheticWords[random.sampleIndex(3)]);
                sounds.push_back(
                    synthesiseWord(words.back(), firstSpeaker + index % 6, index + position));
            }
            const std::string file = std::format("{}-{}.wav", name, index);
            writeWav(directory_ / file, concatWithSilence(sounds, 0));
            manifest += std::format("s{},\"{}.\",{}\n", index % 6, joinText(words, ",  "), file);
        }
        writeFile(directory_ / (name + ".csv"), manifest);
        return speech::findClips(std::vector{directory_ / (name + ".csv")});
    }

    static speech::Model trainOnClips(std::vector<speech::Clip> clips,
                                      speech::TrainingPreset preset)
    {
        speech::TrainingSettings settings = getPresetSettings(preset);
        settings.nodeCount = 32;
        settings.epochCount = 9;
        const speech::TrainingData data =
            speech::loadTrainingData({std::move(clips)}, settings, {});
        return trainModel(data, data.corpus.getExampleRefs(), {}).model;
    }

    static double measureWordErrorRate(const speech::Model& model,
                                       const std::vector<speech::Clip>& clips)
    {
        return evaluateModel(model, loadTestCorpus(model, clips, {}).getExampleRefs(), {})
            .getWordErrorRate()
            .value_or(NAN);
    }

    TemporaryDirectory directory_;

private slots:
    void countsWordErrors()
    {
        using Words = std::vector<std::string>;
        QCOMPARE(speech::countWordErrors(Words{"a", "b", "c"}, Words{"a", "b", "c"}), 0);
        QCOMPARE(speech::countWordErrors(Words{"a", "b", "c"}, Words{}), 3);
        QCOMPARE(speech::countWordErrors(Words{"a", "b", "c"}, Words{"b", "c", "d"}), 2);
        QCOMPARE(speech::countWordErrors(Words{"a", "b"}, Words{"a", "x", "b", "b"}), 2);
    }

    void learnsConnectedWordsFromIsolatedClips()
    {
        writeSyntheticDataset(directory_ / "words", 0, 6, 3);
        const speech::Model model =
            trainOnClips(speech::findClips(std::vector{directory_ / "words"}),
                         speech::TrainingPreset::Continuous);
        saveModel(directory_ / "model.safetensors", model);
        QCOMPARE_LT(measureWordErrorRate(speech::loadModel(directory_ / "model.safetensors"),
                                         writeStrings("test", 20, 20)),
                    0.1);
    }

    void learnsFromTranscriptsAlone()
    {
        const speech::Model model =
            trainOnClips(writeStrings("training", 0, 40), speech::TrainingPreset::Quick);
        QVERIFY(model.settings.preset == speech::TrainingPreset::Continuous);
        QCOMPARE(model.settings.nodeCount, 32);
        QVERIFY(model.labels == syntheticWords);
        QCOMPARE_LT(measureWordErrorRate(model, writeStrings("held-out", 30, 20)), 0.1);
        OSCILAB_VERIFY_THROWS("has several words", trainOnClips(writeStrings("thesis", 0, 4),
                                                                speech::TrainingPreset::Thesis));
    }

    void adaptsStarterToSpeaker()
    {
        const speech::Model starter = speech::starterModel();
        std::vector<speech::Clip> clips =
            speech::findClips(std::vector{getSourcePath("resources/examples/digits")});
        std::erase_if(clips, [](const speech::Clip& clip) { return clip.speaker != "rms"; });
        const auto getConfidence = [&](const speech::Model& model) {
            const auto result =
                evaluateModel(model, loadTestCorpus(model, clips, {}).getExampleRefs(), {});
            return std::pair(
                result.getAccuracy(),
                std::ranges::min(result.predictions, {}, &speech::ClipPrediction::confidence)
                    .confidence);
        };
        const speech::Model adapted =
            enrolSpeaker(starter, loadTestCorpus(starter, clips, {}).getExampleRefs(), {});
        QCOMPARE(getConfidence(adapted).first, 1);
        QCOMPARE_GT(getConfidence(adapted).second, getConfidence(starter).second);
    }

    void rejectsFragmentAndKeepsBackgroundApart()
    {
        const Path directory = directory_ / "recorded";
        const AudioBuffer word = readAudioFile(getExamplePath("seven"));
        const double middle =
            speech::recogniseFile(speech::starterModel(), AudioReader(getExamplePath("seven")))
                .at(0)
                .start +
            0.25;
        for (const AudioBuffer& fragment :
             {word.extractSegment(0, middle), word.extractSegment(middle, 10)})
            OSCILAB_VERIFY_THROWS("fragment",
                                  speech::saveRecording(directory, "seven", "me", fragment));
        AudioBuffer noise{std::vector<float>(16000), 8000};
        addWhiteNoise(noise.samples, 0.01, 1);
        speech::saveRecording(directory, "seven", "me", word);
        speech::saveRecording(directory, std::string(speech::backgroundLabel), "me", noise);

        const speech::ClipListing listing = speech::listRecordings(directory);
        QCOMPARE(listing.clips.size(), 1);
        QCOMPARE(listing.background.size(), 1);
        QVERIFY(listing.report.ignoredPaths.empty());
    }
};

OSCILAB_TEST(ContinuousTrainingTest)

} // namespace oscilab::testing

#include "continuous_training_test.moc"
