#include "app/gui/shell/drive_display.h"

#include <cmath>

namespace oscilab::gui {

void addDriveLevels(PlotContent& content, const Device& device)
{
    const Interval x = content.getXExtent();
    const Interval y = content.getYExtent();
    for (Trace& trace : content.traces)
        trace.inLegend = false;
    const auto addLevel = [&](const QString& name, double drive, int colour) {
        const auto levelMv = static_cast<float>(drive * device.stno.amplitudeMv);
        if (levelMv < y.low || levelMv > y.high)
            return;
        content.traces.push_back(
            {name, {levelMv, levelMv}, x.low, x.high - x.low, colour, Trace::Style::Dashed});
        content.legend = true;
    };
    addLevel(QObject::tr("threshold"), device.getThresholdDrive().value_or(HUGE_VAL),
             thresholdColour);
    for (const float drive : {-device.getDriveLimit(), device.getDriveLimit()})
        addLevel(QObject::tr("drive limit"), drive, driveLimitColour);
    // The legend needs room above the traces.
    content.yRange = {y.low, std::lerp(y.low, y.high, content.legend ? 1.2 : 1)};
}

std::vector<BarItem> makeDriveBars(const DriveStatistics& drive, const Device& device)
{
    std::vector<BarItem> bars;
    const auto addBar = [&](const QString& name, double fraction) {
        const bool roundsToZero = fraction > 0 && fraction < 5e-4;
        bars.push_back({name, fraction,
                        roundsToZero ? "< 0.1 %" : QString("%1 %").arg(100 * fraction, 0, 'f', 1),
                        fraction > 0});
    };
    if (device.getThresholdDrive())
        addBar(QObject::tr("below threshold"), drive.getBelowThresholdFraction());
    if (device.driveLimitMv > 0)
        addBar(QObject::tr("clipped at %1 mV").arg(device.driveLimitMv),
               drive.getClippedFraction());
    return bars;
}

} // namespace oscilab::gui
