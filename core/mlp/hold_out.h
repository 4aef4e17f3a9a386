#pragma once

#include "core/math/matrix.h"
#include "core/mlp/settings.h"

namespace oscilab::mlp {

constexpr Index maxHeldOutCount = 2048;
constexpr std::uint64_t heldOutStream = 2;

struct RowSplit {
    std::vector<Index> trainingRows;
    std::vector<Index> heldOutRows;
    bool isByTime = false;
    std::string description; ///< a sentence
};

/// Holds out a fifth of the rows, up to maxHeldOutCount. A random row of a serially correlated
/// table has near copies among the training rows, so HoldOutMethod::Auto holds out the last rows of
/// such a table.
RowSplit splitRows(const Matrix& inputs, const Matrix& targets, HoldOutMethod method, int seed);

} // namespace oscilab::mlp
