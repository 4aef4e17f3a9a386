#pragma once

#include "core/speech/pipeline_trace.h"

#include <deque>

namespace oscilab::speech {

/// A Recogniser of microphone input that keeps its latest stages for display, in bounded memory.
class LiveRecogniser {
public:
    static constexpr int traceSeconds = 8;
    static constexpr int historySeconds = 60;

    LiveRecogniser(std::shared_ptr<const Model> model, int inputRateHz,
                   const RecognitionSettings& settings, const ReservoirNodeFactory& makeNode);
    LiveRecogniser(const LiveRecogniser&) = delete; // the recogniser points to trace_
    LiveRecogniser& operator=(const LiveRecogniser&) = delete;

    /// Returns the words that `samples` complete.
    std::vector<RecognisedWord> pushSamples(std::span<const float> samples);

    std::vector<RecognisedWord> finishStream();

    const Model& getModel() const { return *model_; }
    /// The duration of the input so far.
    double getElapsedSeconds() const;
    /// Those of the last historySeconds.
    const std::deque<RecognisedWord>& getWords() const { return words_; }

    /// The filtered samples and the network's signals, within the last traceSeconds.
    AudioBuffer extractSound(double startSeconds, double endSeconds) const;
    std::vector<NetworkTrace> extractNetworks(double startSeconds, double endSeconds) const;
    /// Every stage of at least the last `seconds`, which must be under traceSeconds - 1.
    PipelineTrace traceLatestStages(double seconds) const;

private:
    std::vector<RecognisedWord> updateHistory(std::vector<RecognisedWord> words);

    std::shared_ptr<const Model> model_;
    int rateHz_;
    RecogniserTrace trace_{.includesPasses = true};
    Recogniser recogniser_;
    Index firstSample_ = 0; ///< the stream index of trace_.samples[0]
    std::deque<RecognisedWord> words_;
};

} // namespace oscilab::speech
