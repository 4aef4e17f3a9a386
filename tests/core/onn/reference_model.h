#pragma once

#include "core/base/random.h"
#include "core/onn/engine.h"
#include "core/onn/learning.h"

/// A scalar reference implementation of docs/oscillators.md, against which backend are tested.
namespace oscilab::testing {

/// Sums every input at every tick.
onn::Trace computeReferenceTrace(const onn::Weights& weights, onn::Phases cue,
                                 const onn::RecallSettings& settings);

/// Updates the full weight matrix at every step.
onn::Weights learnReferenceWeights(const std::vector<onn::Pattern>& patterns, onn::Rule rule,
                                   bool scalesRows = false);

/// Asymmetric weights in [-maxMagnitude, maxMagnitude], including the diagonal.
onn::Weights generateRandomWeights(int neuronCount, int maxMagnitude, RandomGenerator& random);

/// Each phase is one of `levelCount` evenly spaced values: 2 gives binary phases, 16 gives all
/// phases.
onn::Phases generateRandomPhases(int count, int levelCount, RandomGenerator& random);

} // namespace oscilab::testing
