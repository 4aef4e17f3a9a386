// Measures the GUI-thread time of the Oscillators page with 100 patterns on a grid of 64 by 64.
#include "app/gui/oscillators/oscillators_page.h"
#include "tests/benchmarks/bench_application.h"
#include "widgets/playback_bar.h"
#include "widgets/theme.h"

#include <benchmark/benchmark.h>

namespace oscilab {
namespace {

class MaximumSizePageFixture {
public:
    MaximumSizePageFixture()
    {
        applyTheme(true);
        page.resize(1286, 716);
        page.show();
        page.getModel().configureNetwork({64, 64}, {});
        waitForTrial();
    }

    void waitForTrial()
    {
        while (page.isBusy())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        getPlaybackBar().seekToTime(0);
        processPaintEvents();
    }

    PlaybackBar& getPlaybackBar() const { return *page.findChild<PlaybackBar*>(); }

    /// Plots replot in one event loop iteration and are painted in the next.
    static void processPaintEvents()
    {
        QCoreApplication::processEvents();
        QCoreApplication::processEvents();
    }

    BenchApplication application;
    gui::OscillatorsPage page;
};

/// Total GUI-thread time from the click to the first frame, an upper bound on any single stall.
void benchmarkOnnPageLearning(benchmark::State& state)
{
    MaximumSizePageFixture fixture;
    while (state.KeepRunning()) {
        fixture.page.getModel().learnRandomPatterns(92);
        fixture.waitForTrial();
    }
}

void benchmarkOnnPageFrame(benchmark::State& state)
{
    MaximumSizePageFixture fixture;
    fixture.page.getModel().getSettings().model = static_cast<onn::OscillatorModel>(state.range());
    fixture.page.getModel().learnRandomPatterns(92);
    fixture.waitForTrial();
    for (int frame = 0; state.KeepRunning(); ++frame) {
        fixture.getPlaybackBar().seekToTime(frame % 100 / 100.0);
        MaximumSizePageFixture::processPaintEvents();
    }
}

BENCHMARK(benchmarkOnnPageLearning)->Name("onnPageLearn")->Iterations(1);
BENCHMARK(benchmarkOnnPageFrame)->Name("onnPageFrame")->DenseRange(0, 1)->Iterations(100);

} // namespace
} // namespace oscilab
