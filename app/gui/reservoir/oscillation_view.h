#pragma once

#include <QWidget>

class QLabel;

namespace oscilab {
class Card;
class Plot;
} // namespace oscilab

namespace oscilab::tasks {
struct OscillationFigures;
}

namespace oscilab::gui {

/// Shows the auto-oscillator's waveform, orbit, spectrum, tuning curves and locking range.
class OscillationView : public QWidget {
    Q_OBJECT

public:
    OscillationView();

    void showFigures(const tasks::OscillationFigures& figures);
    void clearFigures();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showOscillation(const tasks::OscillationFigures& figures);
    void showOrbit(const tasks::OscillationFigures& figures);

    Plot* oscillation_;
    Plot* finalCycles_;
    Plot* orbit_;
    Plot* spectrum_;
    Plot* frequency_;
    Plot* power_;
    Plot* locking_;
    QLabel* spectrumSummary_;
    QLabel* operatingPointSummary_;
    QLabel* lockingSummary_;
    Card* oscillationCard_;
    Card* orbitCard_;
};

} // namespace oscilab::gui
