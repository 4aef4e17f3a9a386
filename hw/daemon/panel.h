#pragma once

#include "core/onn/incremental_learner.h"
#include "core/onn/pattern_sets.h"
#include "hw/protocol/register_bus.h"

namespace oscilab {

/// The ONN paper's standalone demonstration. The switches select one of its 15 test images, and the
/// button learns that image; with all switches on, the button clears all learned patterns. LEDs 0
/// to 2 indicate the recalled digit, and LED 3 that no digit was recalled.
class PanelController {
public:
    /// `cores` must outlive this object.
    PanelController(RegisterBus& cores, onn::Rule rule);

    /// Handles changes of the PANEL register. No-op if the design has no panel or too few ONN
    /// neurons.
    void pollInputs();

    /// Call after a client has used the core: the next poll reloads the weights and ignores button
    /// presses made in the meantime.
    void resetInputState() { lastPanelWord_.reset(); }

private:
    Word computeLedMask(const onn::Phases& image);

    RegisterBus& cores_;
    onn::Rule rule_;
    onn::PatternSet images_;
    onn::PatternSet digits_;
    onn::IncrementalLearner learner_;
    bool isSupported_;
    std::optional<Word> lastPanelWord_; ///< previous value of PANEL
};

} // namespace oscilab
