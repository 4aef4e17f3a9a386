#pragma once

#include "core/onn/network.h"

#include <QWidget>

namespace oscilab {

enum class GridShading { Grey, Phase };

/// One pixel for each neuron. Phases are in ticks, from 0 to 16.
QImage renderGridImage(onn::Grid grid, std::span<const float> phases, GridShading shading);

/// Displays a network's neurons as square cells, with a tooltip for the cell under the pointer. If
/// the view accepts focus, a click or the arrow keys select a neuron.
class GridView : public QWidget {
    Q_OBJECT

public:
    explicit GridView(GridShading shading);

    void setPhases(onn::Grid grid, std::vector<float> phases);
    void setPhases(onn::Grid grid, onn::PhaseView phases);
    onn::Grid getGrid() const { return grid_; }
    const std::vector<float>& getPhases() const { return phases_; }

    std::optional<int> getSelectedNeuron() const { return selectedNeuron_; }

    /// The cell of `neuron`, in widget coordinates.
    QRectF getCellRect(int neuron) const;

signals:
    void selectionChanged();

protected:
    /// Converts `pixel` to cell units, relative to the top left corner of the grid.
    QPointF mapToGrid(QPointF pixel) const;
    std::optional<int> findNeuronAt(QPointF pixel) const;
    void selectNeuron(std::optional<int> neuron);

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Width of the white border, without which a black figure appears inverted in a dark theme.
    double getBorderWidth() const;
    QRectF getGridRect() const;

    GridShading shading_;
    onn::Grid grid_;
    std::vector<float> phases_;
    std::optional<int> selectedNeuron_;
};

} // namespace oscilab
