#include "app/gui/sound/audio_player.h"

#include "core/audio/resampler.h"
#include "hw/audio/playback.h"

namespace oscilab::gui {

void AudioPlayer::playSound(std::function<AudioBuffer()> makeSound)
{
    cancelJobs();
    runJob([makeSound = std::move(makeSound)](const Job& job) {
        hw::playAudio(resampleAudio(makeSound(), hw::getPlaybackRateHz()), job.stopToken);
    });
}

} // namespace oscilab::gui
