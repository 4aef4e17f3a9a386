#pragma once

#include "core/plot/figure.h"
#include "widgets/plot.h"

namespace oscilab {

/// Converts `figure`, assigning curve colours and the heat map's value range. Fractions
/// become percentages.
PlotContent toPlotContent(const Figure& figure);

/// Displays `figure` in `plot`, including its axis titles.
void showFigure(Plot& plot, const Figure& figure);

} // namespace oscilab
