#pragma once

#include "app/booth/exhibit.h"
#include "app/booth/glow.h"

namespace oscilab::gui {

/// The start screen: an animation of phase-locking waves, and a card for each exhibit.
class WelcomeScreen : public Exhibit {
    Q_OBJECT

public:
    WelcomeScreen(const std::vector<Exhibit*>& exhibits, BoardMonitor& boardMonitor);

    void resetState() override {}
    void advanceTime(double seconds) override;
    std::vector<DemoCue> makeDemoCues() override
    {
        return {{4, [] {}}};
    }

signals:
    void exhibitSelected(const QString& name);

private:
    void drawContent(QPainter& painter) override;

    double time_ = 0;
    GlowLayer waves_;
};

} // namespace oscilab::gui
