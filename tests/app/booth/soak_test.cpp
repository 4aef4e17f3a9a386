// OSCILAB_SOAK_VISITORS=2000 simulates a full day of use.
#include "core/base/allocator.h"
#include "core/base/stopwatch.h"
#include "tests/app/booth/booth_driver.h"
#include "tests/support/null_sink.h"

#include <fstream>
#include <unistd.h>

namespace oscilab::testing {
namespace {

double getResidentMegabytes()
{
    double pageCount = 0;
    std::ifstream("/proc/self/statm") >> pageCount >> pageCount;
    return pageCount * sysconf(_SC_PAGESIZE) / 1e6;
}

/// Simulates visitors who use the exhibits as intended, with random touches and board
/// disconnections.
class VisitorSimulator {
public:
    VisitorSimulator(BoothDriver& driver, DisconnectableLink& link) : driver_(driver), link_(link)
    {
    }

    void simulateVisitor()
    {
        const auto& exhibits = driver_.booth.getExhibits();
        const QString name =
            exhibits[1 + random_.sampleIndex(std::ssize(exhibits) - 1)]->objectName();
        tapWithRandomEvents(
            (driver_.booth.getCurrentExhibit().objectName() == "welcome" ? "enter-" : "tab-") +
            name);
        if (name == "speech")
            exerciseSpeechExhibit();
        else if (name == "drawing")
            exerciseDrawingExhibit();
        else
            exerciseRaceExhibit();
        if (random_.sampleBernoulli(0.8))
            tapWithRandomEvents("next");
        else
            advanceTime(50 + random_.sampleIndex(30), 5);
    }

    int recognitionCount = 0;
    int recallCount = 0;
    int raceCount = 0;
    int boardDisconnectCount = 0;
    double maxStepSeconds = 0;

private:
    QPoint sampleRandomPoint()
    {
        return {random_.sampleIndex(driver_.booth.width()),
                random_.sampleIndex(driver_.booth.height())};
    }

    void injectRandomEvents()
    {
        if (random_.sampleBernoulli(0.2))
            driver_.dragThroughPoints({sampleRandomPoint()});
        if (random_.sampleBernoulli(0.05))
            driver_.dragThroughPoints(
                {sampleRandomPoint(), sampleRandomPoint(), sampleRandomPoint()});
        if (random_.sampleBernoulli(connected_ ? 0.1 : 0.02)) {
            boardDisconnectCount += connected_ ? 1 : 0;
            link_.setConnected(connected_ = !connected_);
        }
    }

    void advanceTime(double seconds, double stepSeconds)
    {
        for (int iteration = 0; iteration * stepSeconds < seconds; ++iteration) {
            QVERIFY2(driver_.waitUntilIdle(), "The booth is still busy after the 60 s timeout.");
            const Stopwatch stopwatch;
            driver_.booth.advanceTime(stepSeconds);
            QCoreApplication::processEvents();
            maxStepSeconds = std::max(maxStepSeconds, stopwatch.getElapsedSeconds());
        }
    }

    /// Taps widget `name` and injects random events while the resulting task is still running.
    void tapWithRandomEvents(const QString& name)
    {
        driver_.dragThroughPoints({driver_.mapWidgetPoint(name)});
        injectRandomEvents();
        advanceTime(0.1, 0.1);
    }

    void exerciseSpeechExhibit()
    {
        for (int word = random_.sampleIndex(3); word >= 0; --word) {
            driver_.pressTouch(driver_.mapWidgetPoint("talk"));
            emit driver_.booth.getMicrophone().getCapture().samplesCaptured(
                voices_[random_.sampleIndex(10)]);
            driver_.releaseTouch(driver_.mapWidgetPoint("talk"));
            tapWithRandomEvents("sample");
            advanceTime(2, 1);
            recognitionCount += driver_.getSpeechResult().isEmpty() ? 0 : 1;
        }
    }

    void exerciseDrawingExhibit()
    {
        const auto samplePadPoint = [this] {
            return driver_.mapWidgetPoint("pad",
                                          {random_.sampleUniform(), random_.sampleUniform()});
        };
        driver_.dragThroughPoints({samplePadPoint(), samplePadPoint(), samplePadPoint()});
        for (int corruptionIndex = random_.sampleIndex(3); corruptionIndex >= 0; --corruptionIndex)
            tapWithRandomEvents("wreck");
        tapWithRandomEvents("heal");
        advanceTime(4, 1);
        recallCount += driver_.getDrawingMessage().startsWith("Healed") ? 1 : 0;
    }

    void exerciseRaceExhibit()
    {
        const auto* exhibit = driver_.findWidget<gui::RaceExhibit>();
        tapWithRandomEvents("start");
        advanceTime(4, 1);
        driver_.dragThroughPoints(exhibit->getTargetPixels().mid(random_.sampleIndex(2)));
        advanceTime(20, 4);
        raceCount += exhibit->getResultText().isEmpty() ? 0 : 1;
    }

    BoothDriver& driver_;
    DisconnectableLink& link_;
    bool connected_ = true;
    RandomGenerator random_{9};
    std::vector<AudioBuffer> voices_ = gui::readBoothSettings({}).sampleVoices;
};

} // namespace

class SoakTest : public QObject {
    Q_OBJECT

private slots:
    void keepsMemoryBoundedUnderRandomInput()
    {
        const int visitorCount =
            std::max(qEnvironmentVariableIntValue("OSCILAB_SOAK_VISITORS"), 130);
        // Resident memory levels off once each pool thread's arena has served each kind of job.
        const int warmUpCount = std::max(visitorCount / 10, 100);
        configureAllocator();
        NullSink audioSink;
        DisconnectableLink link;
        BoothDriver driver(link.makeBoardFactory());
        VisitorSimulator simulator(driver, link);
        const gui::BoothMicrophone& microphone = driver.booth.getMicrophone();

        int microphoneDisconnectCount = 0;
        std::vector<double> megabytes;
        for (int visitorIndex = 0; visitorIndex < visitorCount && !QTest::currentTestFailed();
             ++visitorIndex) {
            if (visitorIndex % 30 == 0) {
                QVERIFY(audioSink.startServer());
                QVERIFY(driver.waitUntil([&] { return microphone.isAvailable(); }));
            } else if (visitorIndex % 30 == 20) {
                audioSink.stopServer();
                ++microphoneDisconnectCount;
            } else if (visitorIndex % 30 == 25) {
                QVERIFY(driver.waitUntil([&] { return !microphone.isAvailable(); }));
            }
            simulator.simulateVisitor();
            QVERIFY(driver.booth.isVisible() && QApplication::topLevelWindows().size() == 1);
            megabytes.push_back(getResidentMegabytes());
        }

        const double warmUpPeakMegabytes =
            *std::max_element(megabytes.begin(), megabytes.begin() + warmUpCount);
        const double peakMegabytes =
            *std::max_element(megabytes.begin() + warmUpCount, megabytes.end());
        qInfo(
            "%d visitors: %d recognitions, %d recalls, %d races; %d board and %d microphone "
            "disconnections; max frame time %.0f ms; peak memory %.1f MB in warm-up, %.1f MB after",
            visitorCount, simulator.recognitionCount, simulator.recallCount, simulator.raceCount,
            simulator.boardDisconnectCount, microphoneDisconnectCount,
            1000 * simulator.maxStepSeconds, warmUpPeakMegabytes, peakMegabytes);
        QVERIFY(std::min({simulator.recognitionCount, simulator.recallCount, simulator.raceCount}) >
                visitorCount / 10);
        QVERIFY(simulator.boardDisconnectCount > 0);
        QVERIFY(peakMegabytes <= 1.05 * warmUpPeakMegabytes);
    }
};

OSCILAB_TEST(SoakTest)

} // namespace oscilab::testing

#include "soak_test.moc"
