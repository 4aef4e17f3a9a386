#pragma once

#include "app/gui/shell/main_window.h"

namespace oscilab::gui {

/// Adds all pages to `window`, in navigation order.
void addPages(MainWindow& window);

} // namespace oscilab::gui
