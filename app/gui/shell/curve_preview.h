#pragma once

#include "core/io/files.h"
#include "core/settings/settings_json.h"

#include <functional>

class QWidget;

namespace oscilab::gui {

/// Opens an import preview of the measured curve `path`. `onAccepted` receives the values to pass
/// to resolveSettings() with the file.
void showCurvePreview(QWidget* parent, const Path& path,
                      const std::function<void(const Json&)>& onAccepted);

} // namespace oscilab::gui
