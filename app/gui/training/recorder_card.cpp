#include "app/gui/training/recorder_card.h"

#include "app/gui/sound/microphone_widgets.h"
#include "app/gui/training/take_strip.h"
#include "widgets/controls.h"

#include <QComboBox>
#include <QEvent>
#include <QFormLayout>
#include <QLineEdit>

namespace oscilab::gui {

namespace {

constexpr int backgroundSeconds = 10;

} // namespace

RecorderCard::RecorderCard(MicrophoneCapture& microphone)
    : Card(tr("Record")),
      words_(new QLineEdit),
      speaker_(new QLineEdit(tr("me"))),
      prompt_(makeLabel({}, "answer")),
      progress_(makeLabel({}, "caption")),
      takes_(new TakeStrip),
      backgroundButton_(
          makeButton("background", tr("Background"),
                     tr("Record %1 s of the room, with none of the words, for the model to ignore")
                         .arg(backgroundSeconds)))
{
    words_->setObjectName("words");
    words_->setToolTip(tr("The vocabulary, in any language, with commas between the words"));
    speaker_->setObjectName("speaker");
    speaker_->setToolTip(tr("Who is speaking; tests by speaker need it"));
    prompt_->setObjectName("prompt");
    auto* form = new QFormLayout;
    form->addRow(tr("Words"), words_);
    form->addRow(tr("Speaker"), speaker_);
    form->addRow(tr("Input"), makeMicrophoneSelector(microphone));
    auto* controls = new QHBoxLayout;
    controls->addWidget(makePushToTalkButton(microphone), 1);
    controls->addWidget(backgroundButton_);
    getBodyLayout()->addLayout(form);
    for (QLabel* label : {prompt_, progress_}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        getBodyLayout()->addWidget(label);
    }
    getBodyLayout()->addWidget(takes_);
    getBodyLayout()->addLayout(controls);
    setFocusPolicy(Qt::ClickFocus);

    for (QLineEdit* field : {words_, speaker_}) {
        connect(field, &QLineEdit::textChanged, this, [this] {
            recordingCount_ = 0;
            updatePrompt();
        });
        connect(field, &QLineEdit::returnPressed, this,
                [this] { setFocus(); }); // so that Space triggers push-to-talk
        field->installEventFilter(this);
    }
    backgroundButton_->setCheckable(true);
    backgroundButton_->setFocusPolicy(Qt::TabFocus);
    backgroundTimer_.setSingleShot(true);
    connect(&backgroundTimer_, &QTimer::timeout, &microphone, &MicrophoneCapture::stopRecording);
    connect(backgroundButton_, &QPushButton::clicked, this, [this, &microphone](bool isChecked) {
        if (isChecked)
            microphone.startRecording();
        backgroundTimer_.start(isChecked ? 1000 * backgroundSeconds : 0);
        backgroundButton_->setChecked(true); // until the recording is delivered
        updatePrompt();
    });
    connect(&microphone, &MicrophoneCapture::deviceClosed, this,
            [this] { labelRecording({}, false); });
    connect(&microphone, &MicrophoneCapture::recordingStarted, takes_,
            [this] { takes_->setRecording(true); });
    connect(&microphone, &MicrophoneCapture::samplesCaptured, takes_,
            &TakeStrip::appendLiveSamples);
    connect(&microphone, &MicrophoneCapture::recordingFinished, this,
            &RecorderCard::labelRecording);
}

void RecorderCard::startSession(const Path& directory, const std::vector<std::string>& words)
{
    setCaption(tr("into %1").arg(toQString(directory.string())));
    QStringList names;
    std::ranges::transform(words, std::back_inserter(names), toQString);
    words_->setText(names.join(", "));
    words_->setCursorPosition(0);
    recordingCount_ = 0;
    takes_->clearTakes();
    updatePrompt();
    show();
    setFocus();
}

QStringList RecorderCard::getVocabulary() const
{
    static const QRegularExpression separators(R"(\s*[,;，、،][\s,;，、،]*)");
    return words_->text().trimmed().split(separators, Qt::SkipEmptyParts);
}

bool RecorderCard::eventFilter(QObject* /*receiver*/, QEvent* event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        updatePrompt();
    return false;
}

void RecorderCard::labelRecording(const AudioBuffer& sound, bool hasOverrun)
{
    const bool isBackground = backgroundButton_->isChecked();
    backgroundTimer_.stop();
    backgroundButton_->setChecked(false);
    takes_->setRecording(false);
    updatePrompt();
    if (!isVisible() || sound.samples.empty() || (!isBackground && getVocabulary().isEmpty()))
        return;
    if (hasOverrun)
        emit takeRejected(
            tr("The capture buffer overran, so the recording has a gap and was not saved."),
            tr("Close other programs, and record it again."));
    else
        emit wordRecorded(isBackground ? std::string(speech::backgroundLabel)
                                       : prompt_->text().toStdString(),
                          speaker_->text().trimmed().toStdString(), sound);
}

void RecorderCard::showSavedTake(const speech::Clip& savedClip, const AudioBuffer& sound)
{
    takes_->addTake(savedClip.label == speech::backgroundLabel ? tr("background")
                                                               : toQString(savedClip.label),
                    sound);
    // Several recordings of one prompt may be queued; only the first advances it.
    if (savedClip.label != speech::canonicaliseLabel(prompt_->text().toStdString()))
        return;
    ++recordingCount_;
    updatePrompt();
}

/// Prompts round-robin, so that repetitions of a word vary as they do in real use.
void RecorderCard::updatePrompt()
{
    const QStringList vocabulary = getVocabulary();
    if (backgroundButton_->isChecked()) {
        prompt_->setText(tr("(background)"));
        return progress_->setText(tr("Say none of the words for %1 s.").arg(backgroundSeconds));
    }
    if (vocabulary.isEmpty()) {
        prompt_->clear();
        return progress_->setText(tr("Type the words to record."));
    }
    prompt_->setText(vocabulary[recordingCount_ % vocabulary.size()]);
    if (words_->hasFocus() || speaker_->hasFocus())
        return progress_->setText(tr("Press Enter, then hold the space bar to record."));
    progress_->setText(
        tr("Word %1 of %2, round %3. Two rounds adapt a model; five train a new one.")
            .arg(recordingCount_ % vocabulary.size() + 1)
            .arg(vocabulary.size())
            .arg(recordingCount_ / vocabulary.size() + 1));
}

} // namespace oscilab::gui
