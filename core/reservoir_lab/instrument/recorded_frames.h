// Reads oscilloscope traces of a drive, and aligns them with it.
#pragma once

#include "core/reservoir_lab/instrument/bench.h"
#include "core/reservoir_lab/instrument/bench_trace.h"

namespace oscilab {

struct AlignedTrace {
    tasks::ScopeTrace trace;
    std::vector<tasks::TraceReader::SegmentMatch> matches; ///< not empty
    ImportReport report;
};

/// Reads `path`, and adds it to `reader`.
AlignedTrace alignTraceFile(const DriveManifest& manifest, const Path& path,
                            const ScopeSettings& scope, tasks::TraceReader& reader, const Job& job);

/// The trace, with a marker at the first and the last frame of each segment that was found.
Figure makeAlignmentFigure(const DriveManifest& manifest, const AlignedTrace& aligned);

struct RecordedFrames {
    Matrix frames;
    std::vector<tasks::TraceReader::SegmentMatch> segmentMatches;
    int minRepeatCount = 0;
    std::vector<ImportReport> reports;
    Figure alignmentFigure; ///< of the first trace
};

/// `device` is null if it was bypassed.
RecordedFrames readTraces(const DriveManifest& manifest, std::span<const Path> paths,
                          const ScopeSettings& scope, const Device* device, const Job& job);

/// `measured` with the gain and the offset that bring it nearest to the scale of `simulated`.
Matrix calibrateStates(const Matrix& measured, const Matrix& simulated);

/// The first nodes of both, which are on one scale.
Figure makeStateComparisonFigure(std::span<const float> measured, std::span<const float> simulated);

} // namespace oscilab
