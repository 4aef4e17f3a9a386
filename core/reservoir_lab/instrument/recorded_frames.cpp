#include "core/reservoir_lab/instrument/recorded_frames.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

tasks::ScopeTrace toScopeTrace(SampledTrace& sampled, const ScopeSettings& scope,
                               double nodeSeconds)
{
    const double samplesPerNode = sampled.report.sampleRateHz * nodeSeconds;
    if (!(samplesPerNode >= (scope.extractsEnvelope ? 8 : 0.99)) || samplesPerNode > 1e9)
        throw Error(
            std::format("\"{}\" has {:.3g} samples per node.", sampled.report.sourceName,
                        samplesPerNode),
            "Record at least 1 sample per node, or 8 with --envelope, and check --time-unit.");
    tasks::ScopeTrace trace(std::move(sampled.samples), samplesPerNode);
    if (scope.extractsEnvelope)
        return trace.computeEnvelope();
    return trace;
}

/// Marks the samples that equal the minimum or the maximum of `samples`.
std::vector<bool> markExtremes(const std::vector<double>& samples)
{
    const auto [minimum, maximum] = std::ranges::minmax(samples);
    std::vector<bool> isExtreme(samples.size());
    for (std::size_t index = 0; index < samples.size(); ++index)
        if (samples[index] == minimum || samples[index] == maximum)
            isExtreme[index] = true;
    return isExtreme;
}

/// Counts only the frames, because the codes are at the drive's extremes by design.
void reportClipping(const std::vector<bool>& isExtreme, const tasks::WaveformLayout& layout,
                    std::span<const tasks::TraceReader::SegmentMatch> matches, double nodeSeconds,
                    ImportReport& report)
{
    constexpr double minClippedFraction = 0.01;
    double sampleCount = 0;
    double extremeCount = 0;
    for (const auto& match : matches) {
        const auto toIterator = [&](Index node) {
            const double index =
                (match.startTime + match.clockRatio * node) * nodeSeconds * report.sampleRateHz;
            return isExtreme.begin() + std::clamp(std::lround(index), 0L, std::ssize(isExtreme));
        };
        const Index firstNode = layout.getPayloadOffset();
        const auto first = toIterator(firstNode);
        const auto end = toIterator(firstNode + layout.segments[match.segmentIndex].frameCount *
                                                    layout.nodeCount);
        sampleCount += static_cast<double>(end - first);
        extremeCount += static_cast<double>(std::count(first, end, true));
    }
    if (extremeCount > std::max(2.0, minClippedFraction * sampleCount))
        report.notes.push_back(std::format("The trace may be clipped: {:.1f} % of the frames' "
                                           "samples equal its minimum or its maximum.",
                                           100 * extremeCount / sampleCount));
}

} // namespace

AlignedTrace alignTraceFile(const DriveManifest& manifest, const Path& path,
                            const ScopeSettings& scope, tasks::TraceReader& reader, const Job& job)
{
    const double nodeSeconds = manifest.device.stno.getNodeLengthNs() / 1e9;
    SampledTrace sampled = readTraceFile(path, scope, nodeSeconds, job);
    const std::vector<bool> isExtreme = markExtremes(sampled.samples);
    AlignedTrace aligned{toScopeTrace(sampled, scope, nodeSeconds), {}, std::move(sampled.report)};
    aligned.matches = reader.addTrace(aligned.trace, job);
    reportClipping(isExtreme, manifest.layout, aligned.matches, nodeSeconds, aligned.report);
    if (aligned.matches.empty())
        throw Error(
            std::format("No complete waveform segment was found in \"{}\". {}", path.string(),
                        formatImportReport(aligned.report)),
            "Check that it is a trace of this drive, from before the start code to after the "
            "end code; check --scope-rate and --column; and use --envelope for a trace of the "
            "carrier oscillation.");
    return aligned;
}

Figure makeAlignmentFigure(const DriveManifest& manifest, const AlignedTrace& aligned)
{
    constexpr Index pointCount = 2000;
    const double nodeUs = manifest.device.stno.getNodeLengthNs() / 1e3;
    const double step = aligned.trace.getDurationNodes() / pointCount;
    const RowVector samples = aligned.trace.resampleMeans(0, step, pointCount, 1);
    Figure figure{"Trace and alignment",
                  "Time (µs)",
                  "Response",
                  {Curve::fromUniformSamples("trace", {samples.begin(), samples.end()}, 0,
                                             step * nodeUs, Curve::Style::Reference)}};
    for (const auto& match : aligned.matches | std::views::take(20)) {
        const tasks::WaveformLayout& layout = manifest.layout;
        const Index payloadLength =
            layout.segments[match.segmentIndex].frameCount * layout.nodeCount;
        const auto toTime = [&](Index node) {
            return (match.startTime + match.clockRatio * static_cast<double>(node)) * nodeUs;
        };
        figure.curves.push_back(
            {"frames between the codes",
             {toTime(layout.getPayloadOffset()), toTime(layout.getPayloadOffset() + payloadLength)},
             {samples.mean(), samples.mean()},
             Curve::Style::Markers});
    }
    return figure;
}

RecordedFrames readTraces(const DriveManifest& manifest, std::span<const Path> paths,
                          const ScopeSettings& scope, const Device* device, const Job& job)
{
    tasks::TraceReader reader(manifest.dataset, manifest.layout, device);
    RecordedFrames recorded;
    for (const Path& path : paths) {
        AlignedTrace aligned = alignTraceFile(manifest, path, scope, reader, job);
        if (recorded.reports.empty())
            recorded.alignmentFigure = makeAlignmentFigure(manifest, aligned);
        recorded.reports.push_back(std::move(aligned.report));
        recorded.segmentMatches.append_range(aligned.matches);
    }
    recorded.frames = reader.getMeanFrames();
    recorded.minRepeatCount = std::ranges::min(reader.getRepeatCounts());
    return recorded;
}

Matrix calibrateStates(const Matrix& measured, const Matrix& simulated)
{
    const double measuredMean = measured.cast<double>().mean();
    const double simulatedMean = simulated.cast<double>().mean();
    const auto actual = measured.array().cast<double>() - measuredMean;
    const auto expected = simulated.array().cast<double>() - simulatedMean;
    // The measured states are the noisy ones, so they are regressed on the simulated.
    const double gain = (actual * expected).sum() / expected.square().sum();
    return (actual / gain + simulatedMean).cast<float>();
}

Figure makeStateComparisonFigure(std::span<const float> measured, std::span<const float> simulated)
{
    const auto makeCurve = [](const char* name, std::span<const float> values) {
        return Curve::fromUniformSamples(
            name, values | std::views::take(400) | std::ranges::to<std::vector>(), 1, 1);
    };
    return {"Measured and simulated states",
            "Node",
            "Response",
            {makeCurve("measured", measured), makeCurve("simulated", simulated)}};
}

} // namespace oscilab
