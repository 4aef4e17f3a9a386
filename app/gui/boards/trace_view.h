#pragma once

#include "hw/board/diagnostics.h"

#include <QWidget>

namespace oscilab {
class Card;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

/// For each core, overlays the board's and the software's traces, and plots their difference below.
class TraceView : public QWidget {
public:
    TraceView();

    /// `boardName` labels the board's curves.
    void showTraces(const TraceComparisons& comparisons, const QString& boardName);
    void clearPlots();

private:
    struct PlotColumn {
        TraceLayout traceLayout;
        Card* card;
        Plot* overlay;
        Plot* difference;
    };

    void addColumn(const TraceLayout& traceLayout);
    static void plotComparison(const PlotColumn& column, const TraceComparison& comparison,
                               const QString& boardName);
    static void showPlaceholder(const PlotColumn& column, const QString& note);

    std::vector<PlotColumn> columns_;
};

} // namespace oscilab::gui
