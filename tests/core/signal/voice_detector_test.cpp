#include "core/signal/noise.h"
#include "core/signal/voice_detector.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

/// Returns the sample range [first, end) of each utterance detected in `audio`.
std::vector<std::pair<Index, Index>> detectSpans(const AudioBuffer& audio,
                                                 std::size_t chunkSize = 1 << 30)
{
    VoiceDetector detector({}, audio.rateHz);
    std::vector<std::pair<Index, Index>> spans;
    const auto appendSpans = [&](const std::vector<Utterance>& utterances) {
        for (const Utterance& word : utterances)
            spans.emplace_back(word.firstSample, word.firstSample + std::ssize(word.samples));
    };
    for (std::size_t first = 0; first < audio.samples.size(); first += chunkSize)
        appendSpans(detector.pushSamples(
            std::span(audio.samples)
                .subspan(first, std::min(chunkSize, audio.samples.size() - first))));
    appendSpans(detector.flushUtterances());
    return spans;
}

} // namespace

class VoiceDetectorTest : public QObject {
    Q_OBJECT

private slots:
    void ignoresSilenceAndStationaryNoise()
    {
        AudioBuffer noise{std::vector<float>(80000), 8000};
        QVERIFY(detectSpans(noise).empty());
        addWhiteNoise(noise.samples, 0.1, 1);
        QVERIFY(detectSpans(noise).empty());
        QVERIFY(detectSpans(concatWithSilence({noise}, 1)).empty());
    }

    void detectsWordsAtAnyLevelAndChunkSize()
    {
        const AudioBuffer word = synthesiseWord("ai", 1, 0);
        const Index gap = 2400;
        AudioBuffer speech = concatWithSilence(std::vector(20, word), 0.3);
        addWhiteNoise(speech.samples, 0.1 * computeRms(word.samples), 1);
        const auto spans = detectSpans(speech);
        QCOMPARE(spans.size(), 20);
        for (Index i = 0; i < 20; ++i) {
            const Index start = gap + i * (gap + std::ssize(word.samples));
            QVERIFY(spans[i].first <= start && spans[i].first > start - gap);
            QVERIFY(spans[i].second >= start + std::ssize(word.samples) - 200);
        }
        QCOMPARE(detectSpans(speech, 7), spans);
        for (float& sample : speech.samples)
            sample /= 64;
        QCOMPARE(detectSpans(speech), spans);
    }

    void detectsWordInTrimmedClip() { QCOMPARE(detectSpans(synthesiseWord("ou", 2, 0)).size(), 1); }

    void includesLowPowerOnsetInWord()
    {
        AudioBuffer speech = concatWithSilence({synthesiseWord("ai", 1, 0)}, 0.6);
        addWhiteNoise(speech.samples, 1e-5, 1);
        addWhiteNoise(std::span(speech.samples).subspan(3600, 1200),
                      0.005 * computeRms(speech.samples), 2);
        const auto spans = detectSpans(speech);
        QCOMPARE(spans.size(), 1);
        QCOMPARE_LE(spans[0].first, 3600);
    }

    void splitsContinuousSpeechIntoContiguousSegments()
    {
        const AudioBuffer speech =
            concatWithSilence(std::vector(12, synthesiseWord("ai", 1, 0)), 0.05);
        Index coveredEnd = 800;
        for (const auto& [first, end] : detectSpans(speech)) {
            QCOMPARE_LE(first, coveredEnd);
            QCOMPARE_LE(end - first, 1.6 * speech.rateHz);
            coveredEnd = end;
        }
        QCOMPARE_GT(coveredEnd, std::ssize(speech.samples) - 800);
    }
};

OSCILAB_TEST(VoiceDetectorTest)

} // namespace oscilab::testing

#include "voice_detector_test.moc"
