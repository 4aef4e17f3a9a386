#pragma once

#include "widgets/plot_content.h"

#include <QDialog>

class QGridLayout;
class QLabel;

namespace oscilab {

/// Edits the limits, scales and labels of a plot. Each field's object name is its style key.
class FigureStyleDialog : public QDialog {
    Q_OBJECT

public:
    /// Starts with `content.style`. The titles are the figure's own.
    FigureStyleDialog(const PlotContent& content, const QString& xTitle, const QString& yTitle,
                      QWidget* parent);

    /// Valid once the dialog has been accepted.
    const FigureStyle& getFigureStyle() const { return style_; }

    /// Stays open, and shows the error, if a field is invalid.
    void accept() override;

private:
    void addAxisRow(const QString& axisKey, const QString& rowLabel, const QString& defaultTitle,
                    bool hasScale);

    FigureStyle style_;
    QGridLayout* grid_;
    QLabel* errorLabel_;
};

} // namespace oscilab
