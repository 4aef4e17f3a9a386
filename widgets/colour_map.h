#pragma once

#include <QColor>

namespace oscilab {

/// All maps are uniform in lightness and safe for colour-vision deficiencies.
enum class ColourMap {
    Sequential, ///< viridis
    Heat,       ///< magma
    Diverging,  ///< blue, light at the midpoint, red
    Cyclic,     ///< for phase: light at 0 and 1, dark at 0.5
};

/// 256 colours, from the lowest value to the highest.
const QList<QRgb>& getColourTable(ColourMap map);

/// `position` is in [0, 1].
QColor sampleColourMap(ColourMap map, double position);

} // namespace oscilab
