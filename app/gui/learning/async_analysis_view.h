#pragma once

#include "app/gui/learning/analysis_view.h"
#include "core/mlp/experiment.h"

namespace oscilab::gui {

/// A view that runs its own software study of the page's config on a worker thread, and displays
/// partial results.
class AsyncAnalysisView : public AnalysisView {
public:
    explicit AsyncAnalysisView(const MlpConfig& config) : config_(config) {}

    Worker& getWorker() override { return worker_; }
    bool isInterrupted() const override { return !isComplete_ && !worker_.isBusy(); }

protected:
    /// Posts a callback to the GUI thread from any thread. Callbacks of a cancelled analysis are
    /// discarded.
    using GuiDispatcher = std::function<void(std::function<void()>)>;
    using AnalysisTask = std::function<void(const MlpConfig&, const Job&, const GuiDispatcher&)>;

    /// Clears the view, and returns the task to run on the worker thread.
    virtual AnalysisTask prepareAnalysis() = 0;

    const MlpConfig& getConfig() const { return config_; }

private:
    void startAnalysis() override;
    void cancelAnalysis() override;

    const MlpConfig& config_;
    bool isComplete_ = false;
    Worker worker_;
};

} // namespace oscilab::gui
