// Wall-clock frame time and recognition latency of the booth at 1920x1080.
#include "app/booth/booth_window.h"
#include "app/booth/speech_exhibit.h"
#include "core/audio/resampler.h"
#include "core/base/stopwatch.h"
#include "tests/benchmarks/bench_application.h"

#include <QWindow>
#include <benchmark/benchmark.h>

#include <thread>

namespace oscilab {
namespace {

struct BoothFixture {
    BoothFixture()
    {
        window.getMicrophone().disableCapture();
        window.show();
        while (!window.windowHandle()->isExposed())
            QCoreApplication::processEvents();
    }

    BenchApplication application;
    const gui::BoothSettings settings = gui::readBoothSettings({});
    gui::BoothWindow window{settings};
};

void reportQuantiles(benchmark::State& state, std::vector<double> seconds)
{
    std::ranges::sort(seconds);
    state.counters["median"] = seconds[seconds.size() / 2];
    state.counters["p95"] = seconds[seconds.size() * 95 / 100];
    state.counters["worst"] = seconds.back();
}

/// Runs one exhibit's full demo in real time. A frame's time includes synchronising with the
/// display.
void measureBoothFrameTime(benchmark::State& state)
{
    BoothFixture fixture;
    gui::Exhibit& exhibit = *fixture.window.getExhibits().at(state.range());
    std::vector<double> seconds;
    while (state.KeepRunning()) {
        fixture.window.startDemo(exhibit);
        while (&fixture.window.getCurrentExhibit() == &exhibit) {
            const Stopwatch frameStopwatch;
            fixture.window.advanceTime(1.0 / 60);
            QGuiApplication::sync();
            seconds.push_back(frameStopwatch.getElapsedSeconds());
            std::this_thread::sleep_for(
                std::chrono::duration<double>(1.0 / 60 - frameStopwatch.getElapsedSeconds()));
        }
    }
    reportQuantiles(state, seconds);
}

/// Latency from the detector's end-of-word signal, for 48 kHz audio, to the displayed result.
void measureBoothResultLatency(benchmark::State& state)
{
    BoothFixture fixture;
    auto& exhibit = *fixture.window.findChild<gui::SpeechExhibit*>();
    fixture.window.startDemo(exhibit);
    emit exhibit.visitorDetected();
    fixture.window.startFrameTimer();
    std::vector<double> seconds;
    for (std::size_t wordIndex = 0; state.KeepRunning(); ++wordIndex) {
        const auto& voices = fixture.settings.sampleVoices;
        AudioBuffer sound = resampleAudio(voices[wordIndex % voices.size()], 48000);
        sound.samples.resize(sound.samples.size() + sound.rateHz / 3); // the pause after the word
        emit exhibit.findChild<QAbstractButton*>("talk")->pressed();
        const Stopwatch latencyStopwatch;
        emit fixture.window.getMicrophone().getCapture().samplesCaptured(sound);
        while (exhibit.getResultText().isEmpty() && latencyStopwatch.getElapsedSeconds() < 1)
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QGuiApplication::sync();
        seconds.push_back(latencyStopwatch.getElapsedSeconds());
    }
    reportQuantiles(state, seconds);
}

BENCHMARK(measureBoothFrameTime)->Name("boothFrames")->DenseRange(0, 3)->Iterations(1);
BENCHMARK(measureBoothResultLatency)->Name("boothAnswer")->Iterations(100);

} // namespace
} // namespace oscilab
