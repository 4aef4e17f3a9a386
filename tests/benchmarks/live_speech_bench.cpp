// The live Speech page at 1920x1080, listening to a PulseAudio loopback that suite_interfaces.py
// provides. Each latency includes the playback path.
#include "app/gui/pages.h"
#include "core/audio/resampler.h"
#include "core/base/stopwatch.h"
#include "core/speech/recognition_experiment.h"
#include "tests/benchmarks/bench_application.h"
#include "widgets/plot.h"

#include <QAbstractButton>
#include <QLabel>
#include <QTimer>
#include <benchmark/benchmark.h>

#include <cstdio>
#include <fstream>
#include <thread>

namespace oscilab {
namespace {

constexpr int loopbackRateHz = 48000;
constexpr double wordPeriodSeconds = 2;

/// Plays `sound` every wordPeriodSeconds, each sample at its time on `clock`.
void playInRealTime(const std::stop_token& stopToken, AudioBuffer sound, const Stopwatch& clock)
{
    constexpr std::size_t chunkSize = loopbackRateHz / 200;
    sound.samples.resize(static_cast<std::size_t>(wordPeriodSeconds * loopbackRateHz));
    constexpr auto command = "pacat --format=float32le --channels=1 --rate=48000 --latency-msec=10";
    // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
    std::FILE* player = popen(command, "w");
    // Samples written during the player's start would stay queued, and delay all later ones.
    for (std::size_t first = 3 * loopbackRateHz / 2; player && !stopToken.stop_requested();
         first += chunkSize) {
        std::this_thread::sleep_for(std::chrono::duration<double>(
            static_cast<double>(first) / loopbackRateHz - clock.getElapsedSeconds()));
        std::fwrite(&sound.samples[first % sound.samples.size()], sizeof(float), chunkSize, player);
        std::fflush(player);
    }
    if (player)
        pclose(player);
}

double readResidentBytes()
{
    double pageCount = 0;
    std::ifstream("/proc/self/statm") >> pageCount >> pageCount;
    return 4096 * pageCount;
}

double computeMedian(std::vector<double> values)
{
    std::ranges::sort(values);
    return values.empty() ? NAN : values[values.size() / 2];
}

/// Calls `onPainted` once each paint of the watched widget is on the display.
class PaintObserver : public QObject {
public:
    std::function<void()> onPainted;

    bool eventFilter(QObject* /*receiver*/, QEvent* event) override
    {
        if (event->type() == QEvent::Paint)
            QTimer::singleShot(0, this, onPainted);
        return false;
    }
};

void measureLiveSpeech(benchmark::State& state)
{
    constexpr double durationSeconds = 100;
    constexpr double steadySeconds = 72; // the history is full
    constexpr float onsetLevel = 0.05F;
    const BenchApplication application;
    gui::MainWindow window;
    gui::addPages(window);
    window.resize(1920, 1080);
    window.showPage("speech");
    window.show();

    const AudioBuffer sound = resampleAudio(
        SpeechConfig::loadExampleSound(SpeechConfig::ExampleClip::Seven), loopbackRateHz);
    const auto isLoud = [](float sample) { return std::abs(sample) > onsetLevel; };
    const double onsetSeconds =
        static_cast<double>(std::ranges::find_if(sound.samples, isLoud) - sound.samples.begin()) /
        loopbackRateHz;
    const double wordEndSeconds = run(SpeechConfig(), {}, {}).words.at(0).end;
    const Plot& waveform = *window.findChild<Plot*>("waveform");
    const Stopwatch clock;
    std::vector<double> soundDelays;
    std::vector<double> wordDelays;
    int frameCount = 0;
    double lastSoundTime = 0;
    double lastWordEnd = 0;
    double steadyBytes = 0;
    PaintObserver observer;
    observer.onPainted = [&] {
        const double now = clock.getElapsedSeconds();
        const PlotContent& content = waveform.getContent();
        if (now < wordPeriodSeconds || content.traces.empty())
            return;
        ++frameCount;
        const Trace& raw = content.traces.front();
        if (std::ranges::any_of(raw.values | std::views::drop(raw.findLowerBound(
                                                 waveform.getViewRange().high - 0.2)),
                                isLoud) &&
            now - std::exchange(lastSoundTime, now) > 0.5)
            soundDelays.push_back(std::fmod(now - onsetSeconds, wordPeriodSeconds));
        if (!content.spans.empty() &&
            std::exchange(lastWordEnd, content.spans.back().x.high) != content.spans.back().x.high)
            wordDelays.push_back(std::remainder(now - wordEndSeconds, wordPeriodSeconds));
        steadyBytes = now < steadySeconds ? readResidentBytes() : steadyBytes;
    };
    waveform.findChild<QWidget*>()->installEventFilter(&observer);
    // After the worked example has loaded, which would pause the live view.
    QTimer::singleShot(1000, window.findChild<QAbstractButton*>("hands-free"),
                       &QAbstractButton::click);
    while (state.KeepRunning()) {
        const std::jthread player(playInRealTime, sound, std::cref(clock));
        QEventLoop loop;
        QTimer::singleShot(qRound(1000 * durationSeconds), Qt::PreciseTimer, &loop,
                           &QEventLoop::quit);
        loop.exec();
    }
    state.counters["frame_seconds"] = (durationSeconds - wordPeriodSeconds) / frameCount;
    state.counters["sound_seconds"] = computeMedian(soundDelays);
    state.counters["word_seconds"] = computeMedian(wordDelays);
    state.counters["word_count"] = static_cast<double>(wordDelays.size());
    state.counters["steady_bytes"] = steadyBytes;
    state.counters["final_bytes"] = readResidentBytes();
}

BENCHMARK(measureLiveSpeech)->Name("liveSpeech")->Iterations(1);

} // namespace
} // namespace oscilab
