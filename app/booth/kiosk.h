#pragma once

class QObject;

namespace oscilab::gui {

/// Inhibits the screen saver, screen lock and display sleep for the lifetime of `owner`.
void inhibitScreenSaver(QObject* owner);

/// Prevents a crash from writing process memory, which contains visitors' audio and drawings, to
/// disk.
void disableCoreDumps();

} // namespace oscilab::gui
