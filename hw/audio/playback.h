#pragma once

#include "core/audio/audio_buffer.h"

#include <stop_token>

namespace oscilab::hw {

/// Returns the default sample rate of the default output device. Throws an Error if there is no
/// such device.
int getPlaybackRateHz();

/// Plays `audio`, whose rate must be getPlaybackRateHz(), and blocks until it ends or `stopToken`
/// is signalled. Do not call it on the GUI thread.
void playAudio(AudioBuffer audio, const std::stop_token& stopToken);

} // namespace oscilab::hw
