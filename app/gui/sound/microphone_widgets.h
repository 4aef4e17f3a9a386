#pragma once

class QComboBox;
class QPushButton;
class QWidget;

namespace oscilab::gui {

class MicrophoneCapture;

/// A status bar widget with the device name and input level.
QWidget* makeMicrophoneStatus(MicrophoneCapture& microphone);

/// A combo box that rescans the devices whenever its popup opens.
QComboBox* makeMicrophoneSelector(MicrophoneCapture& microphone);

/// A button that records while it, or the space bar on its page, is pressed.
QPushButton* makePushToTalkButton(MicrophoneCapture& microphone);

} // namespace oscilab::gui
