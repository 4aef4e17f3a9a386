#pragma once

#include "core/reservoir_lab/instrument/bench_waveform.h"

#include <optional>

// Recovers the states of the virtual nodes from oscilloscope samples.
namespace oscilab::tasks {

/// Samples that can be averaged over any time interval. Times are in node lengths from the first
/// sample.
class ScopeTrace {
public:
    /// Reuses the storage of `samples`, if it has spare capacity.
    ScopeTrace(std::vector<double> samples, double samplesPerNode);
    ScopeTrace(std::span<const float> samples, double samplesPerNode);

    /// For a trace of the carrier oscillation: its amplitude, averaged over half a node.
    ScopeTrace computeEnvelope() const;

    double getDurationNodes() const
    {
        return static_cast<double>(sums_.size() - 1) / samplesPerNode_;
    }

    /// Returns `count` window means, `step` apart starting at `first`. Each window spans `width`,
    /// and at least one sample.
    RowVector resampleMeans(double first, double step, Index count, double width) const;

private:
    double interpolatePrefixSum(double position) const;

    std::vector<double> sums_; ///< exclusive prefix sums of the samples
    double samplesPerNode_;
};

/// Locates waveform segments in traces by their codes, and averages their repeats.
class TraceReader {
public:
    /// One occurrence of a waveform segment in a trace.
    struct SegmentMatch {
        std::size_t segmentIndex = 0;
        double startTime = 0;   ///< trace time at which the segment starts
        double clockRatio = 1;  ///< node length by the trace's clock
        double correlation = 0; ///< of the observed and expected start codes
    };

    /// The expected codes are the response of `device`, which is null if it was bypassed.
    TraceReader(const TaskDataset& dataset, const WaveformLayout& layout, const Device* device);

    /// Accumulates the complete segments in `trace`, and returns them sorted by start time.
    std::vector<SegmentMatch> addTrace(const ScopeTrace& trace, const Job& job);

    const std::vector<int>& getRepeatCounts() const { return repeatCounts_; }

    /// One row per frame. Throws an Error that lists any segments that were not found.
    Matrix getMeanFrames() const;

private:
    struct SegmentCodes {
        RowVector segmentCode;
        RowVector endCode;
    };

    std::optional<SegmentMatch> matchSegment(const ScopeTrace& trace,
                                             double approximateStart) const;

    WaveformLayout layout_;
    RowVector startCode_;
    std::vector<SegmentCodes> codes_;
    Matrix sums_;
    std::vector<int> repeatCounts_;
};

} // namespace oscilab::tasks
