#pragma once

#include "app/gui/experiments/experiments_model.h"

#include <QStandardItemModel>
#include <QWidget>

class QComboBox;
class QListWidget;

namespace oscilab {
class FigureStyleStore;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

/// Compares runs: their overlaid figures, their metrics, and the settings that differ.
class RunsView : public QWidget {
    Q_OBJECT

public:
    explicit RunsView(ExperimentsModel& model);

    /// Returns copies of the checked runs, without their arrays.
    RunComparison getCheckedRuns() const;
    /// Returns the selected run, or null.
    std::shared_ptr<const SavedRun> getSelectedRun() const;

signals:
    void runOpened(const oscilab::SavedRun& run);
    void exportFailed(const QString& cause, const QString& remedy);

private:
    void appendStoredRun();
    void refreshComparison();
    void styleCheckedRuns(const std::string& figureName, const FigureStyle& style);
    void showSelectedFigure();

    ExperimentsModel& model_;
    std::vector<Figure> figures_;
    QListWidget* list_; ///< one row per stored run
    QComboBox* figureComboBox_;
    Plot* plot_;
    FigureStyleStore* styleStore_;
    QStandardItemModel tableModel_;
};

} // namespace oscilab::gui
