#pragma once

#include "app/gui/sound/microphone_capture.h"
#include "core/speech/dataset.h"
#include "widgets/card.h"

class QLineEdit;
class QPushButton;

namespace oscilab::gui {

class TakeStrip;

/// Prompts for each word of a vocabulary, and labels each recording with the prompted word.
class RecorderCard : public Card {
    Q_OBJECT

public:
    explicit RecorderCard(MicrophoneCapture& microphone);

    void startSession(const Path& directory, const std::vector<std::string>& words);
    /// Adds its thumbnail, and prompts for the next word if `savedClip` is of the prompted one.
    void showSavedTake(const speech::Clip& savedClip, const AudioBuffer& sound);

signals:
    void wordRecorded(const std::string& word, const std::string& speaker,
                      const oscilab::AudioBuffer& sound);
    void takeRejected(const QString& cause, const QString& remedy);

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    QStringList getVocabulary() const;
    void labelRecording(const AudioBuffer& sound, bool hasOverrun);
    void updatePrompt();

    QLineEdit* words_;
    QLineEdit* speaker_;
    QLabel* prompt_;
    QLabel* progress_;
    TakeStrip* takes_;
    QPushButton* backgroundButton_; ///< checked while it is recording
    QTimer backgroundTimer_;
    int recordingCount_ = 0;
};

} // namespace oscilab::gui
