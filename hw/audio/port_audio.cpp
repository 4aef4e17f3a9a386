#include "hw/audio/port_audio.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <unistd.h>

#include <format>
#include <future>
#include <thread>

namespace oscilab::hw {
namespace {

std::timed_mutex portAudioMutex;

/// Redirects stderr to /dev/null within its scope, because ALSA and JACK log many warnings about
/// absent devices.
class StderrSuppressor {
public:
    StderrSuppressor()
    {
        const int nullDescriptor = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nullDescriptor < 0)
            return;
        ::dup2(nullDescriptor, STDERR_FILENO);
        ::close(nullDescriptor);
    }

    ~StderrSuppressor()
    {
        ::dup2(savedStderr_, STDERR_FILENO);
        ::close(savedStderr_);
    }

private:
    int savedStderr_ = ::dup(STDERR_FILENO);
};

} // namespace

std::unique_lock<std::timed_mutex> lockPortAudio()
{
    std::unique_lock lock(portAudioMutex, std::chrono::seconds(5));
    if (!lock)
        throw Error("Timed out waiting for the audio system.",
                    "Reconnect the audio device, or restart Oscilab.");
    return lock;
}

PortAudioSession::PortAudioSession()
{
    const StderrSuppressor suppressor;
    if (const PaError status = Pa_Initialize(); status != paNoError)
        throw Error(std::format("Cannot initialise the audio system: {}.", Pa_GetErrorText(status)),
                    "Check that other programs can play and record audio.");
}

PortAudioSession::~PortAudioSession()
{
    Pa_Terminate();
}

PaError PortAudioStream::startStream(PaError openStatus) const
{
    if (openStatus != paNoError)
        return openStatus;
    const PaError startStatus = Pa_StartStream(handle);
    if (startStatus != paNoError)
        Pa_CloseStream(handle);
    return startStatus;
}

void closeStream(std::unique_ptr<PortAudioStream> stream)
{
    std::packaged_task<void()> closeTask([stream = std::move(stream)]() mutable {
        const std::scoped_lock lock(portAudioMutex);
        Pa_CloseStream(stream->handle);
        stream.reset();
    });
    const std::future<void> closed = closeTask.get_future();
    std::thread(std::move(closeTask)).detach();
    closed.wait_for(std::chrono::seconds(1));
}

} // namespace oscilab::hw
