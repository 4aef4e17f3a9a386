#pragma once

#include "app/gui/shell/worker.h"
#include "core/onn/capacity_studies.h"
#include "widgets/card.h"

namespace oscilab::gui {

class OnnModel;

/// Runs the paper's experiment whenever the view is shown, and displays every cue and result.
class PaperView : public Card {
    Q_OBJECT

public:
    explicit PaperView(const OnnModel& model);

    Worker& getWorker() { return worker_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showResult(const onn::PaperExperiment& experiment);

    const OnnModel& model_;
    QWidget* table_;
    Worker worker_;
};

} // namespace oscilab::gui
