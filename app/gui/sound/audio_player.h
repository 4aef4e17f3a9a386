#pragma once

#include "app/gui/shell/worker.h"
#include "core/audio/audio_buffer.h"

namespace oscilab::gui {

/// Plays one sound at a time; a new sound cancels the current one. cancelJobs() stops playback.
class AudioPlayer : public Worker {
public:
    /// `makeSound` runs off the GUI thread, and must own the data that it reads.
    void playSound(std::function<AudioBuffer()> makeSound);
};

} // namespace oscilab::gui
