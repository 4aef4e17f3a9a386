#include "app/gui/training/take_strip.h"

#include "core/math/matrix.h"
#include "widgets/theme.h"

#include <QPainter>

#include <algorithm>
#include <ranges>

namespace oscilab::gui {
namespace {

constexpr int liveBarCount = 400;
constexpr int liveBarsPerSecond = 100;
constexpr int thumbnailBarCount = 60;
constexpr std::size_t maxTakeCount = 24;
constexpr double waveformHeight = 48;
constexpr QSizeF thumbnailSize(64, 30);
constexpr double thumbnailGap = 6;

/// The peak magnitude of each of `barCount` equal parts of `samples`.
std::vector<float> computePeaks(std::span<const float> samples, std::size_t barCount)
{
    std::vector<float> peaks(barCount);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        float& peak = peaks[index * barCount / samples.size()];
        peak = std::max(peak, std::abs(samples[index]));
    }
    return peaks;
}

} // namespace

TakeStrip::TakeStrip() : liveBars_(liveBarCount)
{
    setObjectName("takes");
    setAccessibleName(tr("The live waveform and the latest takes"));
    setFixedHeight(qRound(waveformHeight + thumbnailGap + thumbnailSize.height()) +
                   fontMetrics().height());
}

void TakeStrip::appendLiveSamples(const AudioBuffer& chunk)
{
    if (!isVisible())
        return;
    for (const float peak :
         computePeaks(chunk.samples,
                      std::max(1L, std::lround(chunk.getDurationSeconds() * liveBarsPerSecond))))
        liveBars_.emplace_back(peak, isRecording_);
    liveBars_.erase(liveBars_.begin(), liveBars_.end() - liveBarCount);
    update();
}

void TakeStrip::addTake(const QString& label, const AudioBuffer& sound)
{
    Take& take = takes_.emplace_front(label);
    for (const float peak : computePeaks(sound.samples, thumbnailBarCount))
        take.bars.emplace_back(peak, true);
    takes_.resize(std::min(takes_.size(), maxTakeCount));
    update();
}

void TakeStrip::clearTakes()
{
    takes_.clear();
    update();
}

void TakeStrip::drawBars(QPainter& painter, const QRectF& area, const std::vector<Bar>& bars)
{
    constexpr float minFullScale = 0.03F; // so that background noise stays small
    const float fullScale = std::max(std::ranges::max(bars, {}, &Bar::peak).peak, minFullScale);
    const double pitch = area.width() / static_cast<double>(bars.size());
    painter.fillRect(area, applyAlpha(getTheme().border, 0.3));
    for (const auto& [index, bar] : std::views::enumerate(bars)) {
        const double height = std::max(1.0, area.height() * bar.peak / fullScale);
        painter.fillRect(QRectF(area.left() + pitch * index, area.center().y() - height / 2,
                                std::max(pitch, 1.0), height),
                         bar.isRecorded ? getTheme().series[0] : getTheme().muted);
    }
}

void TakeStrip::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    drawBars(painter, {0, 0, static_cast<double>(width()), waveformHeight}, liveBars_);
    painter.setPen(getTheme().muted);
    QRectF area({0, waveformHeight + thumbnailGap}, thumbnailSize);
    for (const Take& take : takes_) {
        if (area.right() > width())
            break;
        drawBars(painter, area, take.bars);
        painter.drawText(
            area.translated(0, area.height()), Qt::AlignHCenter | Qt::AlignTop,
            fontMetrics().elidedText(take.label, Qt::ElideRight, qRound(area.width())));
        area.translate(area.width() + thumbnailGap, 0);
    }
}

} // namespace oscilab::gui
