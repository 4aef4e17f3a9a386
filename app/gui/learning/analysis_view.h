#pragma once

#include "app/gui/shell/worker.h"
#include "core/mlp/result_figures.h"

#include <QWidget>

class QTableWidget;

namespace oscilab::gui {

/// A view of the Learning page. Its analysis starts only while it is visible, and is cancelled when
/// another view is selected.
class AnalysisView : public QWidget {
public:
    /// Restarts the analysis immediately if the view is visible, and otherwise at the next show
    /// event.
    void restartAnalysis();

    virtual Worker& getWorker() = 0;
    /// True if the analysis failed, was cancelled or has not started.
    virtual bool isInterrupted() const = 0;
    /// Whether a change to the setting `key` requires a restart.
    virtual bool dependsOnSetting(std::string_view key) const = 0;

protected:
    virtual void startAnalysis() = 0;
    virtual void cancelAnalysis() = 0;

    QTableWidget* makeTable(const QString& name);
    static void fillTable(QTableWidget& view, const mlp::TextTable& table);

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    bool isStale_ = true; ///< the displayed results were computed with outdated settings
};

} // namespace oscilab::gui
