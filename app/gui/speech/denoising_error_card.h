#pragma once

#include "core/speech/pipeline_trace.h"
#include "widgets/card.h"

namespace oscilab {
class BarList;
}

namespace oscilab::gui {

/// Displays the RMSE of each threshold rule against the clean signal.
class DenoisingErrorCard : public Card {
public:
    DenoisingErrorCard();

    void setErrors(const speech::PipelineTrace& trace, ThresholdRule selectedRule);

private:
    BarList* bars_;
};

} // namespace oscilab::gui
