#pragma once

#include "widgets/oscillators/grid_view.h"

namespace oscilab {

/// An editable grid with mouse, touch, stylus and keyboard (arrow keys and Space) input. The right
/// button and the stylus eraser draw white, and low stylus pressure draws a lighter grey.
class DrawingPad : public GridView {
    Q_OBJECT

public:
    DrawingPad();

    /// `brushPhase` is from 0 (white) to 8 (black).
    void setBrushPhase(onn::Phase brushPhase) { brushPhase_ = brushPhase; }
    onn::Phases getDrawing() const { return {getPhases().begin(), getPhases().end()}; }

signals:
    void strokeFinished();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void tabletEvent(QTabletEvent* event) override;

    void extendStroke(QPointF pixel, onn::Phase brushPhase);
    void finishStroke();

private:
    onn::Phase brushPhase_ = onn::blackPhase;
    std::optional<QPointF> strokeEnd_; ///< in cells
};

/// Renders `text` (one or two characters) in the application's bold font, scaled to fill an image
/// with the aspect ratio of `grid`.
QImage renderTextImage(const QString& text, onn::Grid grid);

} // namespace oscilab
