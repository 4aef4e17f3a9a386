#include "hw/audio/microphone.h"

#include "core/audio/stereo_mixer.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "hw/audio/port_audio.h"
#include "hw/audio/sample_ring_buffer.h"

#include <algorithm>
#include <format>
#include <thread>

namespace oscilab::hw {
namespace {

using namespace std::chrono_literals;

constexpr auto stallTimeout = 1500ms;
constexpr auto startTimeout = 5s; // a Bluetooth headset takes seconds to switch to recording
// A live display needs over 30 chunks a second, and wake-ups dominate the CPU cost of capture.
// ALSA's period is a quarter of its buffer.
constexpr double bufferSeconds = 0.08;
constexpr auto readInterval = 20ms;
constexpr std::size_t ringCapacity = 1 << 20;

std::vector<PaDeviceIndex> listInputDevices()
{
    std::vector<PaDeviceIndex> devices;
    for (PaDeviceIndex device = 0; device < Pa_GetDeviceCount(); ++device)
        if (Pa_GetDeviceInfo(device)->maxInputChannels > 0)
            devices.insert(device == Pa_GetDefaultInputDevice() ? devices.begin() : devices.end(),
                           device);
    return devices;
}

std::vector<std::string> getDeviceNames(const std::vector<PaDeviceIndex>& devices)
{
    std::vector<std::string> names(devices.size());
    std::ranges::transform(devices, names.begin(),
                           [](PaDeviceIndex d) { return Pa_GetDeviceInfo(d)->name; });
    return names;
}

PaDeviceIndex findInputDevice(const std::string& requestedName)
{
    const std::vector<PaDeviceIndex> devices = listInputDevices();
    if (devices.empty())
        throw Error("No microphone was found.",
                    "Connect one and check the system's audio settings, or use an audio file.");
    const std::vector<std::string> names = getDeviceNames(devices);
    auto found = std::ranges::find(names, requestedName);
    if (found == names.end())
        found = std::ranges::find_if(names, [&](const std::string& name) {
            return name.find(requestedName) != std::string::npos;
        });
    if (found == names.end())
        throw Error(std::format("No microphone name matches \"{}\".", requestedName),
                    std::format("Connect it, or select one of: {}.", joinText(names, "; ")));
    return devices[found - names.begin()];
}

} // namespace

struct Microphone::CaptureStream : PortAudioStream {
    static int onInputBuffer(const void* input, void* /*output*/, unsigned long frameCount,
                             const PaStreamCallbackTimeInfo* /*time*/, PaStreamCallbackFlags flags,
                             void* userData)
    {
        auto& capture = *static_cast<CaptureStream*>(userData);
        if (!capture.ring.writeSamples(
                {static_cast<const float*>(input), frameCount * capture.channelCount}) ||
            (flags & paInputOverflow) != 0)
            ++capture.overrunCount;
        return paContinue;
    }

    SampleRingBuffer ring{ringCapacity};
    std::atomic<int> overrunCount = 0;
    int channelCount = 1;
    StereoMixer stereoMixer;
};

std::vector<std::string> listMicrophones()
{
    const auto lock = lockPortAudio();
    const PortAudioSession session;
    return getDeviceNames(listInputDevices());
}

Microphone::Microphone(const std::string& deviceName)
{
    const auto lock = lockPortAudio();
    auto capture = std::make_unique<CaptureStream>();
    const PaDeviceIndex device = findInputDevice(deviceName);
    const PaDeviceInfo& info = *Pa_GetDeviceInfo(device);
    name_ = info.name;
    rateHz_ = static_cast<int>(info.defaultSampleRate);
    capture->channelCount =
        std::min(info.maxInputChannels, 2); // captures both inputs of an interface

    const PaStreamParameters input{device, capture->channelCount, paFloat32,
                                   std::max(info.defaultHighInputLatency, bufferSeconds), nullptr};
    const PaError status = capture->startStream(
        Pa_OpenStream(&capture->handle, &input, nullptr, rateHz_, paFramesPerBufferUnspecified,
                      paNoFlag, CaptureStream::onInputBuffer, capture.get()));
    if (status != paNoError)
        throw Error(
            std::format("Cannot open the microphone \"{}\": {}.", name_, Pa_GetErrorText(status)),
            "Close any program that is using it, or select another device.");
    capture_ = std::move(capture);
    deadline_ = std::chrono::steady_clock::now() + startTimeout;
}

Microphone::~Microphone()
{
    closeStream(std::move(capture_));
}

std::vector<float> Microphone::readSamples()
{
    std::this_thread::sleep_for(readInterval);
    std::vector<float> samples = capture_->ring.readSamples();
    if (!samples.empty())
        deadline_ = std::chrono::steady_clock::now() + stallTimeout;
    else if (std::chrono::steady_clock::now() > deadline_)
        throw Error(
            std::format("Timed out reading the microphone \"{}\"; it may have been disconnected.",
                        name_),
            "Reconnect it, or select another device.");

    if (capture_->channelCount == 2)
        capture_->stereoMixer.downmixToMono(samples);
    if (leadingZeroCount_ >= 0)
        leadingZeroCount_ = std::ranges::count(samples, 0.0F) == std::ssize(samples)
                                ? leadingZeroCount_ + std::ssize(samples)
                                : -1;
    return samples;
}

int Microphone::getOverrunCount() const
{
    return capture_->overrunCount;
}

} // namespace oscilab::hw
