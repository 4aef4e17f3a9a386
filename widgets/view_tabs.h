#pragma once

#include <QTabBar>

class QStackedWidget;

namespace oscilab {

/// A tab bar for a page's toolbar, and the stack of views that it selects from.
class ViewTabs : public QTabBar {
public:
    ViewTabs();

    /// The caller must add the returned widget to the page's layout, which takes ownership.
    QWidget* getViewStack() const;
    void addView(QWidget* view, const QString& title, const QString& tooltip);

private:
    QStackedWidget* viewStack_;
};

} // namespace oscilab
