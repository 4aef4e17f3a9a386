#include "core/speech/pipeline_trace.h"

#include "core/signal/noise.h"
#include "core/speech/streaming_features.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace oscilab::speech {
namespace {

constexpr double traceWindowSeconds = 8;
constexpr int maxGapSeconds = 4;
constexpr int spectrogramBandCount = 32;

/// The utterances and the gaps between them that overlap the given interval.
std::vector<SampleRange> splitIntoSegments(const RecordingAnalysis& analysis, double startSeconds,
                                           double endSeconds)
{
    std::vector<SampleRange> segments;
    Index position = 0;
    const auto addSegment = [&](Index end) {
        if (end > position && end > startSeconds * analysis.rateHz &&
            position < endSeconds * analysis.rateHz)
            segments.emplace_back(position, end);
        position = std::max(position, end);
    };
    const auto addGap = [&](Index end) {
        while (position < end)
            addSegment(std::min<Index>(end, position + maxGapSeconds * analysis.rateHz));
    };
    // The margins of adjacent utterances may overlap; the overlap is assigned to the earlier one.
    for (const SampleRange& utterance : analysis.utterances) {
        addGap(utterance.first);
        addSegment(utterance.end);
    }
    addGap(analysis.noisy->getSize());
    return segments;
}

std::vector<float> denoiseSegments(const SampleStore& samples,
                                   std::span<const SampleRange> segments,
                                   const DenoiseSettings& settings, const Job& job = {})
{
    std::vector<float> denoised;
    for (const SampleRange& segment : segments) {
        job.reportProgress("Denoising",
                           static_cast<double>(&segment - segments.data()) / segments.size());
        denoised.append_range(
            denoiseSignal(samples.readSamples(segment.first, segment.end), settings));
    }
    return denoised;
}

void traceWaveletLevels(std::span<const float> segment, const DenoiseSettings& settings,
                        PipelineTrace& trace)
{
    const WaveletTransform before(segment, settings.wavelet, settings.levelCount);
    WaveletTransform after = before;
    const std::vector<float> thresholds = shrinkDetails(after, settings);
    trace.denoised.samples.append_range(after.reconstructSignal());
    trace.levels.resize(thresholds.size() + 1);
    for (std::size_t level = 0; level <= thresholds.size(); ++level) {
        WaveletLevelTrace& stageTrace = trace.levels[level];
        stageTrace.before.append_range(before.reconstructLevel(level));
        stageTrace.after.append_range(after.reconstructLevel(level));
        // A level-j coefficient spans 2^j samples, so its amplitude in the signal is 2^(j/2) times
        // smaller.
        if (level < thresholds.size())
            stageTrace.thresholds.push_back(thresholds[level] /
                                            std::sqrt(static_cast<float>(2 << level)));
    }
}

/// Runs a continuous model on its stored features. It depends on a finite past, so a window that is
/// extended by that past gives the stream's own values.
NetworkTrace traceStream(const Model& model, const RecordingAnalysis& analysis,
                         const FrontEnd& frontEnd, const PipelineTrace& window,
                         const nn::ExecutionContext& context)
{
    constexpr double contextSeconds = 2;
    const double hop = frontEnd.getHopSeconds();
    const Index width = frontEnd.getFeatureCount() + FeatureStream::levelFeatureCount;
    const Index stride = nn::computeFrameStride(model.network);
    const Index first =
        std::max<Index>(0, std::lround((window.start - contextSeconds) / hop)) / stride * stride;
    const std::vector<float> values = analysis.features.readSamples(
        first * width, std::lround((window.end + contextSeconds) / hop) * width);
    if (values.empty())
        return {};
    const FrameSeries features{
        Eigen::Map<const Matrix>(values.data(), std::ssize(values) / width, width), hop * first,
        hop};
    return traceNetwork(model.network, std::ssize(model.labels), features, {}, context)
        .extractInterval(window.start, window.end);
}

template <class Element>
const Element* findNearest(const std::vector<Element>& elements, double seconds,
                           const auto& getInterval)
{
    const auto nearest = std::ranges::min_element(elements, {}, [&](const Element& element) {
        const auto [start, end] = getInterval(element);
        return std::max(start - seconds, seconds - end);
    });
    return nearest == elements.end() ? nullptr : &*nearest;
}

} // namespace

Model PipelineSettings::applyToModel(Model trained) const
{
    const FeatureKind features = trained.settings.frontEnd.features;
    trained.settings.frontEnd = frontEnd;
    trained.settings.frontEnd.features = features;
    trained.settings.device = device;
    trained.settings.device.noiseSeed = noise.seed;
    return trained;
}

Settings describeSettings(PipelineSettings& settings)
{
    return omitSettings(
        concatSettings({describeSettings(settings.noise), describeSettings(settings.frontEnd),
                        describeSettings(settings.device), describeSettings(settings.recognition)}),
        {"rate", "coefficients"});
}

const NetworkTrace* PipelineTrace::findNetwork(double seconds) const
{
    return findNearest(networks, seconds, [](const NetworkTrace& network) {
        return std::pair(network.probabilities.start,
                         network.probabilities.getFrameTime(network.probabilities.values.rows()));
    });
}

const WordTrace* PipelineTrace::findWord(double seconds) const
{
    return findNearest(words, seconds, [](const WordTrace& trace) {
        return std::pair(trace.word.start, trace.word.end);
    });
}

PipelineTrace traceSignal(AudioBuffer sound, std::span<const SampleRange> segments,
                          const DenoiseSettings& settings)
{
    const double rate = sound.rateHz;
    const Index first = segments.front().first;
    PipelineTrace trace{
        .start = first / rate, .end = segments.back().end / rate, .denoised = {{}, sound.rateHz}};
    for (const SampleRange& segment : segments) {
        trace.segmentStarts.push_back(segment.first / rate);
        traceWaveletLevels(
            std::span(sound.samples).subspan(segment.first - first, segment.end - segment.first),
            settings, trace);
    }
    const MfccExtractor extractor({.bandCount = spectrogramBandCount}, sound.rateHz);
    trace.spectrogram = {10 * (extractor.computeMelPower(sound.samples).array() + 1e-12F).log10(),
                         trace.start, extractor.getHopSamples() / rate};
    trace.noisy = std::move(sound);
    return trace;
}

PipelineTrace tracePipeline(const Model& model, const RecordingAnalysis& analysis,
                            double centreSeconds, FeatureKind displayedFeatures,
                            const ReservoirNodeFactory& makeNode)
{
    const double windowStart =
        std::max(0.0, std::min(centreSeconds - traceWindowSeconds / 2,
                               analysis.getDurationSeconds() - traceWindowSeconds));
    const std::vector<SampleRange> segments =
        splitIntoSegments(analysis, windowStart, windowStart + traceWindowSeconds);
    if (segments.empty())
        return {};

    FrontEndSettings settings = model.settings.frontEnd;
    const auto [first, end] = SampleRange{segments.front().first, segments.back().end};
    PipelineTrace trace = traceSignal({analysis.noisy->readSamples(first, end), analysis.rateHz},
                                      segments, settings.denoise);
    const std::vector<float> clean = analysis.clean->readSamples(first, end);
    trace.noisyError = computeRmse(trace.noisy.samples, clean);
    for (std::size_t rule = 0; rule < thresholdRuleNames.size(); ++rule) {
        DenoiseSettings denoise = settings.denoise;
        denoise.rule = static_cast<ThresholdRule>(rule);
        trace.ruleErrors.push_back(
            computeRmse(denoiseSegments(*analysis.noisy, segments, denoise), clean));
    }

    const FrontEnd frontEnd(settings);
    std::optional<FrontEnd> displayFrontEnd;
    if (std::exchange(settings.features, displayedFeatures) != displayedFeatures)
        displayFrontEnd.emplace(settings);
    const auto node = makeNode(model.settings.device);
    const nn::ExecutionContext context{model.settings.device, node.get()};
    const auto addNetwork = [&](NetworkTrace network, std::span<const float> samples,
                                Index firstSample) {
        if (displayFrontEnd)
            network.features =
                computeUtteranceFeatures(*displayFrontEnd, samples, firstSample).first;
        if (network.probabilities.values.rows() > 0)
            trace.networks.push_back(std::move(network));
    };
    const bool isStream = isContinuous(model.settings);
    if (isStream)
        addNetwork(traceStream(model, analysis, frontEnd, trace, context), trace.noisy.samples,
                   first);
    for (std::size_t index = 0; index < analysis.words.size(); ++index) {
        const RecognisedWord& word = analysis.words[index];
        if (word.end <= trace.start || word.start >= trace.end)
            continue;
        const auto toSample = [&](double seconds) {
            return static_cast<Index>(seconds * analysis.rateHz);
        };
        const SampleRange range = isStream ? SampleRange{toSample(word.start), toSample(word.end)}
                                           : analysis.utterances[index];
        const std::vector<float> samples = analysis.noisy->readSamples(range.first, range.end);
        const auto [features, loudness] = computeUtteranceFeatures(frontEnd, samples, range.first);
        if (!isStream)
            addNetwork(
                traceNetwork(model.network, std::ssize(model.labels), features, loudness, context),
                samples, range.first);
        trace.words.emplace_back(word);
        if (!model.baseline.empty())
            trace.words.back().baselineLabel = model.labels[nn::findArgmax(
                nn::runLayers(model.baseline, nn::Batch::fromSequence(features.values, loudness),
                              context)
                    .values.row(0))];
    }
    return trace;
}

AudioBuffer denoiseRecording(const RecordingAnalysis& analysis, const DenoiseSettings& settings,
                             double startSeconds, double endSeconds, const Job& job)
{
    const std::vector<SampleRange> segments = splitIntoSegments(analysis, startSeconds, endSeconds);
    const double offset =
        segments.empty() ? 0 : static_cast<double>(segments.front().first) / analysis.rateHz;
    return AudioBuffer{denoiseSegments(*analysis.noisy, segments, settings, job), analysis.rateHz}
        .extractSegment(startSeconds - offset, endSeconds - offset);
}

} // namespace oscilab::speech
