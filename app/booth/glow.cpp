#include "app/booth/glow.h"

#include "widgets/theme.h"

#include <QPainter>

#include <cmath>

namespace oscilab::gui {

QColor getGlowColour(double position)
{
    static constexpr std::array<QRgb, 5> darkStops{0x35e0e6, 0x5b9dff, 0xa97bff, 0xff6fae,
                                                   0xffc457};
    static constexpr std::array<QRgb, 5> lightStops{0x088392, 0x2a62d6, 0x7a3fdc, 0xd42f7c,
                                                    0xd97706};
    const auto& stops = getTheme().dark ? darkStops : lightStops;
    const double stopPosition = (position > 0 ? std::min(position, 1.0) : 0) * (stops.size() - 1);
    const int lowerIndex = std::min<int>(qFloor(stopPosition), stops.size() - 2);
    const int upperWeight = qRound(256 * (stopPosition - lowerIndex));
    return QColor::fromRgb(applyOpacity(stops[lowerIndex], 256 - upperWeight) +
                           applyOpacity(stops[lowerIndex + 1], upperWeight));
}

QImage& GlowLayer::beginFrame(const QPainter& painter, const QRectF& area)
{
    area_ = area;
    const QSize pixels = painter.deviceTransform().mapRect(area).size().toSize().expandedTo({1, 1});
    if (image_.size() != pixels)
        image_ = QImage(pixels, QImage::Format_ARGB32_Premultiplied);
    image_.fill(0);
    return image_;
}

void GlowLayer::addCurve(const std::function<double(double)>& evaluateCurve, const QColor& colour,
                         double width)
{
    constexpr int columnsPerPoint = 4;
    const int columnCount = image_.width();
    const int rowCount = image_.height();
    const auto coreRadius = static_cast<float>(width / 2 * columnCount / area_.width());
    const float haloRadius = 3.5F * coreRadius + 1;
    const auto computeRow = [&](int column) {
        return static_cast<float>(rowCount / 2.0 - (rowCount / 2.0 - haloRadius) *
                                                       evaluateCurve(1.0 * column / columnCount));
    };
    const QRgb foreground = qPremultiply(colour.rgba());
    auto* pixels = reinterpret_cast<QRgb*>(image_.bits());

    float nextRow = computeRow(0);
    for (int firstColumn = 0; firstColumn < columnCount; firstColumn += columnsPerPoint) {
        const float startRow = std::exchange(nextRow, computeRow(firstColumn + columnsPerPoint));
        const float slope = (nextRow - startRow) / columnsPerPoint;
        const float distancePerRow =
            1 / std::hypot(1.0F, slope); // normal distance per row of offset
        const float rowRadius = haloRadius * std::min(1 / distancePerRow, 3.0F) + std::abs(slope);
        for (int column = firstColumn;
             column < std::min(firstColumn + columnsPerPoint, columnCount); ++column) {
            const float centreRow = startRow + slope * static_cast<float>(column - firstColumn);
            const int endRow = std::min(rowCount, static_cast<int>(centreRow + rowRadius) + 1);
            for (int row = std::max(0, static_cast<int>(centreRow - rowRadius)); row < endRow;
                 ++row) {
                const float distance =
                    std::abs(static_cast<float>(row) - centreRow) * distancePerRow;
                const float haloIntensity = std::max(1 - distance / haloRadius, 0.0F);
                const float coverage = std::clamp(coreRadius + 0.5F - distance,
                                                  0.4F * haloIntensity * haloIntensity, 1.0F);
                const QRgb sourcePixel =
                    applyOpacity(foreground, static_cast<unsigned>(256 * coverage));
                QRgb& pixel = pixels[row * columnCount + column];
                pixel = sourcePixel + applyOpacity(pixel, 256 - qAlpha(sourcePixel));
            }
        }
    }
}

void GlowLayer::finishFrame(QPainter& painter) const
{
    // Blit at 1:1, which is many times faster than a scale factor close to 1.
    const double pixelRatio = painter.device()->devicePixelRatioF();
    const QPointF topLeft = painter.transform().map(area_.topLeft());
    painter.save();
    painter.setTransform(QTransform::fromScale(1 / pixelRatio, 1 / pixelRatio));
    painter.drawImage((topLeft * pixelRatio).toPoint(), image_);
    painter.restore();
}

} // namespace oscilab::gui
