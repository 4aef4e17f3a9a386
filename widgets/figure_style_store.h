#pragma once

#include "core/plot/figure_style.h"

#include <QObject>

class QWidget;

namespace oscilab {

/// The styles of the plots inside its parent widget, by figure name. A plot uses the store of its
/// nearest ancestor that has one.
class FigureStyleStore : public QObject {
    Q_OBJECT

public:
    explicit FigureStyleStore(QWidget* parent);

    /// Null if neither `widget` nor any ancestor has a store.
    static FigureStyleStore* findNearestStore(const QWidget* widget);

    const FigureStyles& getStyles() const { return styles_; }
    /// Redraws the plots.
    void setStyles(FigureStyles styles);
    /// For the user's edit of one figure. A default `style` removes the entry.
    void editStyle(const std::string& figureName, const FigureStyle& style);

signals:
    void styleEdited(const std::string& figureName, const oscilab::FigureStyle& style);

private:
    FigureStyles styles_;
};

} // namespace oscilab
