#include "app/gui/sound/live_recognition.h"

#include "core/base/stopwatch.h"
#include "core/speech/backend_support.h"

#include <utility>

namespace oscilab::gui {
namespace {

constexpr Index maxBacklogSeconds = 5;

} // namespace

LiveRecognition::LiveRecognition(MicrophoneCapture& microphone)
{
    connect(&microphone, &MicrophoneCapture::samplesCaptured, this,
            &LiveRecognition::appendSamples);
    connect(&worker_, &Worker::jobFailed, this, &LiveRecognition::streamFailed);
}

void LiveRecognition::startStream(Setup setup)
{
    stopStream();
    setup_ = std::move(setup);
    recogniser_ = std::make_shared<std::optional<speech::LiveRecogniser>>();
}

AudioBuffer LiveRecognition::stopStream()
{
    worker_.cancelJobs();
    setup_.reset();
    recogniser_.reset();
    pendingSampleCount_ = 0;
    isUpdating_ = false;
    const AudioBuffer sound = std::exchange(history_, {});
    if (sound.samples.empty())
        return {};
    return sound.extractSegment(sound.getDurationSeconds() - speech::LiveRecogniser::historySeconds,
                                sound.getDurationSeconds());
}

void LiveRecognition::appendSamples(const AudioBuffer& chunk)
{
    if (setup_ && history_.rateHz != 0 && history_.rateHz != chunk.rateHz) // another device
        startStream(*setup_);
    if (!setup_)
        return;
    history_.rateHz = chunk.rateHz;
    history_.samples.append_range(chunk.samples);
    pendingSampleCount_ += std::ssize(chunk.samples);
    if (isUpdating_ && pendingSampleCount_ > maxBacklogSeconds * chunk.rateHz)
        return emit streamFailed(tr("Recognition is slower than the microphone's input."),
                                 tr("Select Software, or record with Hold to talk."));
    if (!isUpdating_)
        startUpdate();
}

void LiveRecognition::startUpdate()
{
    if (!setup_ || pendingSampleCount_ == 0)
        return;
    isUpdating_ = true;
    std::vector<float>& history = history_.samples;
    worker_.runJob(
        [setup = *setup_, recogniser = recogniser_, rateHz = history_.rateHz,
         samples = std::vector(history.end() - std::exchange(pendingSampleCount_, 0),
                               history.end())](const Job&) {
            speech::LiveRecogniser& live =
                *recogniser ? **recogniser
                            : recogniser->emplace(
                                  setup.model, rateHz, setup.settings,
                                  getInferenceNodeFactory(setup.backend, setup.model->settings));
            const Stopwatch stopwatch;
            const std::vector<speech::RecognisedWord> words = live.pushSamples(samples);
            return setup.observer(live, words, stopwatch.getElapsedSeconds());
        },
        [this](const std::function<void()>& showUpdate) {
            isUpdating_ = false;
            startUpdate();
            showUpdate();
        });
    // Ten seconds at a time, since discarding moves all that remains.
    if (const Index excessCount =
            std::ssize(history) - Index{speech::LiveRecogniser::historySeconds} * history_.rateHz;
        excessCount > 10 * Index{history_.rateHz})
        history.erase(history.begin(), history.begin() + excessCount);
}

} // namespace oscilab::gui
