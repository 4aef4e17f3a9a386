#include "app/gui/speech/speech_page.h"
#include "core/audio/wav_writer.h"
#include "tests/app/speech/page_model_testing.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/bar_list.h"
#include "widgets/plot.h"
#include "widgets/plot_envelope.h"

namespace oscilab::testing {

class SpeechPageTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;

private slots:
    void opensExampleWithinMinimumScreenSize()
    {
        const WindowDriver driver("speech");
        QCOMPARE(driver.getLabelText("answer"), "seven");
        QCOMPARE(driver.getBannerText(), "");
        for (const Plot* plot : driver.page->findChildren<Plot*>())
            QVERIFY2(plot->getContent().traces.size() + plot->getContent().maps.size() > 0,
                     qPrintable(plot->objectName()));
        QVERIFY(QRect(0, 0, 1366, 700).contains(QRect({}, driver.window.minimumSizeHint())));
    }

    void plotsAutoOscillatorTransientWithThreshold()
    {
        const WindowDriver driver("speech");
        const auto getTransient = [&] {
            return driver.findWidget<Plot>("response")->getContent().traces.back().values;
        };
        const std::vector<float> stnoTransient = getTransient();
        QCOMPARE_GT(driver.findWidget<BarList>("word-drive")->getBars().at(0).length, 0.0);
        driver.selectComboItem("device", "auto-oscillator");
        QCOMPARE(driver.getBannerText(), "");
        QVERIFY(!driver.findWidget("ao-noise")->isHidden());
        QVERIFY(driver.findWidget("relaxation-time")->isHidden());
        QCOMPARE(getTransient().size(), stnoTransient.size());
        QVERIFY(getTransient() != stnoTransient && asRowVector(getTransient()).allFinite());

        const std::vector<Trace>& traces = driver.findWidget<Plot>("drive")->getContent().traces;
        const auto threshold = std::ranges::find(traces, "threshold", &Trace::name);
        QVERIFY(threshold != traces.end());
        QCOMPARE(threshold->values.at(0), 57.75F);
        // The starter model finds no word through this device, so there is no word's drive.
        QVERIFY(driver.findWidget<BarList>("word-drive")->getBars().empty());
    }

    void showsNoticeForMirroredOscillator()
    {
        const WindowDriver driver("speech");
        driver.selectComboItem("below-threshold", "zero");
        QCOMPARE(driver.getLabelText("mirror-notice"), "");
        driver.selectComboItem("below-threshold", "mirror");
        QCOMPARE(driver.getLabelText("mirror-notice"), mirrorNotice);
    }

    void selectsWordAndUpdatesOscillatorOnClick()
    {
        const WindowDriver driver("speech");
        driver.dropFile(getExamplePath("three-one-four"));
        QCOMPARE(driver.getLabelText("transcript"), "three · one · four");
        QCOMPARE(driver.getLabelText("answer"), "three");

        auto* waveform = driver.findWidget<Plot>("waveform");
        const Interval last = waveform->getContent().spans.back().x;
        QTest::mouseClick(waveform, Qt::LeftButton, {},
                          waveform->toPixel((last.low + last.high) / 2, 0));
        driver.waitUntilIdle();
        QCOMPARE(driver.getLabelText("answer"), "four");

        const Trace transient = driver.findWidget<Plot>("response")->getContent().traces.back();
        QCOMPARE(transient.step, 0.005);
        driver.pressKey("waveform", Qt::Key_Right);
        QVERIFY(driver.findWidget<Plot>("response")->getContent().traces.back().values !=
                transient.values);
    }

    void synchronisesZoomAcrossStages()
    {
        const WindowDriver driver("speech");
        const Interval fullRange = driver.findWidget<Plot>("chances")->getViewRange();
        driver.pressKey("wavelets", Qt::Key_Plus);
        const Interval zoomed = driver.findWidget<Plot>("chances")->getViewRange();
        QCOMPARE(zoomed.high - zoomed.low, 0.75 * (fullRange.high - fullRange.low));
        driver.enterText("levels", "3");
        QCOMPARE(driver.findWidget<Plot>("wavelets")->getContent().yNames,
                 (QStringList{"A3", "D3", "D2", "D1"}));
        QCOMPARE(driver.findWidget<Plot>("waveform")->getViewRange().low, zoomed.low);
    }

    void computesEnvelopeExtremaForEachRange()
    {
        const Matrix values = makeRandomMatrix(1, 5003, 1);
        const PlotEnvelope envelope(asSpan(values));
        for (Index first = 0; first < values.size(); first += 64) {
            for (Index end = values.size(); end > first; end -= 37) {
                const auto [low, high] = envelope.findMinMax(first, end);
                QCOMPARE(low, values.middleCols(first, end - first).minCoeff());
                QCOMPARE(high, values.middleCols(first, end - first).maxCoeff());
            }
        }
    }

    void showsDenoisingErrorPerRule()
    {
        const WindowDriver driver("speech");
        const std::vector<BarItem>& bars = driver.findWidget<BarList>("errors")->getBars();
        QCOMPARE(bars.size(), 5);
        QCOMPARE(bars[0].length, 0);
        for (int page = 0; page < 3; ++page)
            driver.pressKey("noise-slider", Qt::Key_PageUp);
        QCOMPARE_GT(bars[1].length, 0);
        QCOMPARE_LT(bars[1].length, bars[0].length);
        QCOMPARE(driver.getLabelText("answer"), "seven");
    }

    void reportsOverriddenSettings()
    {
        const WindowDriver driver("speech");
        const Matrix defaultStates =
            driver.findWidget<Plot>("nodes-plot")->getContent().maps[0].values;
        driver.enterText("bias-current", "7,5");
        QCOMPARE(driver.getLabelText("differences"),
                 "The model was trained with Bias current = 6 mA.");
        QVERIFY(driver.findWidget<Plot>("nodes-plot")->getContent().maps[0].values !=
                defaultStates);
        driver.pressKey("features", Qt::Key_Down);
        QCOMPARE(driver.findWidget<Plot>("features-plot")->getContent().maps[0].name,
                 "cochleagram");
        driver.clickWidget("reset");
        QCOMPARE(driver.getLabelText("differences"), "");
        QVERIFY(driver.findWidget<Plot>("nodes-plot")->getContent().maps[0].values ==
                defaultStates);
    }

    void reportsNoSpeechForSilence()
    {
        WindowDriver driver("speech");
        for (const std::size_t length : {1, 16000}) {
            writeWav(temporaryDirectory_ / "silence.wav", {std::vector<float>(length), 44100});
            driver.dropFile(temporaryDirectory_ / "silence.wav");
            QCOMPARE(driver.getLabelText("answer"), "no speech");
            QVERIFY(!driver.window.grab().isNull());
            for (const Plot* plot : driver.page->findChildren<Plot*>())
                QVERIFY(!QString(plot->getContent().toCsv("t", "v").c_str()).contains("nan"));
        }
    }

    void reportsInputErrorsAndPreservesState()
    {
        const WindowDriver driver("speech");
        for (const auto& [bytes, cause] :
             {std::pair<std::string, QString>{"", "is empty. Save"},
              {"<b>a letter</b>", "not a supported audio file"},
              {readFile(getExamplePath("seven")).substr(0, 12000), "truncated"}}) {
            const TemporaryDirectory caseDirectory;
            writeFile(caseDirectory / "bad.wav", bytes);
            driver.dropFile(caseDirectory / "bad.wav");
            OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), cause);
            QCOMPARE(driver.getLabelText("answer"), "seven");
        }
        driver.clickWidget("hands-free");
        QTRY_VERIFY(driver.getBannerText().contains("No microphone was found. Connect one"));
        QVERIFY(!driver.findWidget<QAbstractButton>("hands-free")->isChecked());
        driver.dropFile(getExamplePath("zero-in-noise"));
        QCOMPARE(driver.getLabelText("answer"), "zero");
        QCOMPARE(driver.getBannerText(), "");
    }

    void promptsForEachUnsavedRecording()
    {
        const WindowDriver driver("speech");
        auto* page = qobject_cast<gui::SpeechPage*>(driver.page);
        for (const char* name : {"seven", "three-one-four"})
            page->getModel().addRecording(readAudioFile(getExamplePath(name)));
        const auto saveWork = [page] { return page->saveUnsavedWork(); };
        QVERIFY(!runWithSaveDialogs({temporaryDirectory_ / "first.wav"}, saveWork));
        driver.waitUntilIdle();
        QCOMPARE(page->describeUnsavedWork(), "1 recording on the Speech page");
        QCOMPARE(page->getMetricValues().at("words"), 3);

        QVERIFY(runWithSaveDialogs({temporaryDirectory_ / "second.wav"}, saveWork));
        driver.waitUntilIdle();
        QCOMPARE(page->describeUnsavedWork(), "");
        QCOMPARE(readAudioFile(temporaryDirectory_ / "second.wav").samples,
                 readAudioFile(getExamplePath("three-one-four")).samples);
    }

    void savesSoundsAndPlots()
    {
        const WindowDriver driver("speech");
        const AudioBuffer original = readAudioFile(getExamplePath("zero-in-noise"));
        writeWav(temporaryDirectory_ / "mine.wav", original);
        driver.dropFile(temporaryDirectory_ / "mine.wav");
        for (const char* name : {"raw.wav", "denoised.wav", "mine.wav"}) {
            qobject_cast<gui::SpeechPage*>(driver.page)
                ->getModel()
                .saveSound(temporaryDirectory_ / name, name != std::string("raw.wav"));
            driver.waitUntilIdle();
        }
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "both an input and the output");
        QCOMPARE(readAudioFile(temporaryDirectory_ / "raw.wav").samples, original.samples);
        QCOMPARE_LT(
            std::abs(readAudioFile(temporaryDirectory_ / "denoised.wav").getDurationSeconds() -
                     original.getDurationSeconds()),
            1e-3);

        for (const auto& [name, start] : {std::pair{"a.png", "\x89PNG"},
                                          {"a.pdf", "%PDF"},
                                          {"a.csv", "series,Time (s),Node,value\nnode,"}}) {
            driver.findWidget<Plot>("nodes-plot")->exportToFile(temporaryDirectory_ / name);
            QVERIFY(readFile(temporaryDirectory_ / name).starts_with(start));
        }
    }
};

OSCILAB_TEST(SpeechPageTest)

} // namespace oscilab::testing

#include "speech_page_test.moc"
