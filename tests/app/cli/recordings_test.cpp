#include "tests/support/testing.h"

#include <QRegularExpression>

namespace oscilab::testing {

class RecordingsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory tempDirectory_;

private slots:
    void recognisesSameWordsInEveryAudioFormat_data()
    {
        QTest::addColumn<QString>("options");
        const auto addFormatRow = [](const char* file, const char* options) {
            QTest::newRow(file) << options;
        };
        addFormatRow("8 kHz, 8 bits.wav", "-ar 8000 -c:a pcm_u8");
        addFormatRow("11 kHz.wav", "-ar 11025");
        addFormatRow("44 kHz.wav", "-ar 44100 -ac 2");
        addFormatRow("48 kHz, float.wav", "-ar 48000 -c:a pcm_f32le");
        addFormatRow("96 kHz, 24 bits.wav", "-ar 96000 -c:a pcm_s24le");
        addFormatRow("left only.wav", "-af pan=stereo|c0=c0");
        addFormatRow("right only.wav", "-af pan=stereo|c1=c0");
        addFormatRow("opposite phase.wav", "-af pan=stereo|c0=c0|c1=-1*c0");
        addFormatRow("opposite phase, uneven, offset.flac",
                     "-af pan=stereo|c0=0.8*c0|c1=-0.7*c0,dcshift=0.1");
        addFormatRow("opposite phase.mp3", "-af pan=stereo|c0=c0|c1=-1*c0 -ar 44100");
        addFormatRow("six channels.wav", "-ac 6");
        addFormatRow("quiet.wav", "-af volume=-35dB");
        addFormatRow("clipped.wav", "-af volume=15dB");
        addFormatRow("offset.wav", "-af volume=0.5,dcshift=0.3");
        addFormatRow("long silence.flac", "-af adelay=30000,apad=pad_dur=30");
        addFormatRow("phone.mp3", "-ar 44100 -b:a 64k");
        addFormatRow("phone.m4a", "-ar 44100 -c:a aac");
        addFormatRow("vorbis.ogg", "-c:a libvorbis");
        addFormatRow("message.opus", "-b:a 24k");
        addFormatRow("really mp3.wav", "-f mp3");
        addFormatRow("no extension", "-f ipod -c:a aac");
        addFormatRow("Zoë's prise n° 1 (数字) 50%.WAV", "-f wav");
    }

    void recognisesSameWordsInEveryAudioFormat()
    {
        QFETCH(QString, options);
        const Path file = tempDirectory_ / QTest::currentDataTag();
        std::vector<std::string> arguments{"-i",
                                           getSourcePath("resources/examples/three-one-four.flac")};
        for (const QString& argument : options.split(' '))
            arguments.push_back(argument.toStdString());
        arguments.push_back(file);
        QCOMPARE(runProcess("ffmpeg", arguments).exitCode, 0);
        QCOMPARE(runProcess("oscilab-cli", {"speech", "recognise", file})
                     .standardOutput.section('\n', 1)
                     .remove(QRegularExpression(" +[0-9].*"))
                     .simplified(),
                 "three one four");
    }

    void ignoresDecimalCommaLocale()
    {
        QCOMPARE(
            runProcess("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", tempDirectory_ / "de_DE"})
                .exitCode,
            0);
        const auto runInLocale = [&](const std::string& locale, const std::string& script) {
            return runProcess("env",
                              {"-C", tempDirectory_.getPath(),
                               "LOCPATH=" + tempDirectory_.getPath().string(), "LC_ALL=" + locale,
                               "bash", "-ec", script, getProgramPath("oscilab-cli"),
                               getSourcePath("resources/examples")});
        };
        QCOMPARE(runInLocale("de_DE", "printf %.1f 1").standardOutput, "1,0");

        // The GUI executable renders the report, and Qt applies the environment's locale there.
        const std::string script = R"(
            "$0" speech recognise "$1/seven.flac" --json
            "$0" reservoir task narma10 --steps 200 --feedback 0.25 --curve "$1/measured-device.csv" \
                --save run.json --report run.html --arrays . --array-format csv
            cat run.json ./*.csv
            grep -v base64 run.html)";
        const ProcessResult referenceResult = runInLocale("C", script);
        QCOMPARE(referenceResult.exitCode, 0);
        QCOMPARE(runInLocale("de_DE", script).standardOutput, referenceResult.standardOutput);
    }
};

OSCILAB_TEST(RecordingsTest)

} // namespace oscilab::testing

#include "recordings_test.moc"
