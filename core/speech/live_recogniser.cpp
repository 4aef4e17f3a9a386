#include "core/speech/live_recogniser.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace oscilab::speech {

LiveRecogniser::LiveRecogniser(std::shared_ptr<const Model> model, int inputRateHz,
                               const RecognitionSettings& settings,
                               const ReservoirNodeFactory& makeNode)
    : model_(std::move(model)),
      rateHz_(model_->settings.frontEnd.rateHz),
      recogniser_(*model_, inputRateHz, settings, makeNode, &trace_)
{
}

std::vector<RecognisedWord> LiveRecogniser::pushSamples(std::span<const float> samples)
{
    return updateHistory(recogniser_.pushSamples(samples));
}

std::vector<RecognisedWord> LiveRecogniser::finishStream()
{
    return updateHistory(recogniser_.finishStream());
}

std::vector<RecognisedWord> LiveRecogniser::updateHistory(std::vector<RecognisedWord> words)
{
    words_.append_range(words);
    const double now = getElapsedSeconds();
    while (!words_.empty() && words_.front().end < now - historySeconds)
        words_.pop_front();

    trace_.utterances.clear();
    std::vector<NetworkTrace>& segments = trace_.segments;
    if (isContinuous(model_->settings) && segments.size() > 1) {
        segments.front().appendTrace(segments.back());
        segments.pop_back();
    }
    // A second at a time, since discarding moves all that remains.
    if (const Index excessCount = std::ssize(trace_.samples) - Index{traceSeconds} * rateHz_;
        excessCount > rateHz_) {
        trace_.samples.erase(trace_.samples.begin(), trace_.samples.begin() + excessCount);
        firstSample_ += excessCount;
        segments = extractNetworks(now - traceSeconds, now);
    }
    return words;
}

double LiveRecogniser::getElapsedSeconds() const
{
    return static_cast<double>(firstSample_ + std::ssize(trace_.samples)) / rateHz_;
}

AudioBuffer LiveRecogniser::extractSound(double startSeconds, double endSeconds) const
{
    const auto toIterator = [&](double seconds) {
        return trace_.samples.begin() +
               std::clamp<Index>(std::llround(seconds * rateHz_) - firstSample_, 0,
                                 std::ssize(trace_.samples));
    };
    return {{toIterator(startSeconds), toIterator(endSeconds)}, rateHz_};
}

std::vector<NetworkTrace> LiveRecogniser::extractNetworks(double startSeconds,
                                                          double endSeconds) const
{
    std::vector<NetworkTrace> networks;
    for (const NetworkTrace& segment : trace_.segments)
        if (NetworkTrace part = segment.extractInterval(startSeconds, endSeconds);
            part.probabilities.values.rows() > 0)
            networks.push_back(std::move(part));
    return networks;
}

PipelineTrace LiveRecogniser::traceLatestStages(double seconds) const
{
    // Whole seconds of the stream are denoised, so that the past does not change as it scrolls.
    const double now = getElapsedSeconds();
    const double start = std::max(0.0, std::floor(now - seconds));
    const Index end = firstSample_ + std::ssize(trace_.samples);
    std::vector<SampleRange> segments;
    for (Index first = std::lround(start) * rateHz_; first < end; first += rateHz_)
        segments.emplace_back(first, std::min<Index>(first + rateHz_, end));
    if (segments.empty())
        return {};
    PipelineTrace trace =
        traceSignal(extractSound(start, now), segments, model_->settings.frontEnd.denoise);
    trace.networks = extractNetworks(start, now);
    for (const RecognisedWord& word : words_)
        if (word.end > start)
            trace.words.emplace_back(word);
    return trace;
}

} // namespace oscilab::speech
