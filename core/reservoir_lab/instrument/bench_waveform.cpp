#include "core/reservoir_lab/instrument/bench_waveform.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/io/files.h"

#include <format>

namespace oscilab::tasks {
namespace {

constexpr std::size_t maxSegmentCount = 1000;

void writeCode(std::span<float> drive, const WaveformLayout& layout, std::uint64_t codeIndex)
{
    RandomGenerator random(codeIndex, 3 + static_cast<std::uint64_t>(layout.codeSeed));
    for (Index chipIndex = 0; chipIndex < WaveformLayout::codeChipCount; ++chipIndex)
        std::ranges::fill(drive.subspan(chipIndex * layout.chipLength, layout.chipLength),
                          random.sampleBernoulli(0.5) ? -layout.codeLevel : 0.0F);
}

} // namespace

WaveformLayout makeWaveformLayout(const TaskDataset& dataset, const Device& device,
                                  Index maxNodeCount)
{
    const double relaxationNodes = device.getRelaxationTimeNs() / device.stno.getNodeLengthNs();
    WaveformLayout layout{dataset.getNodeCount(),
                          std::clamp<Index>(std::lround(relaxationNodes), 4, 256),
                          std::min(1.0F, computePeakDrive(dataset))};
    layout.codeSeed =
        1 + static_cast<int>(
                computeStableHash(
                    asBytes(asSpan(dataset.mask.weights)),
                    computeStableHash(asBytes(asSpan(dataset.mask.bias)),
                                      computeStableHash(asBytes(asSpan(dataset.inputs.values))))) >>
                34);
    const Index warmUpFrameCount =
        device.feedback != 0
            ? 100
            : static_cast<Index>(std::min(10 * relaxationNodes / layout.nodeCount, 1e6)) + 1;
    const Index maxFramesPerSegment =
        (maxNodeCount - layout.getSegmentLength({})) / layout.nodeCount;
    const Index frameCount = dataset.inputs.values.rows();
    if (maxFramesPerSegment <= std::min(warmUpFrameCount, frameCount - 1))
        throw Error(
            std::format(
                "The generator's \"memory\" holds {} nodes, but a waveform segment requires {}.",
                maxNodeCount, layout.getSegmentLength({.frameCount = warmUpFrameCount + 1})),
            "Reduce \"rate\" or \"nodes\".");
    for (Index coveredFrameCount = 0; coveredFrameCount < frameCount;) {
        const Index overlapFrameCount = std::min(coveredFrameCount, warmUpFrameCount);
        layout.segments.push_back(
            {coveredFrameCount - overlapFrameCount, overlapFrameCount,
             std::min(maxFramesPerSegment, frameCount - coveredFrameCount + overlapFrameCount)});
        coveredFrameCount += layout.segments.back().frameCount - overlapFrameCount;
        if (layout.segments.size() > maxSegmentCount)
            throw Error(std::format("The drive exceeds the limit of {} files.", maxSegmentCount),
                        "Increase \"memory\", reduce \"rate\", or use less data.");
    }
    return layout;
}

float computePeakDrive(const TaskDataset& dataset)
{
    constexpr Index framesPerChunk = 256;
    const Index frameCount = dataset.inputs.values.rows();
    float peak = 0;
    for (Index first = 0; first < frameCount; first += framesPerChunk)
        peak =
            std::max(peak, dataset.computeDrive(first, std::min(framesPerChunk, frameCount - first))
                               .cwiseAbs()
                               .maxCoeff());
    return peak;
}

std::vector<float> makeSegmentDrive(const TaskDataset& dataset, const WaveformLayout& layout,
                                    std::size_t segmentIndex)
{
    const WaveformSegment& segment = layout.segments[segmentIndex];
    std::vector<float> drive(layout.getSegmentLength(segment));
    writeCode(std::span(drive).subspan(layout.getStartCodeOffset()), layout, 0);
    writeCode(std::span(drive).subspan(layout.getEndCodeOffset(segment)), layout, 1);
    writeCode(std::span(drive).subspan(layout.getSegmentCodeOffset()), layout, 2 + segmentIndex);
    const Matrix frames = dataset.computeDrive(segment.firstFrame, segment.frameCount);
    std::ranges::copy(asSpan(frames), drive.begin() + layout.getPayloadOffset());
    return drive;
}

std::vector<float> interpolateDrive(std::span<const float> drive, double samplesPerNode,
                                    double gain)
{
    std::vector<float> samples(static_cast<std::size_t>(drive.size() * samplesPerNode));
    for (std::size_t n = 0; n < samples.size(); ++n) {
        const double time = static_cast<double>(n) / samplesPerNode;
        const auto nodeIndex = static_cast<std::size_t>(time);
        const double previous = nodeIndex > 0 ? drive[nodeIndex - 1] : 0;
        samples[n] = static_cast<float>(
            gain * (previous + (drive[nodeIndex] - previous) * (time - nodeIndex)));
    }
    return samples;
}

} // namespace oscilab::tasks
