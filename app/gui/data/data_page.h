#pragma once

#include "app/gui/shell/page.h"

#include <array>

namespace oscilab {
class ViewTabs;
}

namespace oscilab::gui {

class LabModel;
class LabView;

/// Forecasts, classifies or analyses the user's own tables.
class DataPage : public Page {
    Q_OBJECT

public:
    DataPage();

    /// A directory or a manifest is classified; a table is previewed for the current view.
    void openFile(const Path& path) override;
    void setBackend(const Backend& backend) override;
    Experiment getExperiment() const override;
    void openExperiment(const Experiment& experiment) override;
    std::map<std::string, double> getMetricValues() const override;

private:
    void addFileButtons();
    LabModel& getCurrentModel() const;
    void replaceInputFile(const std::string& role, const Path& path);

    ViewTabs* tabs_;
    std::array<LabView*, 3> views_;
};

} // namespace oscilab::gui
