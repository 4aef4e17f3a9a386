#include "core/reservoir_lab/instrument/bench_trace.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/math/parallel.h"
#include "core/reservoir/waveform_simulation.h"

#include <format>
#include <numeric>

namespace oscilab::tasks {
namespace {

constexpr double minCorrelation = 0.35; // five standard deviations of a random correlation
constexpr double maxClockSkew = 2e-3;   // between the generator and oscilloscope clocks
constexpr double nodeWindow = 0.5;      // fraction of a node that is averaged for its state

RowVector standardiseValues(RowVector values)
{
    values.array() -= values.mean();
    return values.normalized();
}

/// The absolute correlation of `trace` with `code` when the code's first node ends at `time`.
double computeCodeCorrelation(const ScopeTrace& trace, const RowVector& code, double time)
{
    return std::abs(
        standardiseValues(trace.resampleMeans(time, 1, code.size(), nodeWindow)).dot(code));
}

/// The time within `searchRadius` of `time` that maximises the correlation, to 0.01 nodes.
double refineCodeTime(const ScopeTrace& trace, const RowVector& code, double time,
                      double searchRadius, double step)
{
    // NOLINTNEXTLINE(bugprone-float-loop-counter): division by 4 is exact
    for (; step > 0.01; searchRadius = std::exchange(step, step / 4)) {
        const double centre = time;
        double maxCorrelation = -1;
        for (Index i = -std::lround(searchRadius / step); i <= std::lround(searchRadius / step);
             ++i) {
            if (const double correlation = computeCodeCorrelation(trace, code, centre + i * step);
                correlation > maxCorrelation) {
                maxCorrelation = correlation;
                time = centre + i * step;
            }
        }
    }
    return time;
}

/// Candidate times of `code`, searched at two positions per chip, by descending correlation.
std::vector<double> findCandidateTimes(const ScopeTrace& trace, const RowVector& code,
                                       Index chipLength, const Job& job)
{
    constexpr Index width = 2 * WaveformLayout::codeChipCount - 2;
    constexpr Index positionsPerChunk = 1 << 14;
    const double step = chipLength / 2.0;
    const RowVector coarseCode =
        standardiseValues(ScopeTrace(asSpan(code), 1).resampleMeans(step, step, width, step));
    const auto positionCount = static_cast<Index>(trace.getDurationNodes() / step) - width;
    if (positionCount < 3)
        return {};
    std::vector<float> correlations(positionCount);
    parallelFor(
        (positionCount - 1) / positionsPerChunk + 1, job, "Aligning", [&](Index chunkIndex) {
            const Index first = chunkIndex * positionsPerChunk;
            const Index count = std::min(positionsPerChunk, positionCount - first);
            RowVector observed = trace.resampleMeans((first + 1) * step, step, count + width, step);
            observed.array() -= observed.mean();
            double sum = observed.head(width).cast<double>().sum();
            double sumOfSquares = observed.head(width).cast<double>().squaredNorm();
            for (Index i = 0; i < count; ++i) {
                const double centredSumOfSquares = sumOfSquares - sum * sum / width;
                if (centredSumOfSquares > 1e-6 * sumOfSquares)
                    correlations[first + i] =
                        static_cast<float>(std::abs(observed.segment(i, width).dot(coarseCode)) /
                                           std::sqrt(centredSumOfSquares));
                const double incoming = observed[i + width];
                const double outgoing = observed[i];
                sum += incoming - outgoing;
                sumOfSquares += incoming * incoming - outgoing * outgoing;
            }
        });
    std::vector<Index> peaks;
    for (Index i = 0; i < positionCount; ++i)
        if (correlations[i] > minCorrelation &&
            correlations[i] >= correlations[std::max<Index>(i - 1, 0)] &&
            correlations[i] >= correlations[std::min(i + 1, positionCount - 1)])
            peaks.push_back(i);
    std::ranges::stable_sort(peaks, std::greater(), [&](Index i) { return correlations[i]; });
    std::vector<double> times(peaks.size());
    std::ranges::transform(peaks, times.begin(), [step](Index i) { return i * step; });
    return times;
}

} // namespace

ScopeTrace::ScopeTrace(std::vector<double> samples, double samplesPerNode)
    : sums_(std::move(samples)), samplesPerNode_(samplesPerNode)
{
    sums_.push_back(0);
    std::exclusive_scan(sums_.begin(), sums_.end(), sums_.begin(), 0.0);
}

ScopeTrace::ScopeTrace(std::span<const float> samples, double samplesPerNode)
    : sums_(samples.size() + 1), samplesPerNode_(samplesPerNode)
{
    std::inclusive_scan(samples.begin(), samples.end(), sums_.begin() + 1, std::plus(), 0.0);
}

ScopeTrace ScopeTrace::computeEnvelope() const
{
    const auto count = std::ssize(sums_) - 1;
    const double step = 1 / samplesPerNode_;
    RowVector power = resampleMeans(0, step, count, 0) - resampleMeans(0, step, count, 1);
    power = power.cwiseAbs2();
    power =
        (2 * ScopeTrace(asSpan(power), samplesPerNode_).resampleMeans(0, step, count, nodeWindow))
            .cwiseMax(0)
            .cwiseSqrt();
    return {asSpan(power), samplesPerNode_};
}

// Sample n covers the interval [n - 1/2, n + 1/2]; the first and last samples extend indefinitely.
double ScopeTrace::interpolatePrefixSum(double position) const
{
    const auto n = static_cast<Index>(std::clamp(position + 0.5, 0.0, sums_.size() - 2.0));
    return sums_[n] + (position + 0.5 - n) * (sums_[n + 1] - sums_[n]);
}

RowVector ScopeTrace::resampleMeans(double first, double step, Index count, double width) const
{
    const double halfWidth = std::max(width * samplesPerNode_, 1.0) / 2;
    RowVector means(count);
    for (Index i = 0; i < count; ++i) {
        const double centre = (first + i * step) * samplesPerNode_;
        means[i] = static_cast<float>(
            (interpolatePrefixSum(centre + halfWidth) - interpolatePrefixSum(centre - halfWidth)) /
            (2 * halfWidth));
    }
    return means;
}

TraceReader::TraceReader(const TaskDataset& dataset, const WaveformLayout& layout,
                         const Device* device)
    : layout_(layout),
      sums_(Matrix::Zero(dataset.inputs.values.rows(), layout.nodeCount)),
      repeatCounts_(layout.segments.size())
{
    for (std::size_t segmentIndex = 0; segmentIndex < layout.segments.size(); ++segmentIndex) {
        const std::vector<float> drive = makeSegmentDrive(dataset, layout, segmentIndex);
        RowVector expected = asRowVector(drive);
        if (device)
            simulateWaveform(*makeSoftwareNode(*device), *device, layout.nodeCount, drive,
                             asSpan(expected));
        const auto extractCode = [&](Index position) {
            return standardiseValues(expected.segment(position, layout.getCodeLength()));
        };
        startCode_ = extractCode(layout.getStartCodeOffset());
        codes_.push_back({extractCode(layout.getSegmentCodeOffset()),
                          extractCode(layout.getEndCodeOffset(layout.segments[segmentIndex]))});
    }
}

std::optional<TraceReader::SegmentMatch> TraceReader::matchSegment(const ScopeTrace& trace,
                                                                   double approximateStart) const
{
    const double halfChip = layout_.chipLength / 2.0;
    const double start =
        refineCodeTime(trace, startCode_, approximateStart, halfChip, halfChip / 4);
    const RowVector observed = standardiseValues(trace.resampleMeans(
        start + layout_.getCodeLength(), 1, layout_.getCodeLength(), nodeWindow));
    const auto correlateSegmentCode = [&](const SegmentCodes& codes) {
        return std::abs(observed.dot(codes.segmentCode));
    };
    const auto codes = std::ranges::max_element(codes_, {}, correlateSegmentCode);
    if (correlateSegmentCode(*codes) < minCorrelation)
        return std::nullopt;

    const std::size_t segmentIndex = codes - codes_.begin();
    const auto distance = static_cast<double>(
        layout_.getEndCodeOffset(layout_.segments[segmentIndex]) - layout_.getStartCodeOffset());
    const double end = refineCodeTime(trace, codes->endCode, start + distance,
                                      maxClockSkew * distance + halfChip, halfChip);
    if (computeCodeCorrelation(trace, codes->endCode, end) < minCorrelation ||
        end + layout_.getCodeLength() > trace.getDurationNodes() + 1)
        return std::nullopt;
    // Correlation locates the centre of a code, which clock skew also shifts.
    const double clockRatio = (end - start) / distance;
    const double middle = (layout_.getCodeLength() - 1) / 2.0;
    return SegmentMatch{segmentIndex,
                        start + middle - (layout_.getStartCodeOffset() + 1 + middle) * clockRatio,
                        clockRatio, computeCodeCorrelation(trace, startCode_, start)};
}

std::vector<TraceReader::SegmentMatch> TraceReader::addTrace(const ScopeTrace& trace,
                                                             const Job& job)
{
    std::vector<SegmentMatch> segmentMatches;
    for (const double time : findCandidateTimes(trace, startCode_, layout_.chipLength, job)) {
        // A candidate inside an accepted match is spurious, or is caused by the delay loop's
        // feedback.
        if (std::ranges::any_of(segmentMatches, [&](const SegmentMatch& accepted) {
                return time > accepted.startTime - layout_.getCodeLength() &&
                       time < accepted.startTime + accepted.clockRatio *
                                                       layout_.getEndCodeOffset(
                                                           layout_.segments[accepted.segmentIndex]);
            }))
            continue;
        job.throwIfCancelled();
        if (const auto segmentMatch = matchSegment(trace, time))
            segmentMatches.push_back(*segmentMatch);
    }
    std::ranges::sort(segmentMatches, {}, &SegmentMatch::startTime);
    for (const SegmentMatch& segmentMatch : segmentMatches) {
        const WaveformSegment& segment = layout_.segments[segmentMatch.segmentIndex];
        const Index first =
            layout_.getPayloadOffset() + segment.warmUpFrameCount * layout_.nodeCount;
        const Index count = (segment.frameCount - segment.warmUpFrameCount) * layout_.nodeCount;
        Eigen::Map<RowVector>(&sums_(segment.firstFrame + segment.warmUpFrameCount, 0), count) +=
            trace.resampleMeans(segmentMatch.startTime + (first + 1) * segmentMatch.clockRatio,
                                segmentMatch.clockRatio, count, nodeWindow);
        ++repeatCounts_[segmentMatch.segmentIndex];
    }
    return segmentMatches;
}

Matrix TraceReader::getMeanFrames() const
{
    Matrix means = sums_;
    std::vector<std::size_t> missingSegments;
    for (std::size_t i = 0; i < repeatCounts_.size(); ++i) {
        const WaveformSegment& segment = layout_.segments[i];
        if (repeatCounts_[i] == 0)
            missingSegments.push_back(i + 1);
        else
            means.middleRows(segment.firstFrame + segment.warmUpFrameCount,
                             segment.frameCount - segment.warmUpFrameCount) /=
                static_cast<float>(repeatCounts_[i]);
    }
    if (!missingSegments.empty())
        throw Error(std::format("The traces do not contain waveform segment {} of {}.",
                                joinText(missingSegments, ", "), repeatCounts_.size()),
                    "Record every drive file, and pass all the trace files.");
    return means;
}

} // namespace oscilab::tasks
