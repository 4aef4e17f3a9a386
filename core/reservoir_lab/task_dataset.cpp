#include "core/reservoir_lab/task_dataset.h"

#include "core/math/parallel.h"
#include "core/reservoir/waveform_simulation.h"

#include <set>

namespace oscilab::tasks {
namespace {

constexpr Index maxCachedSampleCount = Index{1} << 27;
constexpr Index wordsPerChunk = 16;

Matrix poolWordFrames(const TaskDataset& dataset, Index wordIndex, Matrix frames)
{
    const auto loudness =
        dataset.inputs.loudness.begin() + dataset.inputs.sequenceOffsets[wordIndex];
    const nn::Batch batch = nn::Batch::fromSequence(
        std::move(frames), {loudness, loudness + dataset.inputs.getSequenceLength(wordIndex)});
    nn::LayerTape unused;
    return nn::SegmentPool{dataset.poolSegmentCount}.runForward(batch, {}, unused).values;
}

} // namespace

bool TaskDataset::isConsistent() const
{
    const Index frameCount = inputs.values.rows();
    const Index exampleCount = targets.rows();
    const std::set<int> distinctFolds(folds.begin(), folds.end());
    return frameCount > 0 && inputs.sequenceOffsets.back() == frameCount &&
           std::ssize(inputs.loudness) == frameCount &&
           asRowVector(inputs.loudness).minCoeff() > 0 && getNodeCount() > 0 &&
           getNodeCount() <= 16384 && mask.weights.rows() == inputs.values.cols() &&
           mask.bias.rows() == 1 && mask.bias.cols() == getNodeCount() && targets.cols() > 0 &&
           std::ssize(folds) == exampleCount && std::ssize(groups) == exampleCount &&
           distinctFolds.size() > 2 && *distinctFolds.rbegin() + 1 == std::ssize(distinctFolds) &&
           (isTimeSeries() ? inputs.getSequenceCount() == 1 && exampleCount <= frameCount
                           : inputs.getSequenceCount() == exampleCount);
}

Matrix TaskDataset::computeDrive(Index firstFrame, Index frameCount) const
{
    Matrix masked = computeProduct(inputs.values.middleRows(firstFrame, frameCount), mask.weights);
    masked.rowwise() += mask.bias.row(0);
    return masked;
}

void TaskDataset::cacheDrive()
{
    if (inputs.values.rows() * getNodeCount() > maxCachedSampleCount)
        return;
    cachedDrive.resize(inputs.values.rows(), getNodeCount());
    parallelFor(inputs.getSequenceCount(), [this](Index s) {
        cachedDrive.middleRows(inputs.sequenceOffsets[s], inputs.getSequenceLength(s)) =
            computeDrive(inputs.sequenceOffsets[s], inputs.getSequenceLength(s));
    });
}

Matrix TaskDataset::poolExamples(const Matrix& frames) const
{
    if (isTimeSeries())
        return frames.bottomRows(targets.rows());
    Matrix examples(targets.rows(), poolSegmentCount * frames.cols());
    for (Index wordIndex = 0; wordIndex < examples.rows(); ++wordIndex)
        examples.row(wordIndex) =
            poolWordFrames(*this, wordIndex,
                           frames.middleRows(inputs.sequenceOffsets[wordIndex],
                                             inputs.getSequenceLength(wordIndex)));
    return examples;
}

void addMaskBias(nn::DenseLayer& mask, double maxBias, int seed)
{
    RandomGenerator random(seed, 1);
    for (float& bias : asSpan(mask.bias))
        bias += static_cast<float>(random.sampleUniform(-maxBias, maxBias));
}

SimulatedStates simulateStates(const TaskDataset& dataset, const Device& device,
                               const ReservoirNodeFactory& makeNode, const Job& job)
{
    std::vector<DriveStatistics> sequenceDrives(dataset.inputs.getSequenceCount());
    const auto makeResult = [&](Matrix states) {
        SimulatedStates result{std::move(states)};
        for (const DriveStatistics& drive : sequenceDrives)
            result.drive += drive;
        return result;
    };
    const auto simulateSequence = [&](ReservoirNode& node, Index sequenceIndex) {
        const Index first = dataset.inputs.sequenceOffsets[sequenceIndex];
        Matrix response(dataset.inputs.getSequenceLength(sequenceIndex), dataset.getNodeCount());
        const bool isCached = dataset.cachedDrive.size() > 0;
        const Matrix computedDrive =
            isCached ? Matrix() : dataset.computeDrive(first, response.rows());
        const float* drive = isCached ? &dataset.cachedDrive(first, 0) : computedDrive.data();
        sequenceDrives[sequenceIndex] =
            simulateWaveform(node, device, dataset.getNodeCount(), {drive, asSpan(response).size()},
                             asSpan(response));
        return response;
    };
    if (dataset.isTimeSeries())
        return makeResult(dataset.poolExamples(simulateSequence(*makeNode(device), 0)));

    const Index wordCount = dataset.inputs.getSequenceCount();
    Matrix states(wordCount, dataset.poolSegmentCount * dataset.getNodeCount());
    parallelFor(
        (wordCount - 1) / wordsPerChunk + 1, job, "Driving the device", [&](Index chunkIndex) {
            const auto node = makeNode(device);
            for (Index wordIndex = chunkIndex * wordsPerChunk;
                 wordIndex < std::min(wordCount, (chunkIndex + 1) * wordsPerChunk); ++wordIndex)
                states.row(wordIndex) =
                    poolWordFrames(dataset, wordIndex, simulateSequence(*node, wordIndex));
        });
    return makeResult(std::move(states));
}

} // namespace oscilab::tasks
