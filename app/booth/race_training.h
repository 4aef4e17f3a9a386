#pragma once

#include "core/base/job.h"
#include "core/base/random.h"
#include "core/experiment/backend.h"

#include <array>

namespace oscilab::gui {

/// Heights of the race's bars, each in [-1, 1].
using BarHeights = std::array<float, 16>;

/// Maximum distance at which a bar counts as on target, for both the visitor and the network.
constexpr float barTargetTolerance = 0.1F;

BarHeights generateBarTargets(RandomGenerator& random);
int countBarsOnTarget(const BarHeights& bars, const BarHeights& targets);

/// Record of an MLP learning the Fourier transform from its initial weights. The bars are its
/// output for a held-out signal whose spectrum equals the targets.
struct RaceTrainingRun {
    static constexpr int examplesPerFrame = 16;

    std::vector<BarHeights> frames; ///< from 0 examples until all bars are on target
    double elapsedSeconds = 0;      ///< training time

    int getExampleCount() const { return (static_cast<int>(frames.size()) - 1) * examplesPerFrame; }
    BarHeights interpolateBars(double exampleCount) const;
};

/// Steps the lab's trainer directly, because run(MlpConfig) can neither run inference between
/// frames nor stop when the bars are on target.
RaceTrainingRun trainRaceNetwork(const BarHeights& targets, int seed, const Backend& backend,
                                 const Job& job);

} // namespace oscilab::gui
