#pragma once

#include <QPolygonF>
#include <QRectF>

#include <vector>

// Polylines for exported figures, in pixel coordinates with ascending x.
namespace oscilab {

/// Keeps the first, lowest, highest and last point of each column of `columnWidth`, which draws the
/// same line at that resolution. Returns `points` if they average at most four per column.
QPolygonF reduceToColumns(const QPolygonF& points, double columnWidth);

/// The parts of the polyline `points` inside `area`. Qt's SVG generator ignores a painter's clip.
std::vector<QPolygonF> clipPolyline(const QPolygonF& points, const QRectF& area);

} // namespace oscilab
