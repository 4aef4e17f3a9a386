#pragma once

#include "core/experiment/backend.h"
#include "core/speech/live_recogniser.h"

namespace oscilab::gui {

/// Recognition result and intermediate data for one phrase. All display values are in [0, 1].
struct BoothRecognition {
    enum class Status { Confident, LowConfidence, NoSpeech, TooQuiet };

    Status status = Status::NoSpeech;
    std::vector<std::string> labels; ///< of the confident words
    double confidence = 0;           ///< the lowest of theirs
    std::vector<float> envelope;     ///< from the phrase's start to its end
    Matrix spectrum;                 ///< [frame][mel band]
    Matrix responses;                ///< [frame][virtual node]: the oscillator's response
    RowVector probabilities;         ///< of the last word, one per label
    double endSeconds = 0;           ///< of the phrase, in its stream
    double elapsedSeconds = 0;       ///< duration of the recognition
};

/// A phrase ends at a longer pause.
constexpr double maxPhrasePauseSeconds = 1.5;

/// Describes the last phrase of `live`. A word whose peak is below
/// `thresholdDb`, or far below the loudest, is treated as background noise.
BoothRecognition describeLatestPhrase(const speech::LiveRecogniser& live, double thresholdDb);

/// The same for a complete `sound`.
BoothRecognition recognisePhrase(std::shared_ptr<const speech::Model> model,
                                 const AudioBuffer& sound,
                                 const speech::RecognitionSettings& settings, double thresholdDb,
                                 const Backend& backend);

} // namespace oscilab::gui
