#include "app/gui/sound/microphone_capture.h"

#include "core/math/matrix.h"
#include "hw/audio/microphone.h"
#include "widgets/controls.h"

namespace oscilab::gui {
namespace {

// Pre-roll and post-roll, because speech starts at the button press and ends at its release.
constexpr double preRollSeconds = 0.3;
constexpr int postRollMs = 250;

constexpr int maxAutoRepeatGapMs = 120;

} // namespace

MicrophoneCapture::MicrophoneCapture()
{
    postRollTimer_.setSingleShot(true);
    connect(&postRollTimer_, &QTimer::timeout, this, &MicrophoneCapture::finishRecording);
    connect(&scanWorker_, &Worker::jobFailed, this, &MicrophoneCapture::captureFailed);
    connect(&captureWorker_, &Worker::jobFailed, this,
            [this](const QString& cause, const QString& remedy) {
                finishRecording(); // keeps the audio captured before the failure
                closeDevice();
                emit captureFailed(cause, remedy);
            });
}

void MicrophoneCapture::scanDevices()
{
    scanWorker_.runJob([](const Job&) { return hw::listMicrophones(); },
                       [this](const std::vector<std::string>& deviceNames) {
                           QStringList names;
                           std::ranges::transform(deviceNames, std::back_inserter(names),
                                                  toQString);
                           emit devicesListed(names);
                       });
}

void MicrophoneCapture::openDevice(const QString& name)
{
    releaseDevice();
    requestedDevice_ = name;
    opening_ = true;
    captureWorker_.runJob(
        [this, device = name.toStdString()](const Job& job) { runCaptureLoop(device, job); });
}

void MicrophoneCapture::closeDevice()
{
    releaseDevice();
    emit deviceClosed();
}

void MicrophoneCapture::releaseDevice()
{
    captureWorker_.cancelJobs();
    opening_ = false;
    buffer_ = {};
    device_.clear();
    emit levelChanged(0);
    emit deviceChanged();
}

void MicrophoneCapture::startRecording()
{
    if (postRollTimer_.remainingTime() > postRollMs - maxAutoRepeatGapMs)
        postRollTimer_.stop();
    else if (postRollTimer_.isActive()) // post-roll of the previous press
        finishRecording();
    ensureDeviceOpen();
    if (!std::exchange(recording_, true)) {
        hasOverrun_ = false;
        emit recordingStarted();
    }
}

void MicrophoneCapture::stopRecording()
{
    postRollTimer_.start(postRollMs);
}

void MicrophoneCapture::ensureDeviceOpen()
{
    if (device_.isEmpty() && !opening_)
        openDevice(requestedDevice_);
}

void MicrophoneCapture::runCaptureLoop(const std::string& name, const Job& job)
{
    const auto postToGuiThread = [&](auto action) {
        QMetaObject::invokeMethod(this, [action = std::move(action), stop = job.stopToken] {
            if (!stop.stop_requested())
                action();
        });
    };
    hw::Microphone microphone(name);
    int overrunCount = 0;
    bool hasWarnedMuted = false;
    while (!job.stopToken.stop_requested()) {
        const AudioBuffer chunk{microphone.readSamples(), microphone.getRateHz()};
        if (chunk.samples.empty())
            continue;
        const int previousOverrunCount = std::exchange(overrunCount, microphone.getOverrunCount());
        postToGuiThread([this, chunk, device = toQString(microphone.getName()),
                         hasOverrun = overrunCount != previousOverrunCount] {
            onChunkCaptured(device, chunk, hasOverrun);
        });
        if (microphone.isProbablyMuted() && !std::exchange(hasWarnedMuted, true))
            postToGuiThread([this] {
                emit warningRaised(tr("The microphone returns only zero samples."),
                                   tr("Check that it is not muted or blocked."));
            });
    }
}

void MicrophoneCapture::onChunkCaptured(const QString& device, const AudioBuffer& chunk,
                                        bool hasOverrun)
{
    hasOverrun_ |= hasOverrun;
    if (std::exchange(opening_, false)) {
        device_ = device;
        emit deviceChanged();
    }
    std::vector<float>& samples = buffer_.samples;
    buffer_.rateHz = chunk.rateHz;
    samples.insert(samples.end(), chunk.samples.begin(), chunk.samples.end());
    if (!recording_ && buffer_.getDurationSeconds() > preRollSeconds)
        samples.erase(samples.begin(),
                      samples.end() - std::lround(preRollSeconds * buffer_.rateHz));
    emit levelChanged(asRowVector(chunk.samples).cwiseAbs().maxCoeff());
    emit samplesCaptured(chunk);
}

void MicrophoneCapture::finishRecording()
{
    postRollTimer_.stop();
    if (std::exchange(recording_, false) && !buffer_.samples.empty())
        emit recordingFinished(std::exchange(buffer_, {}), hasOverrun_);
}

} // namespace oscilab::gui
