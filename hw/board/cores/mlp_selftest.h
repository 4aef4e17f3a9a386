#pragma once

#include "core/base/job.h"
#include "hw/board/board.h"

namespace oscilab {

struct MlpComparison {
    int exampleCount = 0;
    int trainingCount = 0;
    std::string difference; ///< description of the first mismatch; empty if none
};

/// Compares the perceptron core of `board` with the integer model on random networks, delays and
/// learning rates: every training output, then inference and the weights. Stops at the first
/// mismatch.
MlpComparison compareMlp(const std::shared_ptr<Board>& board, int exampleCount, int seed,
                         const Job& job = {});

} // namespace oscilab
