#include "app/booth/booth_recognition.h"

#include "app/booth/booth_microphone.h"
#include "core/base/stopwatch.h"
#include "core/speech/backend_support.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace oscilab::gui {
namespace {

constexpr int envelopeBarCount = 44;
constexpr std::size_t maxPhraseWordCount = 7;
constexpr double maxPhraseLevelRangeDb = 15;
constexpr double displayMarginSeconds = 0.06;

float getPeakAmplitude(std::span<const float> samples)
{
    return samples.empty() ? 0 : asRowVector(samples).cwiseAbs().maxCoeff();
}

std::vector<float> computeBarEnvelope(std::span<const float> word)
{
    const float wordPeak = std::max(getPeakAmplitude(word), 1e-9F);
    const std::size_t samplesPerBar = word.size() / envelopeBarCount;
    std::vector<float> bars(envelopeBarCount);
    for (std::size_t bar = 0; bar < bars.size(); ++bar)
        bars[bar] = getPeakAmplitude(word.subspan(bar * samplesPerBar, samplesPerBar)) / wordPeak;
    return bars;
}

Matrix computeDisplaySpectrum(std::span<const float> word, int rateHz)
{
    constexpr float dynamicRangeDb = 50;
    const Matrix decibels =
        10 *
        (MfccExtractor({.bandCount = 24}, rateHz).computeMelPower(word).array() + 1e-12F).log10();
    return (1 + (decibels.array() - decibels.maxCoeff()) / dynamicRangeDb).max(0);
}

/// Subtracts each virtual node's mean, which would otherwise mask the response to the input.
Matrix normaliseResponses(const Matrix& responses)
{
    const Matrix centred = responses.rowwise() - responses.colwise().mean();
    const float rms = std::sqrt(centred.array().square().mean()) + 1e-12F;
    return (0.5F + 0.5F * (centred.array() / (1.2F * rms)).tanh()).pow(1.6F);
}

} // namespace

BoothRecognition describeLatestPhrase(const speech::LiveRecogniser& live, double thresholdDb)
{
    using speech::RecognisedWord;
    const auto getPeakDb = [&](const RecognisedWord& word) {
        return BoothMicrophone::toDecibels(
            getPeakAmplitude(live.extractSound(word.start, word.end).samples));
    };
    std::vector<RecognisedWord> words(std::from_range, live.getWords());
    std::erase_if(words, [&](const RecognisedWord& word) {
        return word.start < live.getElapsedSeconds() - speech::LiveRecogniser::traceSeconds;
    });
    if (words.empty())
        return {};
    const double minDb = std::max(thresholdDb, getPeakDb(std::ranges::max(words, {}, getPeakDb)) -
                                                   maxPhraseLevelRangeDb);
    std::erase_if(words, [&](const RecognisedWord& word) { return getPeakDb(word) < minDb; });
    if (words.empty())
        return {BoothRecognition::Status::TooQuiet};
    auto first = words.end() - 1;
    while (first != words.begin() && words.end() - first < Index{maxPhraseWordCount} &&
           first->start - first[-1].end < maxPhrasePauseSeconds)
        --first;
    words.erase(words.begin(), first);
    if (std::ranges::any_of(words, &RecognisedWord::sure))
        std::erase_if(words, std::not_fn(&RecognisedWord::sure));

    BoothRecognition recognition{words[0].sure ? BoothRecognition::Status::Confident
                                               : BoothRecognition::Status::LowConfidence};
    recognition.labels.assign_range(words | std::views::transform(&RecognisedWord::label));
    recognition.confidence = std::ranges::min(words, {}, &RecognisedWord::confidence).confidence;
    recognition.endSeconds = words.back().end;
    recognition.probabilities = asRowVector(words.back().probabilities);
    const double start = words.front().start - displayMarginSeconds;
    const double end = words.back().end + displayMarginSeconds;
    const AudioBuffer sound = live.extractSound(start, end);
    recognition.envelope = computeBarEnvelope(sound.samples);
    recognition.spectrum = computeDisplaySpectrum(sound.samples, sound.rateHz);
    speech::FrameSeries states;
    for (const speech::NetworkTrace& network : live.extractNetworks(start, end))
        if (!network.passes.empty())
            states.appendSeries(network.passes.back().state);
    if (states.values.size() > 0)
        recognition.responses = normaliseResponses(states.values);
    return recognition;
}

BoothRecognition recognisePhrase(std::shared_ptr<const speech::Model> model,
                                 const AudioBuffer& sound,
                                 const speech::RecognitionSettings& settings, double thresholdDb,
                                 const Backend& backend)
{
    const Stopwatch stopwatch;
    const ReservoirNodeFactory makeNode = getInferenceNodeFactory(backend, model->settings);
    speech::LiveRecogniser live(std::move(model), sound.rateHz, settings, makeNode);
    live.pushSamples(sound.samples);
    live.finishStream();
    const double elapsedSeconds = stopwatch.getElapsedSeconds();
    BoothRecognition recognition = describeLatestPhrase(live, thresholdDb);
    recognition.elapsedSeconds = elapsedSeconds;
    return recognition;
}

} // namespace oscilab::gui
