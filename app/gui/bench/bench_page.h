#pragma once

#include "app/gui/bench/bench_model.h"
#include "app/gui/shell/page.h"

class QLabel;
class QPushButton;

namespace oscilab {
class Card;
class SettingsForm;
} // namespace oscilab

namespace oscilab::gui {

class ResultView;

/// Exports a drive for a waveform generator, imports the oscilloscope's traces, and shows the
/// result.
class BenchPage : public Page {
    Q_OBJECT

public:
    /// `getTask` returns the experiment of the Reservoir page.
    explicit BenchPage(std::function<Experiment()> getTask);

    /// A directory is a drive, and a file is a trace of the open drive.
    void openFile(const Path& path) override;
    Experiment getExperiment() const override;
    void openExperiment(const Experiment& experiment) override;
    std::map<std::string, double> getMetricValues() const override;

private:
    Card* makeExportCard();
    Card* makeImportCard();
    Card* makeResultCard();
    void previewTraces(const std::vector<Path>& paths);
    void showState();

    std::function<Experiment()> getTask_;
    BenchModel model_;
    ResultView* resultView_;
    QLabel* driveLabel_;
    QPushButton* tracesButton_;
    QPushButton* saveButton_;
    SettingsForm* importForm_ = nullptr;
};

} // namespace oscilab::gui
