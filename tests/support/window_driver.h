#pragma once

#include "app/gui/pages.h"
#include "widgets/banner.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QTest>
#include <algorithm>

namespace oscilab::testing {

/// Drives the application's main window with simulated mouse and keyboard events.
class WindowDriver {
public:
    explicit WindowDriver(const QString& pageName)
    {
        gui::addPages(window);
        page = window.showPage(pageName);
        window.show();
        window.activateWindow();
        waitUntilIdle();
    }

    template <class Widget = QWidget>
    Widget* findWidget(const QString& name) const
    {
        // Each tab of a page may have a widget of that name.
        const QList<Widget*> widgets = page->findChildren<Widget*>(name);
        const auto visible = std::ranges::find_if(widgets, &QWidget::isVisible);
        return visible != widgets.end() ? *visible : page->findChild<Widget*>(name);
    }

    /// Waits until the page has no pending jobs, then processes events.
    void waitUntilIdle() const
    {
        QVERIFY(QTest::qWaitFor([this] { return !page->isBusy(); }, 120000));
        QCoreApplication::processEvents();
    }

    void clickWidget(const QString& name) const
    {
        QWidget* widget = findWidget(name);
        QTest::mouseClick(widget, Qt::LeftButton, {}, {8, widget->height() / 2});
        waitUntilIdle();
    }

    /// Replaces a field's text.
    void enterText(const QString& name, const QString& text) const
    {
        QTest::keyClick(findWidget(name), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(findWidget(name), text);
        QTest::keyClick(findWidget(name), Qt::Key_Return);
        waitUntilIdle();
    }

    void selectComboItem(const QString& name, const QString& text) const
    {
        auto* comboBox = findWidget<QComboBox>(name);
        comboBox->setCurrentIndex(comboBox->findText(text));
        emit comboBox->activated(comboBox->currentIndex());
        waitUntilIdle();
    }

    void pressKey(const QString& name, Qt::Key key) const
    {
        QTest::keyClick(findWidget(name), key);
        waitUntilIdle();
    }

    void dropFile(const Path& file) const
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(file.c_str())});
        QDragEnterEvent dragEnterEvent({}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropEvent({}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(page, &dragEnterEvent);
        QCoreApplication::sendEvent(page, &dropEvent);
        waitUntilIdle();
    }

    /// The text of the label `name`; empty if it is hidden.
    QString getLabelText(const QString& name) const
    {
        const auto* label = findWidget<QLabel>(name);
        return label->isHidden() ? QString() : label->text();
    }

    QString getBannerText() const { return page->getBanner()->getText(); }

    gui::MainWindow window;
    gui::Page* page;
};

} // namespace oscilab::testing
