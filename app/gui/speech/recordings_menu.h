#pragma once

#include <QMenu>

namespace oscilab::gui {

class SpeechPageModel;

/// Lists the push-to-talk recordings of a SpeechPageModel, newest first, and selects one.
class RecordingsMenu : public QMenu {
    Q_OBJECT

public:
    RecordingsMenu(SpeechPageModel& model, QWidget* parent);

private:
    void updateActions();

    SpeechPageModel& model_;
    std::vector<QAction*> actions_; ///< by recording index
};

} // namespace oscilab::gui
