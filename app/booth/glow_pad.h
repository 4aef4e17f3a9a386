#pragma once

#include "widgets/oscillators/drawing_pad.h"

namespace oscilab::gui {

/// A DrawingPad that renders cells as glowing dots: small and dim at the background phase, large
/// and bright at the foreground phase, and in warm colours in between.
class GlowPad : public DrawingPad {
public:
    /// Sets the time of the pulse animation.
    void setTime(double seconds);

    /// Extends the current stroke to `point`, in the unit square with y downwards.
    void extendStroke(QPointF point);
    using DrawingPad::finishStroke;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void buildSprites(double cellSize);

    double time_ = 0;
    std::vector<QImage> sprites_;            ///< one per shade and pulse step
    std::pair<double, bool> spriteCacheKey_; ///< cell size in device pixels, and Theme::dark
};

} // namespace oscilab::gui
