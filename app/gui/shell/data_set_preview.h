#pragma once

#include "core/speech/dataset.h"

#include <functional>

class QWidget;

namespace oscilab::gui {

/// Opens an import preview of the speech data set `path`: a manifest or, if `isDirectory`, a
/// directory of clips.
void showDataSetPreview(QWidget* parent, const Path& path, bool isDirectory,
                        const std::function<void(const speech::DataSetSettings&)>& onAccepted);

} // namespace oscilab::gui
