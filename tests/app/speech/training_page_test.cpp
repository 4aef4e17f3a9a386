#include "app/gui/training/recorder_card.h"
#include "app/gui/training/take_strip.h"
#include "app/gui/training/training_page.h"
#include "core/audio/wav_writer.h"
#include "tests/app/speech/page_model_testing.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/import_preview_driver.h"
#include "tests/support/null_sink.h"
#include "tests/support/window_driver.h"
#include "widgets/plot.h"
#include "widgets/tables.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTableView>

namespace oscilab::testing {
namespace {

QString getCellText(const WindowDriver& driver, const QString& table, int row, int column)
{
    return driver.findWidget<QTableView>(table)->model()->index(row, column).data().toString();
}

int getRowCount(const WindowDriver& driver, const QString& table)
{
    return driver.findWidget<QTableView>(table)->model()->rowCount();
}

void clickCell(const WindowDriver& driver, const QString& table, int row, int column)
{
    const auto* view = driver.findWidget<QTableView>(table);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->visualRect(view->model()->index(row, column)).center());
}

gui::TrainingPage& getTrainingPage(const WindowDriver& driver)
{
    return *qobject_cast<gui::TrainingPage*>(driver.page);
}

} // namespace

class TrainingPageTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;

private slots:
    void trainsExampleOnOpen()
    {
        const WindowDriver driver("training");
        QCOMPARE(getRowCount(driver, "clips"), 100);
        QCOMPARE(getCellText(driver, "runs", 0, 1), "5 folds, speakers");
        QCOMPARE(getRowCount(driver, "confusion"), 10);
        QVERIFY(!driver.findWidget<Plot>("curve")->getContent().traces.empty());
        QVERIFY(QRect(0, 0, 1366, 700).contains(QRect({}, driver.window.minimumSizeHint())));
    }

    void showsClippedFractionAndMirrorNoticeOfSelectedRun()
    {
        const WindowDriver driver("training");
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("drive-summary"), "was clipped at 250 mV");
        QCOMPARE(driver.getLabelText("mirror-notice"), "");

        driver.selectComboItem("preset", "thesis");
        QCOMPARE(driver.findWidget<QComboBox>("below-threshold")->currentText(), "mirror");
        driver.clickWidget("train");
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("drive-summary"), "no limit");
        QCOMPARE(driver.getLabelText("mirror-notice"), mirrorNotice);

        clickCell(driver, "runs", 0, 0);
        QCOMPARE(driver.getLabelText("mirror-notice"), "");
    }

    void relabelsClipFromConfusionCell()
    {
        writeSyntheticDataset(temporaryDirectory_ / "voices", 0, 10, 2);
        std::filesystem::rename(temporaryDirectory_ / "voices/ou/s3_1.wav",
                                temporaryDirectory_ / "voices/ai/s3_7.wav");
        writeFile(temporaryDirectory_ / "voices/ia/s1_9.wav", "broken");
        WindowDriver driver("training");
        driver.dropFile(temporaryDirectory_ / "voices");

        driver.clickWidget("train");
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "s1_9.wav");
        QCOMPARE(formatTableCsv(*driver.findWidget<QTableView>("confusion")),
                 ",ai,ia,ou\nai,20,,1\nia,,20,\nou,,,19\n");

        clickCell(driver, "confusion", 0, 2);
        QCOMPARE(getRowCount(driver, "clips"), 1);
        QCOMPARE(getCellText(driver, "clips", 0, 3), "s3_7.wav");
        driver.pressKey("clips", Qt::Key_F2);
        auto* editor = driver.findWidget("clips")->findChild<QLineEdit*>();
        QTest::keyClicks(editor, "ou");
        QTest::keyClick(editor, Qt::Key_Return);
        driver.waitUntilIdle();
        driver.clickWidget("all-clips");
        driver.enterText("search", "s1_9");
        clickCell(driver, "clips", 0, 3);
        driver.clickWidget("exclude");
        driver.clickWidget("train");
        QCOMPARE(driver.getBannerText(), "");
        QCOMPARE(getCellText(driver, "runs", 2, 3), "100.0 %");

        QVERIFY(!driver.page->describeUnsavedWork().isEmpty());
        const auto saveWork = [&] { return driver.page->saveUnsavedWork(); };
        QVERIFY(!runWithSaveDialogs({temporaryDirectory_ / "mended.csv"}, saveWork));
        driver.waitUntilIdle();
        QCOMPARE(driver.page->describeUnsavedWork(), "your latest model");
        OSCILAB_VERIFY_CONTAINS(readFile(temporaryDirectory_ / "mended.csv").c_str(),
                                "\nvoices/ai/s3_7.wav,ou,s3\n");
        QVERIFY(exists(temporaryDirectory_ / "voices/ia/s1_9.wav"));

        driver.clickWidget("use-model");
        QCOMPARE(driver.page->getMetricValues().at("accuracy"), 1);
        clickCell(driver, "runs", 1, 0); // the unsaved model is the latest, not the selected one
        QCOMPARE_LT(driver.page->getMetricValues().at("accuracy"), 1);
        QVERIFY(runWithSaveDialogs({temporaryDirectory_ / "model.safetensors"}, saveWork));
        driver.waitUntilIdle();
        QCOMPARE(driver.page->describeUnsavedWork(), "");
        QCOMPARE(speech::loadModel(temporaryDirectory_ / "model.safetensors").clipCount, 60);
        writeWav(temporaryDirectory_ / "word.wav", synthesiseWord("ia", 77, 0));
        driver.page = driver.window.showPage("speech");
        driver.dropFile(temporaryDirectory_ / "word.wav");
        QCOMPARE(driver.getLabelText("answer"), "ia");
    }

    void previewsManifestAndReportsSplitByClip()
    {
        const TemporaryDirectory directory;
        writeSyntheticDataset(directory.getPath(), 0, 2, 3);
        std::string manifest = "Datei;Sprecher;Wort\n";
        for (const speech::Clip& clip : speech::findClips(std::array{directory.getPath()}))
            manifest += clip.file.string() + ';' + clip.speaker + ';' + clip.label + '\n';
        writeFile(directory / "clips.csv", manifest);
        const WindowDriver driver("training");
        driver.dropFile(directory / "clips.csv");
        const gui::ImportPreviewDialog& dialog = waitForImportPreview(*driver.page);
        QTest::keyClicks(dialog.findChild<QWidget*>("label-column"), "Wort");
        QTest::keyClicks(dialog.findChild<QWidget*>("speaker-column"), "2");
        acceptImportPreview(*driver.page);
        driver.waitUntilIdle();
        OSCILAB_VERIFY_CONTAINS(driver.getLabelText("data-summary"),
                                "Words: ai, ia, ou. Speakers: s0, s1.");
        driver.clickWidget("train");
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(),
                                "Split by clip into 5 folds, because there are too few speakers");
        QCOMPARE(
            loadConfig<SpeechTrainingConfig>(driver.page->getExperiment()).dataImport.labelColumn,
            "Wort");
    }

    void cancelsLongTraining()
    {
        const WindowDriver driver("training");
        driver.pressKey("preset", Qt::Key_Down);
        driver.enterText("epochs", "10000");
        QTest::mouseClick(driver.findWidget("train"), Qt::LeftButton);
        const auto buttons = driver.page->findChildren<QWidget*>("cancel");
        QTRY_VERIFY(std::ranges::any_of(buttons, &QWidget::isVisible));
        QTest::mouseClick(*std::ranges::find_if(buttons, &QWidget::isVisible), Qt::LeftButton);
        driver.waitUntilIdle();
        QCOMPARE(getRowCount(driver, "runs"), 1);
        QVERIFY(driver.findWidget("train")->isEnabled());
    }

    void rebuildsThesisTableAndAdaptsModel()
    {
        const WindowDriver driver("training");
        driver.enterText("epochs", "1");
        driver.clickWidget("thesis-table");
        QCOMPARE(getRowCount(driver, "runs"), 6);
        QCOMPARE(getCellText(driver, "runs", 3, 0), "STNO, cochlea");
        QVERIFY(!driver.findWidget("save-model")->isEnabled());
        QVERIFY(driver.page->getMetricValues().contains("accuracy"));
        driver.clickWidget("adapt");
        QCOMPARE(getCellText(driver, "runs", 6, 0), "starter, adapted");
    }

    void recordsPromptedVocabulary()
    {
        NullSink nullSink;
        QVERIFY(nullSink.startServer());
        const WindowDriver driver("training");
        create_directory(temporaryDirectory_ / "mine");
        getTrainingPage(driver).startRecordingSession(temporaryDirectory_ / "mine");
        driver.waitUntilIdle();
        driver.findWidget<QLineEdit>("words")->setText("sí, 七");
        const auto recordExample = [&](const std::string& example) {
            QTest::mousePress(driver.findWidget("talk"), Qt::LeftButton);
            QTRY_VERIFY_WITH_TIMEOUT(driver.findWidget<QComboBox>("microphone")->currentIndex() > 0,
                                     20000);
            QVERIFY(example.empty() || nullSink.playFile(getExamplePath(example)));
            QTest::mouseRelease(driver.findWidget("talk"), Qt::LeftButton);
        };
        recordExample("");
        QTRY_VERIFY(driver.getBannerText().contains("No speech was detected"));
        QCOMPARE(driver.getLabelText("prompt"), "sí");
        recordExample("zero-in-noise");
        QTRY_COMPARE(driver.getLabelText("prompt"), "七");
        recordExample("seven");
        QTRY_COMPARE(getRowCount(driver, "clips"), 2);
        QCOMPARE(readAudioFile(temporaryDirectory_ / "mine/七/me_1.wav").rateHz, 44100);
        QCOMPARE(driver.findWidget<gui::TakeStrip>("takes")->getTakeCount(), 2);

        // Auto-repeat that Qt does not recognise as such arrives as releases and presses.
        QTest::keyPress(driver.page, Qt::Key_Space);
        QTimer autoRepeat;
        connect(&autoRepeat, &QTimer::timeout, [&] {
            QTest::keyRelease(driver.page, Qt::Key_Space);
            QTest::keyPress(driver.page, Qt::Key_Space);
        });
        autoRepeat.start(40);
        QVERIFY(nullSink.playFile(getExamplePath("seven")));
        QTest::qWait(300);
        autoRepeat.stop();
        QCOMPARE(getRowCount(driver, "clips"), 2);
        QTest::keyRelease(driver.page, Qt::Key_Space);
        QTRY_COMPARE(getRowCount(driver, "clips"), 3);

        driver.clickWidget("background");
        QTest::qWait(300);
        driver.clickWidget("background"); // ends it early
        QTRY_VERIFY(exists(temporaryDirectory_ / "mine/_background/me_1.wav"));
        QCOMPARE(getRowCount(driver, "clips"), 3);
    }

    void rejectsTakeWithOverrun()
    {
        gui::MicrophoneCapture microphone;
        gui::RecorderCard recorder(microphone);
        recorder.startSession(temporaryDirectory_.getPath(), {"seven"});
        const QSignalSpy recorded(&recorder, &gui::RecorderCard::wordRecorded);
        const QSignalSpy rejected(&recorder, &gui::RecorderCard::takeRejected);
        for (const bool hasOverrun : {true, false, true})
            emit microphone.recordingFinished(readAudioFile(getExamplePath("seven")), hasOverrun);
        QCOMPARE(recorded.size(), 1);
        QCOMPARE(rejected.size(), 2);
    }

    void listsSettingsInWhichRunsDiffer()
    {
        const WindowDriver driver("training");
        driver.enterText("nodes", "50");
        driver.clickWidget("train");
        QCOMPARE(getCellText(driver, "runs", 0, 9), "nodes 1600");
        QCOMPARE(getCellText(driver, "runs", 1, 9), "nodes 50");
    }
};

OSCILAB_TEST(TrainingPageTest)

} // namespace oscilab::testing

#include "training_page_test.moc"
