#pragma once

#include <portaudio.h>

#include <memory>
#include <mutex>

namespace oscilab::hw {

/// PortAudio is not thread-safe: hold this lock to initialise it, list devices or open a stream.
/// Throws an Error on timeout, which occurs if a call on a disconnected device has hung.
std::unique_lock<std::timed_mutex> lockPortAudio();

/// Keeps PortAudio initialised. Newly attached devices are enumerated only when a session is
/// created while no other exists. Construct and destroy it while holding lockPortAudio().
class PortAudioSession {
public:
    PortAudioSession();
    PortAudioSession(const PortAudioSession&) = delete;
    PortAudioSession& operator=(const PortAudioSession&) = delete;
    ~PortAudioSession();
};

/// Base class for a stream and the state that its callback uses.
struct PortAudioStream {
    virtual ~PortAudioStream() = default;

    /// Starts the stream if `openStatus` is paNoError, and closes it if starting fails.
    PaError startStream(PaError openStatus) const;

    PortAudioSession session;
    PaStream* handle = nullptr;
};

/// Closing the stream of a disconnected device can hang, so a detached thread takes ownership of
/// `stream` and closes it. Waits for that thread for at most one second.
void closeStream(std::unique_ptr<PortAudioStream> stream);

} // namespace oscilab::hw
