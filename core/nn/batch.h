#pragma once

#include "core/math/matrix.h"

#include <vector>

namespace oscilab::nn {

/// Frame sequences, concatenated row-wise.
struct Batch {
    Matrix values;                      ///< one row per frame
    std::vector<Index> sequenceOffsets; ///< first row of each sequence, then the row count
    std::vector<float> loudness;        ///< per frame, positive; weights for SegmentPool

    /// A batch of one sequence. Missing `loudness` entries default to 1.
    static Batch fromSequence(Matrix values, std::vector<float> loudness = {})
    {
        const Index frameCount = values.rows();
        loudness.resize(frameCount, 1);
        return {std::move(values), {0, frameCount}, std::move(loudness)};
    }

    /// A batch in which each row of `values` is a sequence of length 1.
    static Batch fromRows(Matrix values)
    {
        Batch batch = fromSequence(std::move(values));
        batch.sequenceOffsets.clear();
        for (Index row = 0; row <= batch.values.rows(); ++row)
            batch.sequenceOffsets.push_back(row);
        return batch;
    }

    Index getSequenceCount() const { return std::ssize(sequenceOffsets) - 1; }
    Index getSequenceLength(Index sequenceIndex) const
    {
        return sequenceOffsets[sequenceIndex + 1] - sequenceOffsets[sequenceIndex];
    }

    /// A batch with the same sequence offsets and loudness, holding `newValues`.
    Batch copyWithValues(Matrix newValues) const
    {
        return {std::move(newValues), sequenceOffsets, loudness};
    }
};

} // namespace oscilab::nn
