#pragma once

#include "core/plot/figure.h"

class QWidget;

namespace oscilab {

/// Returns the export size stored in QSettings, or the default.
FigureSize loadFigureSize();
void promptForFigureSize(QWidget* parent);

} // namespace oscilab
