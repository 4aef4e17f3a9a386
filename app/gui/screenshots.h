#pragma once

#include "app/booth/booth_settings.h"

namespace oscilab::gui {

/// Writes <page>.png for every page, lesson.png, and booth-<exhibit>.png for every exhibit to
/// `outputDirectory`, each once its content is ready. Opens no device. Returns the file paths;
/// throws an Error on failure.
QStringList writeScreenshots(const Path& outputDirectory, QSize size, BoothSettings booth);

} // namespace oscilab::gui
