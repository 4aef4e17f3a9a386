// Benchmarks of user interaction with the main window. suite_interfaces.py passes the input paths
// in environment variables.
#include "app/gui/pages.h"
#include "core/base/stopwatch.h"
#include "tests/benchmarks/bench_application.h"
#include "widgets/banner.h"
#include "widgets/plot.h"

#include <QAbstractButton>
#include <QKeyEvent>
#include <QSlider>
#include <QWindow>
#include <benchmark/benchmark.h>

#include <thread>

namespace oscilab {
namespace {

double readClockSeconds(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Drives the event loop manually and records its longest iteration, which is the worst-case input
/// latency.
class WorkbenchDriver {
public:
    explicit WorkbenchDriver(benchmark::State& state) : state_(state)
    {
        gui::addPages(window);
        window.resize(1366, 768);
        window.showPage({});
        window.show();
        while (!window.windowHandle()->isExposed())
            QCoreApplication::processEvents();
        waitUntilIdle();
        maxBlockSeconds_ = maxBlockCpuSeconds_ = 0;
    }

    ~WorkbenchDriver()
    {
        state_.counters["block"] = maxBlockSeconds_;
        state_.counters["block_cpu"] = maxBlockCpuSeconds_;
    }

    /// Runs `action` and waits until all its effects are displayed, or until `timeoutSeconds`
    /// elapses.
    void runAction(const std::function<void()>& action, double timeoutSeconds = 60)
    {
        timeIteration(action);
        waitUntilIdle(timeoutSeconds);
    }

    /// Clicks the navigation button of `pageName`.
    void selectPage(const char* pageName, double timeoutSeconds = 60)
    {
        runAction([&] { window.findChild<QAbstractButton*>(pageName)->click(); }, timeoutSeconds);
        if (window.getCurrentPageName() != pageName)
            state_.SkipWithError(
                "The current page differs from pageName after clicking its button.");
    }

    void openFileFromEnvironment(const char* variable)
    {
        runAction([&] { window.openFile(qEnvironmentVariable(variable).toStdString()); });
        if (getCurrentPage().getBanner()->isVisible())
            state_.SkipWithError("The page reported an error for the input file.");
    }

    /// Repeats `action` and reports the latency from each call to its last display update.
    void measureLatency(const std::function<void(int)>& action)
    {
        std::vector<double> seconds;
        const double cpuSecondsBefore = readClockSeconds(CLOCK_PROCESS_CPUTIME_ID);
        for (int step = 0; state_.KeepRunning(); ++step) {
            const Stopwatch stopwatch;
            runAction([&] { action(step); });
            seconds.push_back(stopwatch.getElapsedSeconds());
        }
        if (seconds.empty())
            return;
        std::ranges::sort(seconds);
        state_.counters["p95"] = seconds[seconds.size() * 95 / 100];
        state_.counters["mean_cpu"] =
            (readClockSeconds(CLOCK_PROCESS_CPUTIME_ID) - cpuSecondsBefore) / seconds.size();
    }

    gui::Page& getCurrentPage() const { return *window.getCurrentPage(); }

    BenchApplication application;
    gui::MainWindow window;

private:
    void timeIteration(const std::function<void()>& action)
    {
        const Stopwatch blockStopwatch;
        const double cpuSecondsBefore = readClockSeconds(CLOCK_THREAD_CPUTIME_ID);
        action();
        maxBlockSeconds_ = std::max(maxBlockSeconds_, blockStopwatch.getElapsedSeconds());
        maxBlockCpuSeconds_ = std::max(
            maxBlockCpuSeconds_, readClockSeconds(CLOCK_THREAD_CPUTIME_ID) - cpuSecondsBefore);
    }

    void waitUntilIdle(double timeoutSeconds = 60)
    {
        // A plot needs three event-loop iterations: layout, replot and paint.
        const Stopwatch stopwatch;
        for (int idleIterationCount = 0;
             idleIterationCount < 3 && stopwatch.getElapsedSeconds() < timeoutSeconds;) {
            timeIteration([] { QCoreApplication::processEvents(); });
            idleIterationCount = getCurrentPage().isBusy() ? 0 : idleIterationCount + 1;
            if (idleIterationCount == 0)
                std::this_thread::sleep_for(std::chrono::microseconds(250));
        }
        QGuiApplication::sync();
    }

    benchmark::State& state_;
    double maxBlockSeconds_ = 0;
    double maxBlockCpuSeconds_ = 0;
};

void stepSlider(QSlider& slider, int step)
{
    slider.triggerAction(step / 10 % 2 == (slider.value() > 150 ? 1 : 0)
                             ? QSlider::SliderSingleStepAdd
                             : QSlider::SliderSingleStepSub);
}

void measureSliderLatency(benchmark::State& state, const char* file, const char* name)
{
    WorkbenchDriver driver(state);
    driver.openFileFromEnvironment(file);
    QSlider& slider = *driver.getCurrentPage().findChild<QSlider*>(name);
    driver.measureLatency([&](int step) { stepSlider(slider, step); });
}

/// Zooms from the full one-hour recording to single samples and back, panning after each zoom.
void measurePanAndZoomLatency(benchmark::State& state)
{
    WorkbenchDriver driver(state);
    driver.openFileFromEnvironment("OSCILAB_BENCH_HOUR");
    const auto sendKeyPress = [plot = driver.getCurrentPage().findChild<Plot*>("waveform")](
                                  Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QKeyEvent event(QEvent::KeyPress, key, modifiers);
        QCoreApplication::sendEvent(plot, &event);
    };
    driver.runAction([&] { sendKeyPress(Qt::Key_0); });
    driver.measureLatency([&](int step) {
        if (step % 2 == 0)
            sendKeyPress(step < 90 ? Qt::Key_Plus : Qt::Key_Minus);
        else
            sendKeyPress(step % 4 == 1 ? Qt::Key_Right : Qt::Key_Left, Qt::ShiftModifier);
    });
}

/// Opens page `name` for the first time, with its default example, then moves its first two
/// sliders.
void measurePageBlocking(benchmark::State& state, const char* name)
{
    constexpr double timeoutSeconds = 2;
    WorkbenchDriver driver(state);
    while (state.KeepRunning()) {
        driver.selectPage(name, timeoutSeconds);
        for (QSlider* slider : driver.getCurrentPage().findChildren<QSlider*>().mid(0, 2))
            driver.runAction([slider] { stepSlider(*slider, 0); }, timeoutSeconds / 4);
    }
}

void measureTrainingBlocking(benchmark::State& state, const char* dataSet, bool waitsForTraining)
{
    WorkbenchDriver driver(state);
    while (state.KeepRunning()) {
        driver.selectPage("training");
        driver.openFileFromEnvironment(dataSet);
        driver.runAction(
            [&] { driver.getCurrentPage().findChild<QAbstractButton*>("train")->click(); },
            waitsForTraining ? 60 : 1);
    }
}

BENCHMARK_CAPTURE(measureSliderLatency, noise, "OSCILAB_BENCH_CLIP", "noise-slider")
    ->Name("windowSlider/noise")
    ->Iterations(40);
BENCHMARK_CAPTURE(measureSliderLatency, bias, "OSCILAB_BENCH_CLIP", "bias-current-slider")
    ->Name("windowSlider/bias")
    ->Iterations(40);
BENCHMARK_CAPTURE(measureSliderLatency, hour, "OSCILAB_BENCH_HOUR", "bias-current-slider")
    ->Name("windowSlider/hour")
    ->Iterations(1);
BENCHMARK(measurePanAndZoomLatency)->Name("windowPanAndZoom")->Iterations(180);
BENCHMARK_CAPTURE(measureTrainingBlocking, usual, "OSCILAB_BENCH_CLIPS", true)
    ->Name("windowTraining/usual")
    ->Iterations(1);
BENCHMARK_CAPTURE(measureTrainingBlocking, large, "OSCILAB_BENCH_MANY_CLIPS", false)
    ->Name("windowTraining/large")
    ->Iterations(1);

[[maybe_unused]] const bool pageBenchmarksRegistered = [] {
    for (const char* name :
         {"training", "reservoir", "oscillators", "learning", "experiments", "boards", "lessons"})
        benchmark::RegisterBenchmark((std::string("windowPage/") + name).c_str(),
                                     measurePageBlocking, name)
            ->Iterations(1);
    return true;
}();

} // namespace
} // namespace oscilab
