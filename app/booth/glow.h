#pragma once

#include <QImage>

#include <functional>

class QPainter;

namespace oscilab::gui {

/// Samples the booth's gradient at `position`: cyan at 0, through violet, to amber at 1. Colour is
/// never the only encoding: size or position carries the same information.
QColor getGlowColour(double position);

/// Scales the premultiplied `colour` by `opacity`, in [0, 256].
inline QRgb applyOpacity(QRgb colour, unsigned opacity)
{
    return ((colour & 0xff00ff) * opacity >> 8 & 0xff00ff) |
           ((colour >> 8 & 0xff00ff) * opacity & 0xff00ff00);
}

/// A transparent image at device resolution, for content that changes on every frame. QPainter
/// takes milliseconds to stroke one wide antialiased curve; this takes microseconds.
class GlowLayer {
public:
    /// Clears the image and resizes it to cover `area`, in the coordinates of `painter`.
    QImage& beginFrame(const QPainter& painter, const QRectF& area);

    /// Draws a curve with a halo. `evaluateCurve` maps x in [0, 1] to y in [-1, 1], with y upwards;
    /// `width` is in painter coordinates.
    void addCurve(const std::function<double(double)>& evaluateCurve, const QColor& colour,
                  double width);

    void finishFrame(QPainter& painter) const;

private:
    QImage image_;
    QRectF area_;
};

} // namespace oscilab::gui
