#pragma once

#include "widgets/card.h"

namespace oscilab::gui {

class OnnModel;

/// Creates the card with the drawing pad, brush buttons, character field and Learn button.
Card* makeDrawingCard(OnnModel& model);

} // namespace oscilab::gui
