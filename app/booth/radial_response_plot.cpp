#include "app/booth/radial_response_plot.h"

#include <QPainter>

#include <numbers>

namespace oscilab::gui {
namespace {

constexpr double hubRadiusFraction = 0.17; // of the radius
constexpr double radiansPerCycle = 2 * std::numbers::pi;
constexpr std::uint16_t outsideDiscRadius = 0xffff;

} // namespace

RadialResponsePlot::RadialResponsePlot()
{
    resetToIdle();
}

void RadialResponsePlot::resetToIdle()
{
    playing_ = false;
    pendingRings_.clear();
    displayedRings_.resize(ringCount + 1);
    for (auto ring = displayedRings_.rbegin(); ring != displayedRings_.rend(); ++ring) {
        *ring = makeLevelRing(0);
        time_ += 0.25;
    }
}

void RadialResponsePlot::playResponses(const Matrix& responses)
{
    if (responses.size() == 0)
        return resetToIdle();
    playing_ = true;
    pendingRings_.resize(ringCount);
    const Index nodeCount = responses.cols();
    for (int ring = 0; ring < ringCount; ++ring) {
        const auto frame = responses.row((ringCount - 1 - ring) * responses.rows() / ringCount);
        for (int direction = 0; direction < directionCount; ++direction) {
            const double position = 1.0 * direction * nodeCount / directionCount;
            const auto node = static_cast<Index>(position);
            const double fraction = (1 - std::cos(std::numbers::pi * (position - node))) / 2;
            pendingRings_[ring][direction] =
                qRound(255 * std::lerp(frame[node], frame[(node + 1) % nodeCount], fraction));
        }
    }
}

RadialResponsePlot::Ring RadialResponsePlot::makeLevelRing(double level) const
{
    Ring ring;
    for (int direction = 0; direction < directionCount; ++direction) {
        const double angle = radiansPerCycle * direction / directionCount;
        const double modulation =
            std::sin(3 * angle + 1.3 * time_) * std::sin(2 * angle - 0.9 * time_);
        ring[direction] =
            qRound(255 * std::clamp(0.16 + 0.13 * modulation + 0.7 * level, 0.0, 1.0));
    }
    return ring;
}

void RadialResponsePlot::advanceTime(double seconds, double level)
{
    time_ += seconds;
    // Ease out: during playback the speed decreases with the number of remaining rings.
    const double remainingRings = static_cast<double>(pendingRings_.size()) + 1 - phase_;
    phase_ += seconds * (playing_ ? std::min(2.5 * remainingRings, 16.0) : 4 + 14 * level);
    for (; phase_ >= 1; phase_ -= 1) {
        if (playing_ && pendingRings_.empty()) {
            phase_ = 1;
            break;
        }
        std::ranges::shift_right(displayedRings_, 1);
        displayedRings_.front() = playing_ ? pendingRings_.back() : makeLevelRing(level);
        if (playing_)
            pendingRings_.pop_back();
    }
}

void RadialResponsePlot::buildPolarLookup(int side)
{
    polarLookup_.clear();
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const double x = (2.0 * column + 1) / side - 1;
            const double y = (2.0 * row + 1) / side - 1;
            const double radius = (std::hypot(x, y) - hubRadiusFraction) / (1 - hubRadiusFraction);
            const int direction =
                qFloor((std::atan2(-x, y) / radiansPerCycle + 0.5) * directionCount);
            polarLookup_.push_back({radius < 0 || radius >= 1
                                        ? outsideDiscRadius
                                        : static_cast<std::uint16_t>(256 * ringCount * radius),
                                    static_cast<std::uint16_t>(direction % directionCount)});
        }
    }
}

void RadialResponsePlot::drawPlot(QPainter& painter, const QRectF& area)
{
    QImage& image = layer_.beginFrame(painter, area);
    const int side = std::min(image.width(), image.height());
    if (std::ssize(polarLookup_) != side * side)
        buildPolarLookup(side);
    std::array<QRgb, 256> colours{};
    for (int strength = 0; strength < 256; ++strength)
        colours[strength] = getGlowColour(strength / 255.0).rgb();

    const int pitch = qRound(side / 2.0 * (1 - hubRadiusFraction) / ringCount); // in pixels
    const int shift = qRound(256 * (1 - phase_));
    for (int row = 0; row < side; ++row) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(row));
        for (int column = 0; column < side; ++column) {
            const PolarCoordinate polar = polarLookup_[row * side + column];
            if (polar.radius == outsideDiscRadius)
                continue;
            const int position = polar.radius + shift;
            const int strength = displayedRings_[position >> 8][polar.direction];
            const int edgeDistance = 10 + strength * 108 / 256 - std::abs((position & 255) - 128);
            const int coverage = std::clamp(edgeDistance * pitch + 128, strength / 8, 256);
            const int fade = std::min({256, 2 * polar.radius, 256 * ringCount - polar.radius});
            line[column] = applyOpacity(colours[strength], coverage * fade / 256);
        }
    }
    layer_.finishFrame(painter);

    // The hub depicts the device: a magnetic moment precessing in its nanopillar.
    const double hubRadius = 0.8 * hubRadiusFraction * area.width() / 2;
    painter.setPen(QPen(getGlowColour(0), 4));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(area.center(), hubRadius, hubRadius);
    painter.setPen(Qt::NoPen);
    for (int age = 9; age >= 0; --age) {
        const double angle = 5 * time_ - 0.33 * age;
        painter.setBrush(getGlowColour(1 - age / 9.0));
        painter.drawEllipse(area.center() +
                                0.55 * hubRadius * QPointF(std::cos(angle), std::sin(angle)),
                            11.0 - age, 11.0 - age);
    }
}

} // namespace oscilab::gui
