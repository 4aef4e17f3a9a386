#pragma once

#include "core/speech/model.h"
#include "core/speech/network_trace.h"

// The two ways in which a Recogniser finds words in filtered samples.
namespace oscilab::speech {

struct RecognitionSettings {
    double minConfidence = 0.5;
};

Settings describeSettings(RecognitionSettings& settings);

struct RecognisedWord {
    std::string label;
    double start = 0; ///< seconds
    double end = 0;
    double confidence = 0;
    bool sure = false;
    DriveStatistics drive;            ///< of all passes through the oscillator
    std::vector<float> probabilities; ///< per label; the remainder is that of other sounds

    /// The most probable of `labels`, with its times unset.
    static RecognisedWord fromProbabilities(const std::vector<std::string>& labels,
                                            const RowVector& probabilities,
                                            const RecognitionSettings& settings);

    bool operator==(const RecognisedWord&) const = default;
};

/// The sample indices [first, end) of a stream at the model's rate.
struct SampleRange {
    Index first = 0;
    Index end = 0;
};

/// Intermediate stages, to which a Recogniser appends. The owner may remove them between calls.
struct RecogniserTrace {
    bool includesPasses = false; ///< otherwise `segments` has at most a continuous model's features
    std::vector<float> samples;  ///< filtered, at the model's rate
    std::vector<SampleRange> utterances; ///< with margins, one per word; none if continuous
    std::vector<NetworkTrace> segments;  ///< one per utterance, or per chunk if continuous
};

class WordDecoder {
public:
    virtual ~WordDecoder() = default;

    /// Returns the words that `samples` complete. `isFinal` ends the stream.
    virtual std::vector<RecognisedWord> decodeSamples(std::span<const float> samples,
                                                      bool isFinal) = 0;
};

/// What a decoder needs. `model`, and `trace` unless it is null, must outlive the decoder.
struct DecoderSetup {
    const Model& model;
    RecognitionSettings settings;
    const ReservoirNodeFactory& makeNode; ///< used only during construction
    RecogniserTrace* trace;
};

/// Cuts the stream with the voice detector, and classifies each utterance.
std::unique_ptr<WordDecoder> makeUtteranceDecoder(const DecoderSetup& setup);

/// Runs a continuous model on every frame.
std::unique_ptr<WordDecoder> makeContinuousDecoder(const DecoderSetup& setup);

/// The features of an utterance that starts at `firstSample`, and its loudness.
std::pair<FrameSeries, std::vector<float>> computeUtteranceFeatures(const FrontEnd& frontEnd,
                                                                    std::span<const float> samples,
                                                                    Index firstSample);

} // namespace oscilab::speech
