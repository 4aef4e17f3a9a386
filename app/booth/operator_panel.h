#pragma once

#include "app/booth/booth_microphone.h"
#include "app/booth/scaled_canvas.h"
#include "app/gui/shell/board_monitor.h"

namespace oscilab::gui {

/// Hidden operator panel: microphone selection, thresholds, device errors and the exit button.
class OperatorPanel : public ScaledCanvas {
    Q_OBJECT

public:
    OperatorPanel(BoothMicrophone& microphone, const BoardMonitor& boardMonitor);

signals:
    void exitRequested();

private:
    /// Adds two buttons that call `applyStep` with -1 and 1, and apply the modified settings.
    void addStepper(const QString& name, int row,
                    const std::function<void(OperatorSettings&, int)>& applyStep);

    void showEvent(QShowEvent* event) override;
    void drawContent(QPainter& painter) override;
    void drawMeter(QPainter& painter) const;

    BoothMicrophone& microphone_;
    const BoardMonitor& boardMonitor_;
    QStringList deviceNames_{QString()}; ///< the default device is at index 0
};

} // namespace oscilab::gui
