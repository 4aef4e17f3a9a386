// Layers that combine frames.
#include "core/nn/layer_kernels.h"
#include "core/nn/layers.h"

namespace oscilab::nn {
namespace {

/// Returns the output batch of `stack` for `input`, without values, and the input row of each tap
/// of each output frame.
std::pair<Batch, std::vector<Index>> computeStackLayout(const FrameStack& stack, const Batch& input)
{
    Batch output{{}, {0}};
    std::vector<Index> sourceRows;
    const Index tapSpan = (stack.tapCount - 1) * stack.spacing;
    for (Index s = 0; s < input.getSequenceCount(); ++s) {
        const Index firstRow = input.sequenceOffsets[s];
        const Index lastRow = input.sequenceOffsets[s + 1] - 1;
        const Index lastCentre = stack.centred ? lastRow : std::max(firstRow, lastRow - tapSpan);
        for (Index row = firstRow; row <= lastCentre; row += stack.stride) {
            const Index start = row + stack.getFirstTapOffset();
            for (int tap = 0; tap < stack.tapCount; ++tap)
                sourceRows.push_back(std::clamp(start + tap * stack.spacing, firstRow, lastRow));
            output.loudness.push_back(input.loudness[row]);
        }
        output.sequenceOffsets.push_back(std::ssize(output.loudness));
    }
    return {std::move(output), std::move(sourceRows)};
}

/// Calls visit(first input row, row count, output row) for each pooling window. A sequence shorter
/// than `pool.size` is one window.
void forEachPool(const MaxPool& pool, const Batch& input, const auto& visit)
{
    Index outputRow = 0;
    for (Index s = 0; s < input.getSequenceCount(); ++s) {
        const Index rowCount = std::min<Index>(pool.size, input.getSequenceLength(s));
        for (Index firstRow = input.sequenceOffsets[s];
             firstRow + rowCount <= input.sequenceOffsets[s + 1]; firstRow += rowCount)
            visit(firstRow, rowCount, outputRow++);
    }
}

/// Segments x frames: the fraction of each frame assigned to each segment; columns sum to 1.
Matrix computeSegmentFractions(int segmentCount, std::span<const float> loudness)
{
    const float total = asRowVector(loudness).sum();
    Matrix fractions = Matrix::Zero(segmentCount, std::ssize(loudness));
    float cumulativeLoudness = 0;
    for (Index frame = 0; frame < fractions.cols(); cumulativeLoudness += loudness[frame++]) {
        const float position =
            (cumulativeLoudness + loudness[frame] / 2) / total * segmentCount - 0.5F;
        const float clampedPosition = std::clamp<float>(position, 0, segmentCount - 1);
        for (int segment = 0; segment < segmentCount; ++segment)
            fractions(segment, frame) = std::max(0.0F, 1 - std::abs(clampedPosition - segment));
    }
    return fractions;
}

std::span<const float> getSequenceLoudness(const Batch& batch, Index sequenceIndex)
{
    return std::span(batch.loudness)
        .subspan(batch.sequenceOffsets[sequenceIndex], batch.getSequenceLength(sequenceIndex));
}

/// Segments x frames: the weight of each frame in each segment's mean.
Matrix computePoolingWeights(int segmentCount, std::span<const float> loudness)
{
    const auto weights = asRowVector(loudness);
    return computeSegmentFractions(segmentCount, loudness) *
           (segmentCount / weights.sum() * weights).asDiagonal();
}

} // namespace

Batch FrameStack::runForward(const Batch& input, const ExecutionContext& /*context*/,
                             LayerTape& /*tape*/) const
{
    auto [output, sourceRows] = computeStackLayout(*this, input);
    const Index width = input.values.cols();
    output.values.resize(output.sequenceOffsets.back(), tapCount * width);
    for (std::size_t i = 0; i < sourceRows.size();) {
        // Consecutive frames are copied in one call.
        const bool isContiguous = i % tapCount == 0 && spacing == 1 &&
                                  sourceRows[i + tapCount - 1] - sourceRows[i] == tapCount - 1;
        const Index count = isContiguous ? tapCount : 1;
        std::copy_n(&input.values(sourceRows[i], 0), count * width,
                    output.values.data() + i * width);
        i += count;
    }
    return std::move(output);
}

Matrix FrameStack::runBackward(const Batch& input, Matrix&& gradient,
                               const ExecutionContext& /*context*/, LayerTape& /*tape*/) const
{
    const Index width = input.values.cols();
    Matrix result = Matrix::Zero(input.values.rows(), width);
    const float* tapGradient = gradient.data();
    for (const Index sourceRow : computeStackLayout(*this, input).second) {
        result.row(sourceRow) += Eigen::Map<const RowVector>(tapGradient, width);
        tapGradient += width;
    }
    return result;
}

Batch MaxPool::runForward(const Batch& input, const ExecutionContext& /*context*/,
                          LayerTape& /*tape*/) const
{
    Batch output{{}, {0}};
    for (Index s = 0; s < input.getSequenceCount(); ++s)
        output.sequenceOffsets.push_back(output.sequenceOffsets.back() +
                                         std::max<Index>(1, input.getSequenceLength(s) / size));
    output.values.resize(output.sequenceOffsets.back(), input.values.cols());
    forEachPool(*this, input, [&](Index firstRow, Index rowCount, Index row) {
        output.values.row(row) = input.values.row(firstRow);
        for (Index otherRow = firstRow + 1; otherRow < firstRow + rowCount; ++otherRow)
            output.values.row(row) = output.values.row(row).cwiseMax(input.values.row(otherRow));
        output.loudness.push_back(input.loudness[firstRow]);
    });
    return output;
}

Matrix MaxPool::runBackward(const Batch& input, Matrix&& gradient,
                            const ExecutionContext& /*context*/, LayerTape& /*tape*/) const
{
    Matrix result = Matrix::Zero(input.values.rows(), input.values.cols());
    forEachPool(*this, input, [&](Index firstRow, Index rowCount, Index row) {
        routeGradientToMax(&input.values(firstRow, 0), rowCount, result.cols(), &gradient(row, 0),
                           &result(firstRow, 0));
    });
    return result;
}

Batch SegmentPool::runForward(const Batch& input, const ExecutionContext& /*context*/,
                              LayerTape& /*tape*/) const
{
    const Index width = input.values.cols();
    Matrix pooled(input.getSequenceCount(), segmentCount * width);
    for (Index s = 0; s < input.getSequenceCount(); ++s)
        multiplyMatrices(
            asMatrixView(computePoolingWeights(segmentCount, getSequenceLoudness(input, s))),
            asMatrixView(
                input.values.middleRows(input.sequenceOffsets[s], input.getSequenceLength(s))),
            &pooled(s, 0), width);
    return Batch::fromRows(std::move(pooled));
}

Matrix SegmentPool::runBackward(const Batch& input, Matrix&& gradient,
                                const ExecutionContext& /*context*/, LayerTape& /*tape*/) const
{
    const Index width = input.values.cols();
    Matrix result(input.values.rows(), width);
    for (Index s = 0; s < input.getSequenceCount(); ++s)
        multiplyMatrices(
            asMatrixView(computePoolingWeights(segmentCount, getSequenceLoudness(input, s)))
                .toTransposed(),
            {&gradient(s, 0), segmentCount, width, width}, &result(input.sequenceOffsets[s], 0),
            width);
    return result;
}

Batch SegmentPool::expandPerFrame(const Batch& input) const
{
    const Index width = input.values.cols();
    Matrix expanded(input.values.rows(), segmentCount * width);
    for (Index s = 0; s < input.getSequenceCount(); ++s) {
        const Matrix fractions =
            segmentCount * computeSegmentFractions(segmentCount, getSequenceLoudness(input, s));
        for (Index frame = 0, row = input.sequenceOffsets[s]; frame < fractions.cols();
             ++frame, ++row)
            for (int segment = 0; segment < segmentCount; ++segment)
                expanded.row(row).segment(segment * width, width) =
                    fractions(segment, frame) * input.values.row(row);
    }
    return Batch::fromRows(std::move(expanded));
}

} // namespace oscilab::nn
