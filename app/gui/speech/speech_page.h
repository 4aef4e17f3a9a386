#pragma once

#include "app/gui/shell/page.h"
#include "app/gui/sound/audio_player.h"
#include "app/gui/sound/live_recognition.h"
#include "app/gui/speech/speech_model.h"

class QPushButton;

namespace oscilab::gui {

class PredictionCard;
class DenoisingErrorCard;
class OscillatorCard;
class SpeechSettingsPanel;
class StageStack;

/// Recognises the microphone, a recording or an audio file, and displays every pipeline stage and
/// the prediction.
class SpeechPage : public Page {
    Q_OBJECT

public:
    explicit SpeechPage(SpeechSession& session);

    SpeechPageModel& getModel() { return model_; }

    /// Opens an audio file, or a model if the extension of `path` is .safetensors.
    void openFile(const Path& path) override;

    void setBackend(const Backend& backend) override;

    QString describeUnsavedWork() const override;
    bool saveUnsavedWork() override;

    Experiment getExperiment() const override;
    void openExperiment(const Experiment& experiment) override;
    QString describeUnserialisedState() const override;
    std::map<std::string, double> getMetricValues() const override;

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void addMicrophoneControls();
    void addFileControls();
    void connectMicrophone();
    /// Starts a stream with the current settings, if the microphone is in use and not paused.
    void restartLiveView();
    /// Ends the stream, and analyses its last minute.
    void freezeLiveView();
    void showLiveFrame(const speech::PipelineTrace& trace, StageContents contents,
                       std::span<const speech::RecognisedWord> newWords);
    void showOscillator(const speech::PipelineTrace& trace, double seconds, const Device& device);
    void showModel();
    void showResult(StageContents& contents, bool isNewSound);
    void showSelectedTime();
    void playVisibleRange(bool denoised);

    SpeechSession& session_;
    SpeechPageModel model_;
    SpeechSettingsPanel* panel_;
    StageStack* stages_;
    PredictionCard* predictionCard_;
    OscillatorCard* oscillator_;
    DenoisingErrorCard* errorCard_;
    QPushButton* handsFree_;
    QPushButton* pauseButton_;
    bool isRecording_ = false;
    LiveRecognition live_;
    QStringList recentWords_; ///< of the live stream
    AudioPlayer player_;
};

} // namespace oscilab::gui
