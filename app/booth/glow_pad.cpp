#include "app/booth/glow_pad.h"

#include "app/booth/glow.h"
#include "widgets/theme.h"

#include <QEvent>
#include <QPainter>

#include <numbers>

namespace oscilab::gui {
namespace {

constexpr int spriteShadeCount = 33;
constexpr int spritePulseCount = 8;
constexpr double spriteSizeInCells = 1.6; // including the halo

} // namespace

void GlowPad::setTime(double seconds)
{
    time_ = seconds;
    update();
}

void GlowPad::extendStroke(QPointF point)
{
    const QRectF area = getCellRect(0) | getCellRect(getGrid().getNeuronCount() - 1);
    DrawingPad::extendStroke(area.topLeft() + point * area.width(), onn::blackPhase);
}

bool GlowPad::event(QEvent* event)
{
    return event->type() == QEvent::ToolTip || DrawingPad::event(event);
}

void GlowPad::buildSprites(double cellSize)
{
    const double pixelRatio = devicePixelRatioF();
    if (const std::pair cacheKey(cellSize * pixelRatio, getTheme().dark);
        std::exchange(spriteCacheKey_, cacheKey) == cacheKey)
        return;
    sprites_.clear();
    const int side = qCeil(spriteSizeInCells * cellSize * pixelRatio);
    for (int i = 0; i < spriteShadeCount * spritePulseCount; ++i) {
        const auto [shadeIndex, pulseIndex] = std::div(i, spritePulseCount);
        const double intensity = shadeIndex / (spriteShadeCount - 1.0);
        const double radius = cellSize * pixelRatio *
                              (0.1 + 0.31 * intensity + 0.05 * pulseIndex / (spritePulseCount - 1));
        const QColor colour = shadeIndex == 0
                                  ? applyAlpha(getTheme().muted, 0.22 + 0.03 * pulseIndex)
                                  : getGlowColour(1.25 * (1 - intensity));
        QImage& sprite = sprites_.emplace_back(side, side, QImage::Format_ARGB32_Premultiplied);
        sprite.fill(0);
        QPainter painter(&sprite);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const QPointF centre(side / 2.0, side / 2.0);
        QRadialGradient halo(centre, side / 2.0);
        halo.setColorAt(0.3, applyAlpha(colour, 0.42 * intensity));
        halo.setColorAt(1, applyAlpha(colour, 0));
        painter.fillRect(sprite.rect(), halo);
        painter.setBrush(colour);
        painter.drawEllipse(centre, radius, radius);
    }
}

void GlowPad::paintEvent(QPaintEvent* /*event*/)
{
    if (getPhases().empty())
        return;
    const QRectF firstCell = getCellRect(0);
    buildSprites(firstCell.width());
    const double pixelRatio = devicePixelRatioF();
    QPainter painter(this);
    painter.scale(1 / pixelRatio, 1 / pixelRatio);
    for (int neuron = 0; neuron < getGrid().getNeuronCount(); ++neuron) {
        const auto [row, column] = std::div(neuron, getGrid().columnCount);
        const double phaseCycles = getPhases()[neuron] / onn::ticksPerPeriod;
        const double oscillation = std::sin(2 * std::numbers::pi * (0.6 * time_ - phaseCycles));
        const QImage& sprite =
            sprites_[qRound((1 - std::abs(1 - 2 * phaseCycles)) * (spriteShadeCount - 1)) *
                         spritePulseCount +
                     qRound((oscillation + 1) / 2 * (spritePulseCount - 1))];
        const QPointF centre =
            pixelRatio * (firstCell.center() + firstCell.width() * QPointF(column, row));
        painter.drawImage((centre - QRectF(sprite.rect()).center()).toPoint(), sprite);
    }
}

} // namespace oscilab::gui
