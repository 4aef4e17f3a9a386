#pragma once

#include "core/math/matrix.h"

#include <limits>
#include <vector>

// Connectionist temporal classification (A. Graves and others, 2006). Each frame has one
// probability per class, and the last class is the blank.
namespace oscilab::nn {

/// One symbol of a target sequence, and the frames in which it may be emitted.
struct CtcSymbol {
    int classIndex = 0;
    Index firstFrame = 0;
    Index lastFrame = std::numeric_limits<Index>::max();
};

struct CtcAlignment {
    double logLikelihood = 0; ///< -infinity if the target does not fit in the frames
    /// The posterior of each class in each frame, given the target. The gradient of -logLikelihood
    /// with respect to the logits is the probabilities minus this.
    Matrix occupancy;
};

/// Sums over all alignments of `target`, by the forward-backward algorithm. If there is none, the
/// occupancy equals `probabilities`.
CtcAlignment alignCtcTarget(const Matrix& probabilities, std::span<const CtcSymbol> target);

} // namespace oscilab::nn
