#include "widgets/oscillators/grid_view.h"

#include "widgets/colour_map.h"
#include "widgets/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace oscilab {

QImage renderGridImage(onn::Grid grid, std::span<const float> phases, GridShading shading)
{
    const QList<QRgb>& cyclic = getColourTable(ColourMap::Cyclic);
    QImage image(grid.columnCount, grid.rowCount, QImage::Format_RGB32);
    std::ranges::transform(phases, reinterpret_cast<QRgb*>(image.bits()), [&](float phase) {
        const float periodFraction = phase / onn::ticksPerPeriod;
        const int grey = qRound(255 * std::abs(1 - 2 * periodFraction));
        return shading == GridShading::Grey ? qRgb(grey, grey, grey)
                                            : cyclic[qRound(255 * periodFraction)];
    });
    return image;
}

GridView::GridView(GridShading shading) : shading_(shading)
{
    setMinimumSize(24, 24);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GridView::setPhases(onn::Grid grid, std::vector<float> phases)
{
    if (std::exchange(grid_, grid) != grid)
        selectedNeuron_.reset();
    phases_ = std::move(phases);
    update();
}

void GridView::setPhases(onn::Grid grid, onn::PhaseView phases)
{
    setPhases(grid, std::vector<float>(phases.begin(), phases.end()));
}

double GridView::getBorderWidth() const
{
    return shading_ == GridShading::Grey ? 4 : 0;
}

QRectF GridView::getGridRect() const
{
    // An integer cell size in device pixels renders uniformly, but would waste too much space for
    // small cells.
    const double pixelRatio = devicePixelRatioF();
    const double totalMargin = 2 * getBorderWidth() + 2;
    double cellSize =
        pixelRatio * std::min((width() - totalMargin) / std::max(grid_.columnCount, 1),
                              (height() - totalMargin) / std::max(grid_.rowCount, 1));
    if (cellSize >= 6)
        cellSize = std::floor(cellSize);
    const QSizeF size = QSizeF(grid_.columnCount, grid_.rowCount) * cellSize / pixelRatio;
    return {QPointF(std::floor((width() - size.width()) / 2),
                    std::floor((height() - size.height()) / 2)),
            size};
}

QRectF GridView::getCellRect(int neuron) const
{
    const QRectF area = getGridRect();
    const double cellSize = area.width() / grid_.columnCount;
    const auto [row, column] = std::div(neuron, grid_.columnCount);
    return {area.left() + column * cellSize, area.top() + row * cellSize, cellSize, cellSize};
}

QPointF GridView::mapToGrid(QPointF pixel) const
{
    const QRectF area = getGridRect();
    return (pixel - area.topLeft()) * grid_.columnCount / area.width();
}

std::optional<int> GridView::findNeuronAt(QPointF pixel) const
{
    if (phases_.empty() || !getGridRect().adjusted(0, 0, -0.01, -0.01).contains(pixel))
        return std::nullopt;
    const QPointF point = mapToGrid(pixel);
    return static_cast<int>(point.y()) * grid_.columnCount + static_cast<int>(point.x());
}

void GridView::selectNeuron(std::optional<int> neuron)
{
    selectedNeuron_ = neuron;
    update();
    emit selectionChanged();
}

bool GridView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* helpEvent = static_cast<QHelpEvent*>(event);
    QStringList lines{toolTip()};
    if (const auto neuron = findNeuronAt(helpEvent->pos()))
        lines.prepend(
            tr("Neuron %1: phase %2 of 16").arg(*neuron).arg(phases_[*neuron], 0, 'g', 3));
    QToolTip::showText(helpEvent->globalPos(), lines.join('\n').trimmed(), this);
    return true;
}

void GridView::paintEvent(QPaintEvent* /*event*/)
{
    if (phases_.empty())
        return;
    QPainter painter(this);
    const QRectF area = getGridRect();
    const QRectF borderRect = area + QMarginsF(1, 1, 1, 1) * getBorderWidth();
    painter.fillRect(borderRect, Qt::white);
    painter.drawImage(area, renderGridImage(grid_, phases_, shading_));

    if (const double cellSize = area.width() / grid_.columnCount; cellSize >= 6) {
        const QColor lineColour(128, 128, 128, cellSize >= 12 ? 70 : 30);
        for (int column = 1; column < grid_.columnCount; ++column)
            painter.fillRect(QRectF(area.left() + column * cellSize, area.top(), 1, area.height()),
                             lineColour);
        for (int row = 1; row < grid_.rowCount; ++row)
            painter.fillRect(QRectF(area.left(), area.top() + row * cellSize, area.width(), 1),
                             lineColour);
    }
    painter.setPen(hasFocus() ? getTheme().accent : applyAlpha(getTheme().muted, 0.5));
    painter.drawRect(borderRect.adjusted(-1, -1, 0, 0));
    if (selectedNeuron_) {
        painter.setPen(QPen(getTheme().series[1], 2));
        painter.drawRect(getCellRect(*selectedNeuron_));
    }
}

void GridView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && focusPolicy() != Qt::NoFocus)
        selectNeuron(findNeuronAt(event->position()));
}

void GridView::keyPressEvent(QKeyEvent* event)
{
    const int columnDelta = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left);
    const int rowDelta = (event->key() == Qt::Key_Down) - (event->key() == Qt::Key_Up);
    if ((columnDelta == 0 && rowDelta == 0) || phases_.empty())
        return event->ignore();
    if (!selectedNeuron_)
        return selectNeuron(grid_.rowCount / 2 * grid_.columnCount + grid_.columnCount / 2);
    const auto [row, column] = std::div(*selectedNeuron_, grid_.columnCount);
    selectNeuron(std::clamp(row + rowDelta, 0, grid_.rowCount - 1) * grid_.columnCount +
                 std::clamp(column + columnDelta, 0, grid_.columnCount - 1));
}

} // namespace oscilab
