#pragma once

#include "core/lesson/workbook.h"
#include "widgets/report.h"

namespace oscilab::gui {

/// Figures of each step's graded attempt; empty for a step whose graded attempt is absent or raised
/// an error.
using StepFigures = std::vector<std::vector<Figure>>;

/// Reruns the graded attempts; call it from a worker thread.
StepFigures computeStepFigures(const lesson::Lesson& lesson, const lesson::Workbook& workbook,
                               const Job& job);

/// GUI thread only, because it draws `figures` with widgets.
Report buildSubmissionReport(const lesson::Lesson& lesson, const lesson::Workbook& workbook,
                             const StepFigures& figures);

} // namespace oscilab::gui
