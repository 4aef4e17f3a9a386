#pragma once

#include "app/gui/sound/microphone_capture.h"
#include "core/experiment/backend.h"
#include "core/speech/live_recogniser.h"

#include <optional>

namespace oscilab::gui {

/// Runs a speech::LiveRecogniser on the microphone's samples, off the GUI thread. Samples that
/// arrive during one update go into the next, so a slow display drops frames and never audio.
class LiveRecognition : public QObject {
    Q_OBJECT

public:
    /// Called on a worker thread after each update, with its new words and the duration of their
    /// recognition. The result is called on the GUI thread.
    using Observer = std::function<std::function<void()>(
        const speech::LiveRecogniser&, std::span<const speech::RecognisedWord>, double seconds)>;

    struct Setup {
        std::shared_ptr<const speech::Model> model;
        speech::RecognitionSettings settings;
        Backend backend;
        Observer observer;
    };

    explicit LiveRecognition(MicrophoneCapture& microphone);

    /// Starts a new stream, at time 0.
    void startStream(Setup setup);
    /// Returns the unprocessed input of the stream's last minute.
    AudioBuffer stopStream();
    bool isRunning() const { return setup_.has_value(); }

signals:
    /// The stream is still running, and the receiver should stop or restart it.
    void streamFailed(const QString& cause, const QString& remedy);

private:
    void appendSamples(const AudioBuffer& chunk);
    void startUpdate();

    std::optional<Setup> setup_;
    /// Used only by the worker's jobs, of which the first creates the recogniser.
    std::shared_ptr<std::optional<speech::LiveRecogniser>> recogniser_;
    AudioBuffer history_;
    Index pendingSampleCount_ = 0; ///< at the end of `history_`
    bool isUpdating_ = false;
    Worker worker_;
};

} // namespace oscilab::gui
