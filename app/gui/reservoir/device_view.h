#pragma once

#include <QWidget>

namespace oscilab {
class BarList;
class Card;
class Plot;
} // namespace oscilab

namespace oscilab::gui {

struct DeviceFigures;

/// Shows the open-loop device's response curve, and its transient response to an editable signal.
class DeviceView : public QWidget {
    Q_OBJECT

public:
    /// `signalSelector` is placed in the header of the transient card.
    explicit DeviceView(QWidget* signalSelector);

    void showFigures(const DeviceFigures& figures);

signals:
    /// Emitted when a pointer drag crosses `nodeIndex` in the input plot; `drive` is in [-1, 1].
    void sampleDrawn(int nodeIndex, float drive);

private:
    void showResponseCurve(const DeviceFigures& figures);

    Plot* curve_;
    Plot* input_;
    Plot* transient_;
    BarList* driveBars_;
    Card* curveCard_;
    double nodeUs_ = 1;
    double amplitudeMv_ = 1;
};

} // namespace oscilab::gui
