#pragma once

#include "core/reservoir_lab/task_dataset.h"

// Splits a TaskDataset's drive into segments for an arbitrary waveform generator.
namespace oscilab::tasks {

/// One file for the generator. Its first `warmUpFrameCount` frames repeat the preceding frames, to
/// restore the device's state.
struct WaveformSegment {
    Index firstFrame = 0; ///< of the warm-up
    Index warmUpFrameCount = 0;
    Index frameCount = 0; ///< including the warm-up
};

/// Each segment is: idle, start code, segment code, idle, frames, idle, end code, idle. A code is a
/// random sequence of chips, each 0 or -codeLevel. All offsets and lengths are in nodes.
struct WaveformLayout {
    static constexpr Index idleChipCount = 16;
    static constexpr Index codeChipCount = 192;

    Index nodeCount = 0;
    Index chipLength = 4;
    float codeLevel = 1;
    std::vector<WaveformSegment> segments;
    /// A hash of the dataset, so that a trace of a different drive does not match.
    int codeSeed = 0;

    Index getCodeLength() const { return codeChipCount * chipLength; }
    Index getStartCodeOffset() const { return idleChipCount * chipLength; }
    Index getSegmentCodeOffset() const { return getStartCodeOffset() + getCodeLength(); }
    Index getPayloadOffset() const
    {
        return getSegmentCodeOffset() + getCodeLength() + idleChipCount * chipLength;
    }
    Index getEndCodeOffset(const WaveformSegment& segment) const
    {
        return getPayloadOffset() + segment.frameCount * nodeCount + idleChipCount * chipLength;
    }
    Index getSegmentLength(const WaveformSegment& segment) const
    {
        return getEndCodeOffset(segment) + getCodeLength() + idleChipCount * chipLength;
    }
};

/// Throws an Error if `maxNodeCount` nodes cannot hold the codes, the warm-up and one frame.
WaveformLayout makeWaveformLayout(const TaskDataset& dataset, const Device& device,
                                  Index maxNodeCount);

/// The maximum absolute value of the drive.
float computePeakDrive(const TaskDataset& dataset);

/// One value per node.
std::vector<float> makeSegmentDrive(const TaskDataset& dataset, const WaveformLayout& layout,
                                    std::size_t segmentIndex);

/// Interpolates linearly between nodes, as the simulation does: drive[i] is reached at time i + 1.
std::vector<float> interpolateDrive(std::span<const float> drive, double samplesPerNode,
                                    double gain);

} // namespace oscilab::tasks
