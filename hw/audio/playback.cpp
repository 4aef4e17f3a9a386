#include "hw/audio/playback.h"

#include "core/base/error.h"
#include "hw/audio/port_audio.h"

#include <algorithm>
#include <atomic>
#include <format>
#include <span>
#include <thread>

namespace oscilab::hw {
namespace {

struct PlaybackStream : PortAudioStream {
    static int onOutputBuffer(const void* /*input*/, void* output, unsigned long frameCount,
                              const PaStreamCallbackTimeInfo* /*time*/,
                              PaStreamCallbackFlags /*flags*/, void* userData)
    {
        auto& playback = *static_cast<PlaybackStream*>(userData);
        std::size_t nextIndex = playback.nextIndex;
        for (float& sample : std::span(static_cast<float*>(output), frameCount))
            sample = nextIndex++ < playback.samples.size()
                         ? std::clamp(playback.samples[nextIndex - 1], -1.0F, 1.0F)
                         : 0;
        playback.nextIndex = nextIndex;
        return paContinue;
    }

    std::vector<float> samples;
    std::atomic<std::size_t> nextIndex = 0;
};

const PaDeviceInfo& getDefaultOutputDevice()
{
    const PaDeviceInfo* info = Pa_GetDeviceInfo(Pa_GetDefaultOutputDevice());
    if (!info)
        throw Error("No audio output device was found.", "Check the system's audio settings.");
    return *info;
}

std::unique_ptr<PlaybackStream> startPlayback(AudioBuffer audio)
{
    const auto lock = lockPortAudio();
    auto playback = std::make_unique<PlaybackStream>();
    playback->samples = std::move(audio.samples);
    const std::string name = getDefaultOutputDevice().name;
    const PaError status = playback->startStream(Pa_OpenDefaultStream(
        &playback->handle, 0, 1, paFloat32, audio.rateHz, paFramesPerBufferUnspecified,
        PlaybackStream::onOutputBuffer, playback.get()));
    if (status != paNoError)
        throw Error(
            std::format("Cannot open the audio output \"{}\": {}.", name, Pa_GetErrorText(status)),
            "Close any program that is using it.");
    return playback;
}

} // namespace

int getPlaybackRateHz()
{
    const auto lock = lockPortAudio();
    const PortAudioSession session;
    return static_cast<int>(getDefaultOutputDevice().defaultSampleRate);
}

void playAudio(AudioBuffer audio, const std::stop_token& stopToken)
{
    using Clock = std::chrono::steady_clock;
    const std::size_t endIndex =
        audio.samples.size() + audio.rateHz / 4; // lets the device's buffer drain
    const auto deadline =
        Clock::now() + std::chrono::duration<double>(audio.getDurationSeconds() + 3);
    std::unique_ptr<PlaybackStream> playback = startPlayback(std::move(audio));
    while (playback->nextIndex < endIndex && !stopToken.stop_requested() && Clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const bool stalled = playback->nextIndex < endIndex && !stopToken.stop_requested();
    closeStream(std::move(playback));
    if (stalled)
        throw Error("Audio playback timed out.",
                    "Check that the output device is still connected.");
}

} // namespace oscilab::hw
