#include "widgets/oscillators/drawing_pad.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace oscilab {

DrawingPad::DrawingPad() : GridView(GridShading::Grey)
{
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setContextMenuPolicy(Qt::PreventContextMenu);
}

void DrawingPad::mousePressEvent(QMouseEvent* event)
{
    selectNeuron(std::nullopt);
    mouseMoveEvent(event);
}

void DrawingPad::mouseMoveEvent(QMouseEvent* event)
{
    extendStroke(event->position(),
                 event->buttons().testFlag(Qt::RightButton) ? onn::whitePhase : brushPhase_);
}

void DrawingPad::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    finishStroke();
}

void DrawingPad::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Space || !getSelectedNeuron())
        return GridView::keyPressEvent(event);
    const bool isPainted = getDrawing()[*getSelectedNeuron()] == brushPhase_;
    extendStroke(getCellRect(*getSelectedNeuron()).center(),
                 isPainted ? onn::whitePhase : brushPhase_);
    finishStroke();
}

void DrawingPad::tabletEvent(QTabletEvent* event)
{
    event->accept();
    if (event->type() == QEvent::TabletRelease)
        return finishStroke();
    if (event->pressure() <= 0)
        return;
    const bool erasing = event->pointerType() == QPointingDevice::PointerType::Eraser;
    const double intensity = std::min(2.5 * event->pressure(), 1.0); // saturates at pressure 0.4
    extendStroke(event->position(), erasing ? onn::whitePhase : qCeil(intensity * brushPhase_));
}

void DrawingPad::extendStroke(QPointF pixel, onn::Phase brushPhase)
{
    const onn::Grid size = getGrid();
    if (size.getNeuronCount() == 0)
        return;
    const QPointF end = mapToGrid(pixel);
    const QLineF line(strokeEnd_.value_or(end), end);
    strokeEnd_ = end;

    // The brush diameter is about 1/12 of the grid size, and at least one cell.
    const int brushRadius = std::max(size.rowCount, size.columnCount) / 24;
    std::vector<float> cells = getPhases();
    const int stepCount = qCeil(4 * line.length());
    for (int step = 0; step <= stepCount; ++step) {
        const QPointF point = line.pointAt(stepCount > 0 ? 1.0 * step / stepCount : 0);
        for (int rowOffset = -brushRadius; rowOffset <= brushRadius; ++rowOffset) {
            for (int columnOffset = -brushRadius; columnOffset <= brushRadius; ++columnOffset) {
                const int row = qFloor(point.y()) + rowOffset;
                const int column = qFloor(point.x()) + columnOffset;
                if (rowOffset * rowOffset + columnOffset * columnOffset <=
                        brushRadius * brushRadius + brushRadius &&
                    QRect(0, 0, size.columnCount, size.rowCount).contains(column, row))
                    cells[row * size.columnCount + column] = brushPhase;
            }
        }
    }
    setPhases(size, std::move(cells));
}

void DrawingPad::finishStroke()
{
    if (std::exchange(strokeEnd_, std::nullopt))
        emit strokeFinished();
}

QImage renderTextImage(const QString& text, onn::Grid grid)
{
    QFont font;
    font.setPixelSize(200);
    font.setBold(true);
    QPainterPath outline;
    outline.setFillRule(Qt::WindingFill);
    outline.addText(0, 0, font, text);

    constexpr int pixelsPerCell = 4;
    QImage image(QSize(grid.columnCount, grid.rowCount) * pixelsPerCell, QImage::Format_RGB32);
    image.fill(Qt::white);
    const QRectF bounds = outline.boundingRect();
    if (bounds.isEmpty())
        return image;

    // Scales the text to fill the grid, limiting the distortion so that "I" or "-" does not become
    // a solid block.
    const int margin = std::min(grid.rowCount, grid.columnCount) / 12 * pixelsPerCell;
    const double scaleX = (image.width() - 2 * margin) / bounds.width();
    const double scaleY = (image.height() - 2 * margin) / bounds.height();
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(QRectF(image.rect()).center());
    painter.scale(std::min(scaleX, 1.3 * scaleY), std::min(scaleY, 1.6 * scaleX));
    painter.fillPath(outline.translated(-bounds.center()), Qt::black);
    return image;
}

} // namespace oscilab
