#include "core/signal/utterance_splitter.h"
#include "core/speech/word_decoder.h"

#include <algorithm>

namespace oscilab::speech {
namespace {

constexpr double minSegmentConfidence = 0.7;
constexpr double maxStopClosureSeconds = 0.1; // the closure of a p, t or k within a word

class UtteranceDecoder final : public WordDecoder {
public:
    explicit UtteranceDecoder(const DecoderSetup& setup)
        : model_(setup.model),
          settings_(setup.settings),
          trace_(setup.trace),
          frontEnd_(model_.settings.frontEnd),
          detector_(model_.settings.frontEnd.voice, model_.settings.frontEnd.rateHz),
          node_(setup.makeNode(model_.settings.device))
    {
    }

    std::vector<RecognisedWord> decodeSamples(std::span<const float> samples, bool isFinal) override
    {
        std::vector<Utterance> utterances = detector_.pushSamples(samples);
        if (isFinal)
            utterances.append_range(detector_.flushUtterances());
        std::vector<RecognisedWord> words;
        for (Utterance& utterance : utterances) {
            for (auto& [segment, word] : recogniseSegments(std::move(utterance))) {
                words.push_back(std::move(word));
                if (trace_)
                    traceUtterance(segment);
            }
        }
        return words;
    }

private:
    RecognisedWord recogniseUtterance(const Utterance& utterance)
    {
        DriveStatistics drive;
        const nn::Batch scores = nn::runLayers(
            model_.network,
            frontEnd_.computeFeatures(frontEnd_.computeSpectrum(utterance.samples)).frames,
            {model_.settings.device, node_.get(), nullptr, &drive});
        auto word = RecognisedWord::fromProbabilities(model_.labels,
                                                      nn::computeSoftmax(scores.values), settings_);
        const double rate = frontEnd_.getSettings().rateHz;
        word.start = utterance.wordStart / rate;
        word.end = utterance.wordEnd / rate;
        word.drive = drive;
        return word;
    }

    /// Recognises `utterance` as one word or, recursively, as several between its power minima.
    std::vector<std::pair<Utterance, RecognisedWord>> recogniseSegments(Utterance utterance)
    {
        const int rateHz = frontEnd_.getSettings().rateHz;
        auto halves = splitAtPowerMinimum(utterance, rateHz);
        const RecognisedWord word = recogniseUtterance(utterance);
        std::vector<std::pair<Utterance, RecognisedWord>> unsplit;
        unsplit.emplace_back(std::move(utterance), word);
        if (!halves)
            return unsplit;

        // The syllables of one word have lower confidence than the word, and short gaps between
        // them.
        const double gapSeconds =
            static_cast<double>(halves->back().wordStart - halves->front().wordEnd) / rateHz;
        const double threshold = std::clamp(word.confidence, minSegmentConfidence,
                                            gapSeconds < maxStopClosureSeconds ? 1 : 0.9);
        auto segments = recogniseSegments(std::move(halves->front()));
        std::ranges::move(recogniseSegments(std::move(halves->back())),
                          std::back_inserter(segments));
        if (std::ranges::all_of(segments, [threshold](const auto& segment) {
                return segment.second.confidence > threshold;
            }))
            return segments;
        return unsplit;
    }

    void traceUtterance(const Utterance& utterance)
    {
        trace_->utterances.emplace_back(utterance.firstSample,
                                        utterance.firstSample + std::ssize(utterance.samples));
        if (!trace_->includesPasses)
            return;
        auto [features, loudness] =
            computeUtteranceFeatures(frontEnd_, utterance.samples, utterance.firstSample);
        trace_->segments.push_back(traceNetwork(model_.network, std::ssize(model_.labels),
                                                std::move(features), std::move(loudness),
                                                {model_.settings.device, node_.get()}));
    }

    const Model& model_;
    RecognitionSettings settings_;
    RecogniserTrace* trace_;
    FrontEnd frontEnd_;
    VoiceDetector detector_;
    std::unique_ptr<ReservoirNode> node_;
};

} // namespace

std::unique_ptr<WordDecoder> makeUtteranceDecoder(const DecoderSetup& setup)
{
    return std::make_unique<UtteranceDecoder>(setup);
}

std::pair<FrameSeries, std::vector<float>> computeUtteranceFeatures(const FrontEnd& frontEnd,
                                                                    std::span<const float> samples,
                                                                    Index firstSample)
{
    FeatureSequence features = frontEnd.computeFeatures(frontEnd.computeSpectrum(samples));
    const double hop = frontEnd.getHopSeconds();
    const double rate = frontEnd.getSettings().rateHz;
    const bool isPadded = frontEnd.getSettings().features == FeatureKind::Waveform; // to one second
    const double offsetSeconds =
        isPadded ? (samples.size() / rate - 1) / 2 : hop * features.firstFrame;
    return {{std::move(features.frames.values), firstSample / rate + offsetSeconds, hop},
            std::move(features.frames.loudness)};
}

} // namespace oscilab::speech
