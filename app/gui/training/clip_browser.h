#pragma once

#include "app/gui/training/clip_table.h"
#include "widgets/card.h"

class QLabel;
class QPushButton;
class QTableView;

namespace oscilab::gui {

/// A searchable, sortable clip list with playback and editing.
class ClipBrowser : public Card {
    Q_OBJECT

public:
    explicit ClipBrowser(ClipTableModel& table);

    /// Shows the start of `summary` above the list, and all of it as a tooltip.
    void setSummary(const QString& summary);

    /// Filters the list to one cell of the confusion matrix.
    void applyConfusionFilter(const std::string& trueLabel, const std::string& predictedLabel);
    void clearConfusionFilter();

signals:
    void playRequested(const oscilab::Path& file);

private:
    class ClipFilterModel;

    void playCurrentClip();
    void toggleSelectedClips();
    void updateTitle();

    ClipTableModel& table_;
    ClipFilterModel* filter_;
    QTableView* view_;
    QPushButton* clearFilterButton_;
    QLabel* summaryLabel_;
};

} // namespace oscilab::gui
