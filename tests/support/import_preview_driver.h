#pragma once

#include "app/gui/shell/import_preview.h"

#include <QPushButton>
#include <QTest>

#include <stdexcept>

namespace oscilab::testing {

/// Waits until the import preview of `page` has read its file. Throws if none is open.
inline gui::ImportPreviewDialog& waitForImportPreview(const QWidget& page)
{
    for (gui::ImportPreviewDialog* dialog : page.findChildren<gui::ImportPreviewDialog*>())
        if (!dialog->isHidden() && QTest::qWaitFor([&] { return !dialog->isBusy(); }, 120000))
            return *dialog;
    throw std::logic_error("No import preview is open.");
}

inline void acceptImportPreview(const QWidget& page)
{
    waitForImportPreview(page).findChild<QPushButton*>("import")->click();
}

} // namespace oscilab::testing
