#include "core/audio/audio_reader.h"
#include "core/audio/wav_writer.h"
#include "core/io/numeric_table.h"
#include "core/signal/denoise.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace oscilab::testing {
namespace {

ProcessResult runCli(const std::vector<std::string>& arguments)
{
    return runProcess("oscilab-cli", arguments);
}

QJsonDocument parseJsonOutput(const ProcessResult& result)
{
    return QJsonDocument::fromJson(result.standardOutput.toUtf8());
}

} // namespace

class SpeechCommandsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;
    const std::string dataDirectory_ = temporaryDirectory_ / "voix é";
    const std::string modelPath_ = temporaryDirectory_ / "model.safetensors";
    const std::string sevenClipPath_ = getExamplePath("seven");

private slots:
    void initTestCase()
    {
        writeSyntheticDataset(dataDirectory_, 0, 4, 2);
        writeFile(Path(dataDirectory_) / "ai/s0_9.WAV", "broken");
    }

    void appliesPatternAndReportsDataSetAndSplit()
    {
        const QJsonDocument report = parseJsonOutput(
            runCli({"speech", "crossval", dataDirectory_, "--pattern", "{speaker}/{label}_{take}",
                    "--folds", "3", "--nodes", "50", "--json"}));
        QCOMPARE(report["data_set"]["labels"], (QJsonArray{"s0", "s1", "s2", "s3"}));
        QCOMPARE(report["data_set"]["speakers"], (QJsonArray{"ai", "ia", "ou"}));
        QCOMPARE(report["split"], "speaker");
    }

    void trainsEvaluatesAndAppliesModel()
    {
        const ProcessResult trainResult =
            runCli({"speech", "train", dataDirectory_, "-o", modelPath_, "--nodes", "300",
                    "--preset", "quick", "--json"});
        QCOMPARE(trainResult.exitCode, 0);
        QCOMPARE(parseJsonOutput(trainResult)["clips"], 24);
        QCOMPARE(parseJsonOutput(trainResult)["skipped"], 1);
        QCOMPARE(parseJsonOutput(trainResult)["labels"], (QJsonArray{"ai", "ia", "ou"}));
        OSCILAB_VERIFY_CONTAINS(trainResult.standardError, "s0_9.WAV");
        QCOMPARE_LT(parseJsonOutput(trainResult)["weights"].toInt(),
                    30000); // --preset did not override --nodes

        const QJsonDocument scores = parseJsonOutput(
            runCli({"speech", "evaluate", dataDirectory_, "--model", modelPath_, "--json"}));
        QCOMPARE(scores["accuracy"], 1);
        QCOMPARE(scores["confusion"][1], (QJsonArray{0, 8, 0}));
        QCOMPARE_GT(scores["frame_accuracy"].toDouble(), 0.4);

        writeWav(temporaryDirectory_ / "two.wav",
                 concatWithSilence({synthesiseWord("ou", 1, 7), synthesiseWord("ia", 1, 7)}, 1));
        const QJsonValue words =
            parseJsonOutput(runCli({"speech", "recognise", temporaryDirectory_ / "two.wav",
                                    "--model", modelPath_, "--json"}))["results"][0]["words"];
        QCOMPARE(words[0]["label"], "ou");
        QCOMPARE(words[1]["label"], "ia");
        QCOMPARE_LT(std::abs(words[0]["start"].toDouble() - 1), 0.03);

        const ProcessResult enrolResult = runCli({"speech", "enrol", dataDirectory_, "--model",
                                                  modelPath_, "-o", temporaryDirectory_ / "mine"});
        QCOMPARE(enrolResult.exitCode, 0);
        OSCILAB_VERIFY_CONTAINS(runCli({"speech", "recognise", temporaryDirectory_ / "two.wav",
                                        "--model", temporaryDirectory_ / "mine"})
                                    .standardOutput,
                                "ou");
        OSCILAB_VERIFY_CONTAINS(
            runCli({"speech", "enrol", dataDirectory_, "--model", modelPath_, "-o", modelPath_})
                .standardError,
            "both an input");
    }

    void runsCrossValidationBySpeaker()
    {
        const QJsonDocument scores = parseJsonOutput(runCli(
            {"speech", "crossval", dataDirectory_, "--folds", "4", "--by", "speaker", "--json"}));
        QCOMPARE(scores["folds"].toArray().size(), 4);
        QCOMPARE(scores["folds"][0]["speakers"].toObject().size(), 1);
        QCOMPARE_GT(scores["accuracy"].toDouble(), 0.9);
        const ProcessResult rejected =
            runCli({"speech", "crossval", dataDirectory_, "--folds", "5"});
        QCOMPARE(rejected.exitCode, 1);
        OSCILAB_VERIFY_CONTAINS(rejected.standardError, "too few speakers");
    }

    void reproducesThesisTable()
    {
        const QJsonArray rows = parseJsonOutput(runCli(
            {"speech", "table", dataDirectory_, "--by", "clip", "--epochs", "2", "--json"}))["rows"]
                                    .toArray();
        QCOMPARE(rows.size(), 5); // too few clips for two sizes
        QCOMPARE(rows[0].toObject()["model"], "M5");
        QCOMPARE(rows[4].toObject()["clips"], 24);
        QCOMPARE_GT(rows[3].toObject()["accuracy"].toDouble(), 0.7);
    }

    void reportsUnreadableFileAndContinues()
    {
        writeWav(temporaryDirectory_ / "silence.wav", {std::vector<float>(16000), 16000});
        const ProcessResult result =
            runCli({"speech", "recognise", temporaryDirectory_ / "missing.wav",
                    temporaryDirectory_ / "silence.wav", sevenClipPath_});
        QCOMPARE(result.exitCode, 1);
        OSCILAB_VERIFY_CONTAINS(result.standardError,
                                "missing.wav\": No such file or directory. Check");
        OSCILAB_VERIFY_CONTAINS(result.standardOutput, "silence.wav\n  no speech\n");
        OSCILAB_VERIFY_CONTAINS(result.standardOutput, "\n  seven ");
    }

    void writesOutputOfEachSignalStage()
    {
        const AudioBuffer sound = readAudioFile(sevenClipPath_);
        QCOMPARE(runCli({"signal", "denoise", sevenClipPath_, "-o", temporaryDirectory_ / "d.wav",
                         "--wavelet", "sym4", "--threshold", "hard"})
                     .exitCode,
                 0);
        QCOMPARE(readAudioFile(temporaryDirectory_ / "d.wav").samples,
                 denoiseSignal(sound.samples,
                               {.wavelet = findWavelet("sym4"), .shrinkage = Shrinkage::Hard}));
        const auto sampleCount = std::ssize(sound.samples);
        for (const auto& [stage, rowCount, columnCount] : {std::tuple{"bandpass", sampleCount, 1},
                                                           {"mfcc", 1 + sampleCount / 160, 13},
                                                           {"cochlea", sampleCount / 320, 86}}) {
            QCOMPARE(runCli({"signal", stage, sevenClipPath_, "-o", temporaryDirectory_ / "s.npy"})
                         .exitCode,
                     0);
            QCOMPARE(readNumericTable(temporaryDirectory_ / "s.npy").rows(), rowCount);
            QCOMPARE(readNumericTable(temporaryDirectory_ / "s.npy").cols(), columnCount);
        }
        writeFile(temporaryDirectory_ / "x.csv", "drive\n-7.8013821\n-0.20068994\n");
        QCOMPARE(runCli({"signal", "stno", temporaryDirectory_ / "x.csv", "-o",
                         temporaryDirectory_ / "y.csv"})
                     .exitCode,
                 0);
        QCOMPARE_LT(std::abs(readNumericTable(temporaryDirectory_ / "y.csv")(1) / -0.20236245 - 1),
                    1e-6);
    }

    void distinguishesUsageAndInputErrorsByExitStatus()
    {
        QCOMPARE(runCli({"speech"}).exitCode, 2);
        QCOMPARE(runCli({"signal", "denoise", sevenClipPath_, "-o", temporaryDirectory_ / "d.npy",
                         "--levels", "0"})
                     .exitCode,
                 2);
        QCOMPARE(runCli({"signal", "mfcc", sevenClipPath_, "-o", temporaryDirectory_ / "m.wav"})
                     .exitCode,
                 1);
        QCOMPARE(
            runCli({"speech", "recognise", sevenClipPath_, "--model", sevenClipPath_}).exitCode, 1);
        QCOMPARE(
            runCli({"speech", "train", dataDirectory_, "-o", temporaryDirectory_ / "other.wav"})
                .exitCode,
            1);
        const ProcessResult listenResult = runCli({"speech", "listen"});
        QCOMPARE(listenResult.exitCode, 1);
        QCOMPARE(listenResult.standardError.count('\n'), 1);
        OSCILAB_VERIFY_CONTAINS(listenResult.standardError, "No microphone was found.");
    }

    void matchesOptionsReference()
    {
        QVERIFY2(runCli({"--reference"}).standardOutput ==
                     readFile(getSourcePath("docs/options.md")).c_str(),
                 "Run: ./run cli --reference > docs/options.md");
    }
};

OSCILAB_TEST(SpeechCommandsTest)

} // namespace oscilab::testing

#include "speech_commands_test.moc"
