#pragma once

#include "core/plot/figure.h"
#include "core/reservoir_lab/score.h"

// Figures and display text for a device and a task's result.
namespace oscilab::tasks {

/// Plots the readout's output, its target, and the `baseline` output with no reservoir.
Figure makeOutputFigure(const TaskDataset& dataset, const Predictions& reservoir,
                        const Predictions& baseline);

/// Plots each node's state minus its mean, since the mask bias would dominate the colour scale.
Figure makeStatesFigure(const TaskDataset& dataset, const Matrix& states, Index firstExample);

/// "NRMSE", "Memory capacity" or "Accuracy".
std::string getLabel(ScoreMetric metric);

/// "0.081", "42.5" or "97.3 %".
std::string formatScore(ScoreMetric metric, double score);

/// The names of the vertical lines of makeResponseCurveFigure().
inline constexpr auto thresholdCurveName = "threshold";
inline constexpr auto driveLimitCurveName = "drive limit";

/// Plots the steady-state response, and highlights the range from `minDrive` to `maxDrive` after
/// clipping. Marks the threshold and the drive limit where they are in the plotted range.
Figure makeResponseCurveFigure(const Device& device, double minDrive, double maxDrive);

/// The input, then the steady-state target and the transient.
std::array<Figure, 2> makeTransientFigures(const Device& device, std::span<const float> signal);

} // namespace oscilab::tasks
