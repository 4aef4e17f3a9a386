#pragma once

class QWidget;

namespace oscilab::gui {

class OnnModel;

/// Creates the view with the drawing, corruption and recall cards, and the network settings in a
/// sidebar.
QWidget* makeRecallView(OnnModel& model);

} // namespace oscilab::gui
