#pragma once

#include <QWidget>

namespace oscilab {

/// Draws each oscillator as a dot at the angle of its phase, clockwise from white at the top,
/// inside a ring that is the legend of the phase colours. A radial line shows the tick counter.
class PhaseWheel : public QWidget {
public:
    PhaseWheel();

    /// `phases` and `tick` range from 0 to 16.
    void setPhases(std::vector<float> phases, double tick);
    /// Sets which oscillators are drawn in the highlight colour.
    void setHighlighted(std::vector<bool> highlighted);
    /// If `enabled`, dots are jittered within their 1/16 sector, because integer phases would
    /// overlap.
    void setJitterEnabled(bool enabled);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    double getRadius() const;
    void drawDial(QPainter& painter) const;
    void drawDots(QPainter& painter) const;

    std::vector<float> phases_;
    std::vector<bool> highlighted_;
    double tick_ = 0;
    bool jitterEnabled_ = false;
};

} // namespace oscilab
