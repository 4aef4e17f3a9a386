#pragma once

#include "app/gui/shell/run_comparison.h"
#include "core/plot/export_request.h"
#include "widgets/report.h"

namespace oscilab::gui {

/// Builds a report with the results, overlaid figures and settings of the runs. GUI thread only.
Report buildReport(const RunComparison& comparison, const FigureSize& size);

void exportRuns(const ExportRequest& request);

} // namespace oscilab::gui
