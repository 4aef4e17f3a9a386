#pragma once

#include "app/gui/shell/worker.h"
#include "core/audio/audio_buffer.h"

#include <QStringList>
#include <QTimer>

namespace oscilab::gui {

/// The window's shared microphone. The device is opened on demand, and all blocking calls run off
/// the GUI thread.
class MicrophoneCapture : public QObject {
    Q_OBJECT

public:
    MicrophoneCapture();

    /// Enumerates the devices and emits devicesListed(). Newly attached devices appear only while
    /// no device is open.
    void scanDevices();

    /// An empty `name` opens the system's default device.
    void openDevice(const QString& name);
    void closeDevice();
    /// The name of the capturing device; empty if there is none.
    const QString& getDeviceName() const { return device_; }

    /// Push-to-talk: recordingFinished() is emitted after stopRecording(). An immediate restart
    /// continues the recording, because key auto-repeat can arrive as releases and presses.
    void startRecording();
    void stopRecording();

    /// Opens the last device if none is open.
    void ensureDeviceOpen();

signals:
    void devicesListed(const QStringList& names);
    void deviceChanged();
    /// Emitted when the device is closed or disconnected and no other device is being opened.
    void deviceClosed();
    void levelChanged(double peak);
    /// Every chunk, while a device is open.
    void samplesCaptured(const oscilab::AudioBuffer& chunk);
    void recordingStarted();
    /// `hasOverrun` is true if samples were dropped from `sound`.
    void recordingFinished(const oscilab::AudioBuffer& sound, bool hasOverrun = false);
    void captureFailed(const QString& cause, const QString& remedy);
    /// Reports a non-fatal problem; capture continues.
    void warningRaised(const QString& cause, const QString& remedy);

private:
    void releaseDevice();
    void runCaptureLoop(const std::string& name, const Job& job);
    void onChunkCaptured(const QString& device, const AudioBuffer& chunk, bool hasOverrun);
    void finishRecording();

    QString requestedDevice_;
    QString device_;
    bool opening_ = false;
    bool recording_ = false;
    bool hasOverrun_ = false; ///< since the recording started
    QTimer postRollTimer_;
    AudioBuffer buffer_; ///< the recording, or the pre-roll while not recording

    Worker scanWorker_;
    Worker captureWorker_;
};

} // namespace oscilab::gui
