#pragma once

#include "app/gui/experiments/experiments_model.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace oscilab {
class Card;
class Plot;
class SettingsForm;
} // namespace oscilab

namespace oscilab::gui {

class AxisEditor;

/// Edits the axes of the model's sweep, and plots its results incrementally.
class SweepView : public QWidget {
    Q_OBJECT

public:
    /// `systemSelector` is placed above the settings.
    SweepView(ExperimentsModel& model, QWidget* systemSelector);

    /// Sets the experiment to sweep. If `base` has no sweep axes, the current axes are preserved
    /// where they apply; for another kind of experiment, the axis is `defaultKey`.
    void setBaseExperiment(const Experiment& base, const std::string& defaultKey,
                           const QString& origin, const std::function<void()>& onLoaded = {});
    /// Returns the base experiment with the current axes. Throws an Error if an axis range is
    /// invalid for its scale.
    Experiment getExperiment() const;

    /// Returns the displayed sweep, or nullopt if none has been started.
    std::optional<SavedRun> getSavedRun() const;

signals:
    void pointSelected(const oscilab::Experiment& experiment);

private:
    void clearPlots();
    void populateMetrics();
    void redrawPlots();
    void selectPoint(double x, double y);
    std::string getMetricKey() const;

    ExperimentsModel& model_;
    int seedCount_ = 3;

    Card* systemCard_;
    std::array<AxisEditor*, 2> axisEditors_;
    SettingsForm* seedsForm_;
    QComboBox* metricComboBox_;
    QLabel* summaryLabel_;
    Plot* mainPlot_;
    Plot* sectionsPlot_;
    Card* mainCard_;
    Card* sectionsCard_;
};

} // namespace oscilab::gui
