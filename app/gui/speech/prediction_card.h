#pragma once

#include "core/speech/pipeline_trace.h"
#include "widgets/card.h"

namespace oscilab::gui {

/// Displays the recognised word in a large font.
class PredictionCard : public Card {
public:
    PredictionCard();

    /// `wordTrace` is null if no speech was detected.
    void setWord(const speech::WordTrace* wordTrace);
    /// The words of the recording, or the most recent ones; visible only if there are at least two.
    void setTranscript(const QStringList& words);
    /// The model's original values of the overridden settings.
    void setDifferences(const QStringList& differences);

private:
    QLabel* prediction_;
    QLabel* detail_;
    QLabel* transcript_;
    QLabel* differences_;
};

} // namespace oscilab::gui
