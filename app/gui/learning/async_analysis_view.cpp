#include "app/gui/learning/async_analysis_view.h"

namespace oscilab::gui {

void AsyncAnalysisView::startAnalysis()
{
    worker_.runJob(
        [this, analysis = prepareAnalysis(), config = config_](const Job& job) {
            analysis(config, job, [&](std::function<void()> action) {
                QMetaObject::invokeMethod(this,
                                          [stopToken = job.stopToken, action = std::move(action)] {
                                              if (!stopToken.stop_requested())
                                                  action();
                                          });
            });
        },
        [this] { isComplete_ = true; });
}

void AsyncAnalysisView::cancelAnalysis()
{
    worker_.cancelJobs();
    isComplete_ = false;
}

} // namespace oscilab::gui
