#include "widgets/level_meter.h"

#include "widgets/theme.h"

#include <QPainter>

#include <cmath>

namespace oscilab {
namespace {

constexpr int meterSegmentCount = 20;
constexpr int meterSegmentPitch = 6;
constexpr double decibelsPerSegment = 3;

} // namespace

LevelMeter::LevelMeter()
{
    setFixedSize(meterSegmentCount * meterSegmentPitch, 10);
    setToolTip(QObject::tr("Microphone level, from -60 dB to full scale"));
}

void LevelMeter::setLevel(double peak)
{
    const double decibels = 20 * std::log10(std::max(peak, 1e-6));
    const int activeCount =
        std::max(0, meterSegmentCount + static_cast<int>(decibels / decibelsPerSegment));
    if (std::exchange(activeSegmentCount_, activeCount) != activeCount)
        update();
}

void LevelMeter::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    for (int segmentIndex = 0; segmentIndex < meterSegmentCount; ++segmentIndex) {
        const QColor& activeColour =
            segmentIndex == meterSegmentCount - 1 ? getTheme().danger : getTheme().accent;
        painter.fillRect(segmentIndex * meterSegmentPitch, 0, meterSegmentPitch - 2, height(),
                         segmentIndex < activeSegmentCount_ ? activeColour : getTheme().border);
    }
}

} // namespace oscilab
