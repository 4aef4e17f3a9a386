#include "app/gui/speech/speech_page.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/null_sink.h"
#include "tests/support/window_driver.h"
#include "widgets/plot.h"

#include <QComboBox>
#include <QMenu>

namespace oscilab::testing {
namespace {

constexpr int timeoutMs = 20000;

} // namespace

class MicrophoneTest : public QObject {
    Q_OBJECT

    NullSink nullSink_;

    static bool isCapturing(const WindowDriver& driver)
    {
        return driver.findWidget<QComboBox>("microphone")->currentIndex() > 0;
    }

private slots:
    void init() { QVERIFY(nullSink_.startServer()); }
    void cleanup() { nullSink_.stopServer(); }

    void printsDigitsAndExitsOnDisconnect()
    {
        QString output;
        QString errors;
        QProcess process;
        process.start(getProgramPath("oscilab-cli").c_str(), {"speech", "listen"});
        connect(&process, &QProcess::readyReadStandardOutput,
                [&] { output += process.readAllStandardOutput(); });
        connect(&process, &QProcess::readyReadStandardError,
                [&] { errors += process.readAllStandardError(); });
        QTRY_VERIFY_WITH_TIMEOUT(errors.contains("Listening"), timeoutMs);
        QVERIFY(nullSink_.playFile(getExamplePath("three-one-four")));
        QTRY_COMPARE_WITH_TIMEOUT(output.count('\n'), 3, timeoutMs);
        QCOMPARE(output.remove(QRegularExpression(" .*")), "three\none\nfour\n");

        nullSink_.stopServer();
        QVERIFY(process.waitForFinished(timeoutMs));
        QCOMPARE(process.exitCode(), 1);
        OSCILAB_VERIFY_CONTAINS(errors, "may have been disconnected. Reconnect it");
    }

    void resumesCaptureAfterDisconnect()
    {
        const WindowDriver driver("speech");
        driver.clickWidget("hands-free");
        QTRY_VERIFY_WITH_TIMEOUT(isCapturing(driver), timeoutMs);
        QVERIFY(nullSink_.playFile(getExamplePath("three-one-four")));
        QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("transcript"), "three · one · four",
                                  timeoutMs);

        nullSink_.stopServer();
        QTRY_VERIFY_WITH_TIMEOUT(driver.getBannerText().contains("may have been disconnected"),
                                 timeoutMs);
        driver.waitUntilIdle();
        QCOMPARE(driver.getLabelText("answer"), "four");

        QVERIFY(nullSink_.startServer());
        QTest::keyPress(driver.page, Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(isCapturing(driver), timeoutMs);
        QVERIFY(nullSink_.playFile(getExamplePath("seven")));
        QTest::keyRelease(driver.page, Qt::Key_Space);
        auto* page = static_cast<gui::SpeechPage*>(driver.page);
        QTRY_COMPARE_WITH_TIMEOUT(page->getModel().getRecordings().size(), 1U, timeoutMs);
        QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("answer"), "seven", timeoutMs);

        // A recording is retained after later ones, and counts as unsaved until its raw audio is
        // saved.
        QTest::keyClick(driver.page, Qt::Key_Space); // its post-roll must not end the next press
        QTest::keyPress(driver.page, Qt::Key_Space);
        QVERIFY(nullSink_.playFile(getExamplePath("digits/4_slt_0")));
        QTest::keyRelease(driver.page, Qt::Key_Space);
        QTRY_COMPARE_WITH_TIMEOUT(page->getModel().getRecordings().size(), 2U, timeoutMs);
        QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("answer"), "four", timeoutMs);
        const TemporaryDirectory temporaryDirectory;
        page->getModel().saveSound(temporaryDirectory / "denoised.wav", true);
        driver.dropFile(getExamplePath("three-one-four"));
        page->getModel().saveSound(temporaryDirectory / "other.wav", false);
        driver.waitUntilIdle();
        const QList<QAction*> recordings = driver.findWidget<QMenu>("recordings")->actions();
        OSCILAB_VERIFY_CONTAINS(page->describeUnsavedWork(),
                                QString("%1 recordings").arg(recordings.size()));
        recordings.last()->trigger();
        driver.waitUntilIdle();
        QCOMPARE(driver.getLabelText("answer"), "seven");
        page->getModel().saveSound(temporaryDirectory / "mine.wav", false);
        driver.waitUntilIdle();
        OSCILAB_VERIFY_CONTAINS(page->describeUnsavedWork(),
                                QString("%1 recording").arg(recordings.size() - 1));
    }

    void reportsMutedMicrophoneInDoctor()
    {
        OSCILAB_VERIFY_CONTAINS(runProcess("oscilab-cli", {"doctor"}).standardOutput,
                                "returns only zero samples");
    }

    void scrollsEveryStageAndPauses()
    {
        const WindowDriver driver("speech");
        driver.clickWidget("hands-free");
        QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("source"), "live, from the microphone",
                                  timeoutMs);
        QVERIFY(nullSink_.playFile(getExamplePath("three-one-four")));
        QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("transcript"), "three · one · four",
                                  timeoutMs);
        for (const char* name :
             {"waveform", "spectrogram", "wavelets", "features-plot", "nodes-plot", "chances"}) {
            const Plot* plot = driver.findWidget<Plot>(name);
            const double end = plot->getViewRange().high;
            QTRY_VERIFY(plot->getViewRange().high > end);
            QVERIFY2(plot->getContent().traces.size() + plot->getContent().maps.size() > 0, name);
        }

        driver.clickWidget("pause");
        QTRY_COMPARE(driver.getLabelText("source"), "from the microphone");
        const Interval firstWord = driver.findWidget<Plot>("waveform")->getContent().spans.at(0).x;
        static_cast<gui::SpeechPage*>(driver.page)->getModel().selectTime(firstWord.low);
        driver.waitUntilIdle();
        QCOMPARE(driver.getLabelText("answer"), "three");
    }

    void recognisesPlaybackThroughLoopback()
    {
        const WindowDriver driver("speech");
        driver.clickWidget("hands-free");
        QTRY_VERIFY_WITH_TIMEOUT(isCapturing(driver), timeoutMs);
        for (const char* button : {"play-denoised", "play-raw"}) {
            driver.dropFile(getExamplePath("seven")); // pauses
            driver.clickWidget("pause");
            QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("answer"), "no speech", timeoutMs);
            driver.clickWidget(button);
            QTRY_COMPARE_WITH_TIMEOUT(driver.getLabelText("answer"), "seven", timeoutMs);
        }
    }
};

OSCILAB_TEST(MicrophoneTest)

} // namespace oscilab::testing

#include "microphone_test.moc"
