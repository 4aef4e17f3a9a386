#pragma once

#include "core/reservoir/device.h"
#include "widgets/bar_list.h"
#include "widgets/plot_content.h"

// Displays a device's threshold and drive limit, on every page that plots a drive.
namespace oscilab::gui {

constexpr int thresholdColour = 2;
constexpr int driveLimitColour = 3;

/// Draws the threshold and the drive limit across `content`, a plot of the input in mV, if they are
/// within its y range. Only these lines are in the legend.
void addDriveLevels(PlotContent& content, const Device& device);

/// The fractions below the threshold and clipped; each only if `device` has that level.
std::vector<BarItem> makeDriveBars(const DriveStatistics& drive, const Device& device);

} // namespace oscilab::gui
