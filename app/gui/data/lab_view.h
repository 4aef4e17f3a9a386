#pragma once

#include "app/gui/data/lab_model.h"

#include <QWidget>

class QVBoxLayout;

namespace oscilab::gui {

class ResultView;

/// The settings and the result of a LabModel, which it runs when first shown.
class LabView : public QWidget {
public:
    explicit LabView(const std::string& kind);
    ~LabView() override;

    LabModel& getModel() { return model_; }

    /// Runs again, now or when next shown.
    void setBackend(const Backend& backend);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void rebuildForms();

    LabModel model_;
    QVBoxLayout* sidebarLayout_;
    ResultView* resultView_;
    bool needsRun_ = true;
};

} // namespace oscilab::gui
