#include "app/gui/speech/stage_contents.h"

#include "widgets/controls.h"

#include <QObject>

#include <numeric>
#include <ranges>

namespace oscilab::gui {
namespace {

using speech::FrameSeries;
using speech::NetworkTrace;
using speech::PipelineTrace;

constexpr int legendCurveCount = 5;
constexpr float minRankedProbability = 0.01F;

double findPeak(const std::vector<float>& samples)
{
    return samples.empty() ? 1 : std::max(asRowVector(samples).cwiseAbs().maxCoeff(), 1e-9F);
}

Interval getTimeRange(const FrameSeries& frames)
{
    return {frames.start - frames.hop / 2,
            frames.getFrameTime(frames.values.rows()) - frames.hop / 2};
}

/// Columns are numbered from 1; the colour range is the mean plus or minus two standard deviations.
HeatMap makeHeatMap(const QString& name, const FrameSeries& frames, ColourMap colours)
{
    const double mean = frames.values.mean();
    const double halfRange = 2 * std::sqrt((frames.values.array() - mean).square().mean()) + 1e-12;
    return {name,
            frames.values,
            getTimeRange(frames),
            {0.5, frames.values.cols() + 0.5},
            {mean - halfRange, mean + halfRange},
            colours};
}

Interval getWaveformRange(const std::vector<float>& samples)
{
    const double peak = std::max(1.1 * findPeak(samples), 1e-3);
    return {-peak, peak};
}

ShadedSpan makeWordSpan(const speech::RecognisedWord& word)
{
    return {{word.start, word.end}, formatPrediction(word)};
}

PlotContent makeWaveformContent(const PipelineTrace& pipelineTrace)
{
    const double step = 1.0 / std::max(pipelineTrace.noisy.rateHz, 1);
    PlotContent content{.yRange = getWaveformRange(pipelineTrace.noisy.samples)};
    content.traces.push_back(
        {QObject::tr("raw"), pipelineTrace.noisy.samples, pipelineTrace.start, step, Trace::muted});
    content.traces.push_back(
        {QObject::tr("denoised"), pipelineTrace.denoised.samples, pipelineTrace.start, step});
    for (const speech::WordTrace& wordTrace : pipelineTrace.words)
        content.spans.push_back(makeWordSpan(wordTrace.word));
    return content;
}

PlotContent makeSpectrogramContent(const FrameSeries& decibels)
{
    constexpr double dynamicRangeDb = 60;
    if (decibels.values.size() == 0)
        return {};
    HeatMap map = makeHeatMap(QObject::tr("power (dB)"), decibels, ColourMap::Heat);
    const double peakDb = std::max(decibels.values.maxCoeff(), -30.0F); // silence stays dark
    map.range = {peakDb - dynamicRangeDb, peakDb};
    return {.maps = {std::move(map)}};
}

/// One row per wavelet level, finest at the top, each normalised to its peak.
PlotContent makeWaveletContent(const PipelineTrace& pipelineTrace)
{
    const auto levelCount = static_cast<int>(pipelineTrace.levels.size());
    const double step = 1.0 / pipelineTrace.denoised.rateHz;
    std::vector<double> edges = pipelineTrace.segmentStarts;
    edges.push_back(pipelineTrace.end);

    PlotContent content{.yRange = Interval{-0.5, levelCount - 0.5}};
    for (int level = 0; level < levelCount; ++level) {
        const speech::WaveletLevelTrace& levelTrace = pipelineTrace.levels[level];
        const QString name =
            level + 1 < levelCount ? QString("D%1").arg(level + 1) : QString("A%1").arg(level);
        const auto addTrace = [&](Trace trace, const QString& suffix) {
            trace.name = name + " " + suffix;
            trace.baseline = levelCount - 1 - level;
            trace.gain = 0.48 / findPeak(levelTrace.before);
            content.traces.push_back(std::move(trace));
        };
        content.yNames.prepend(name);
        addTrace({{}, levelTrace.before, pipelineTrace.start, step, Trace::muted},
                 QObject::tr("before"));
        if (!levelTrace.thresholds.empty()) {
            Trace threshold{.values = levelTrace.thresholds,
                            .colour = 1,
                            .style = Trace::Style::Steps,
                            .positions = edges};
            threshold.values.push_back(threshold.values.back());
            addTrace(threshold, QObject::tr("threshold"));
            std::ranges::transform(threshold.values, threshold.values.begin(), std::negate());
            addTrace(threshold, QObject::tr("lower threshold"));
        }
        addTrace({{}, levelTrace.after, pipelineTrace.start, step}, QObject::tr("after"));
    }
    return content;
}

void addFeatures(PlotContent& content, FrameSeries frames, speech::FeatureKind kind)
{
    if (kind == speech::FeatureKind::Waveform) {
        const auto samples = asSpan(frames.values);
        content.traces.push_back(
            {QObject::tr("sample"), {samples.begin(), samples.end()}, frames.start, frames.hop});
    } else if (kind == speech::FeatureKind::Cochlea) {
        frames.values.rowwise().reverseInPlace(); // low frequencies at the bottom
        content.maps.push_back(makeHeatMap(QObject::tr("cochleagram"), frames, ColourMap::Heat));
    } else {
        // Excludes coefficient 0 (log energy), which would dominate the colour range.
        const double limit =
            2.5 * std::sqrt(frames.values.rightCols(std::max<Index>(1, frames.values.cols() - 1))
                                .array()
                                .square()
                                .mean()) +
            1e-12;
        content.maps.push_back({"MFCC",
                                frames.values,
                                getTimeRange(frames),
                                {-0.5, frames.values.cols() - 0.5},
                                {-limit, limit},
                                ColourMap::Heat});
    }
}

/// One curve per label; the `legendCurveCount` most probable have a colour and a legend entry.
PlotContent makeProbabilityContent(const PipelineTrace& pipelineTrace,
                                   const std::vector<std::string>& labels)
{
    RowVector maxProbabilities = RowVector::Zero(std::ssize(labels));
    for (const speech::WordTrace& wordTrace : pipelineTrace.words)
        maxProbabilities = maxProbabilities.cwiseMax(asRowVector(wordTrace.word.probabilities));
    std::vector<int> ranking(labels.size());
    std::ranges::iota(ranking, 0);
    std::ranges::stable_sort(ranking, std::greater(),
                             [&](int label) { return maxProbabilities[label]; });

    PlotContent content{.yRange = Interval{-0.04, 1.45}, .legend = true};
    for (auto rank = static_cast<int>(ranking.size()) - 1; rank >= 0; --rank) {
        const bool isRanked =
            rank < legendCurveCount && maxProbabilities[ranking[rank]] > minRankedProbability;
        for (const NetworkTrace& network : pipelineTrace.networks) {
            const auto column = network.probabilities.values.col(ranking[rank]);
            content.traces.push_back({.name = toQString(labels[ranking[rank]]),
                                      .values = {column.begin(), column.end()},
                                      .start = network.probabilities.start,
                                      .step = network.probabilities.hop,
                                      .colour = isRanked ? rank : Trace::muted,
                                      .inLegend = isRanked});
        }
    }
    return content;
}

} // namespace

StageContents makeStageContents(const PipelineTrace& pipelineTrace, Interval timeRange,
                                const std::vector<std::string>& labels,
                                speech::FeatureKind displayedFeatures)
{
    StageContents contents{makeWaveformContent(pipelineTrace),
                           makeSpectrogramContent(pipelineTrace.spectrogram),
                           makeWaveletContent(pipelineTrace),
                           {},
                           displayedFeatures,
                           {{}},
                           makeProbabilityContent(pipelineTrace, labels)};
    for (const NetworkTrace& network : pipelineTrace.networks) {
        addFeatures(contents.features, network.features, displayedFeatures);
        contents.passes.resize(std::max(contents.passes.size(), network.passes.size()));
        for (std::size_t pass = 0; pass < network.passes.size(); ++pass)
            contents.passes[pass].maps.push_back(makeHeatMap(
                QObject::tr("node"), network.passes[pass].state, ColourMap::Sequential));
    }

    std::vector<PlotContent*> plots{&contents.waveform, &contents.spectrogram, &contents.wavelets,
                                    &contents.features, &contents.probabilities};
    for (PlotContent& pass : contents.passes)
        plots.push_back(&pass);
    for (PlotContent* content : plots) {
        content->xRange = timeRange;
        if (content->traces.empty() && content->maps.empty())
            content->note = pipelineTrace.networks.empty()
                                ? QObject::tr("No speech")
                                : QObject::tr("This model has no reservoir");
    }
    return contents;
}

void addRecordingOverview(StageContents& contents, const speech::RecordingAnalysis& analysis)
{
    constexpr double maxSecondsAtFullRate = 120;
    PlotContent& waveform = contents.waveform;
    waveform.yRange = getWaveformRange(analysis.overview);
    waveform.spans.assign_range(analysis.words | std::views::transform(makeWordSpan));
    if (analysis.getDurationSeconds() <= maxSecondsAtFullRate) {
        waveform.traces.front().values = analysis.readNoisySound(0, maxSecondsAtFullRate).samples;
        waveform.traces.front().start = 0;
        return;
    }
    // The overview fills the time before and after the traced window.
    const Trace window = waveform.traces.front();
    const double step = 1.0 / speech::RecordingAnalysis::overviewRateHz;
    const auto toIndex = [&](double seconds) {
        return std::min(std::lround(seconds / step), std::ssize(analysis.overview));
    };
    for (const auto& [first, end] :
         {std::pair(0L, toIndex(window.start)),
          std::pair(toIndex(window.getX(window.values.size())), std::ssize(analysis.overview))})
        waveform.traces.push_back(
            {QObject::tr("overview"),
             {analysis.overview.begin() + first, analysis.overview.begin() + end},
             static_cast<double>(first) * step,
             step,
             Trace::muted});
}

QString formatPrediction(const speech::RecognisedWord& word)
{
    return word.sure ? toQString(word.label) : QObject::tr("not sure");
}

} // namespace oscilab::gui
