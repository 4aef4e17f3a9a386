#include "app/gui/speech/recordings_menu.h"

#include "app/gui/speech/speech_model.h"

namespace oscilab::gui {

RecordingsMenu::RecordingsMenu(SpeechPageModel& model, QWidget* parent)
    : QMenu(tr("your recordings"), parent), model_(model)
{
    setObjectName("recordings");
    connect(&model, &SpeechPageModel::recordingsChanged, this, &RecordingsMenu::updateActions);
    updateActions();
}

void RecordingsMenu::updateActions()
{
    const std::vector<SpeechPageModel::Recording>& recordings = model_.getRecordings();
    for (std::size_t index = 0; index < recordings.size(); ++index) {
        const SpeechPageModel::Recording& recording = recordings[index];
        if (index == actions_.size()) {
            actions_.push_back(new QAction(this));
            connect(actions_.back(), &QAction::triggered, this,
                    [this, sound = recording.sound] { model_.setMicrophoneSound(sound); });
            insertAction(actions().value(0), actions_.back());
        }
        const QString text = tr("%1, %2 s")
                                 .arg(recording.endTime.toString())
                                 .arg(recording.sound->getDurationSeconds(), 0, 'f', 1);
        actions_[index]->setText(recording.isSaved ? tr("%1, saved").arg(text) : text);
    }
    setEnabled(!recordings.empty());
}

} // namespace oscilab::gui
