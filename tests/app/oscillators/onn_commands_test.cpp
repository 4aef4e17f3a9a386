#include "app/common/image_file.h"
#include "core/onn/network_file.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace oscilab::testing {
namespace {

ProcessResult runOnnCommand(std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), "onn");
    return runProcess("oscilab-cli", arguments);
}

QJsonValue runOnnCommandAsJson(std::vector<std::string> arguments)
{
    arguments.emplace_back("--json");
    return QJsonDocument::fromJson(runOnnCommand(arguments).standardOutput.toUtf8()).object();
}

} // namespace

class OnnCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv("QT_QPA_PLATFORM", "none-at-all"); // the commands must not load a platform plugin
        QCOMPARE(runOnnCommand({"patterns", "digits-5x3", "-o", digitsDirectory_}).exitCode, 0);
        QCOMPARE(runOnnCommand({"patterns", "paper-tests", "-o", cuesDirectory_}).exitCode, 0);
        const QJsonValue learned = runOnnCommandAsJson(
            {"learn", digitsDirectory_, "-o", networkPath_, "--rule", "storkey"});
        QCOMPARE(learned["neurons"], 15);
        QCOMPARE(learned["patterns"], 3);
    }

    void recallsPaperTestImages()
    {
        const QJsonArray results = runOnnCommandAsJson({"recall", networkPath_, cuesDirectory_,
                                                        "--preset", "paper"})["results"]
                                       .toArray();
        QCOMPARE(results.size(), 15);
        QCOMPARE(std::ranges::count_if(results,
                                       [](const QJsonValue& result) {
                                           const QFileInfo file(result["file"].toString());
                                           return result["match"] == file.fileName().left(1);
                                       }),
                 14);
        const QJsonValue clean = results[0];
        QCOMPARE(clean["phases"], QJsonArray({8, 8, 8, 8, 0, 8, 8, 0, 8, 8, 0, 8, 8, 8, 8}));
        QCOMPARE(clean["status"], "steady");
        QCOMPARE(clean["periods"], 1);
        QCOMPARE(runOnnCommandAsJson({"paper"})["stages"][5]["right"], 14);
    }

    void rescalesCuesAndReportsInvertedPattern()
    {
        onn::Phases phases =
            onn::rescalePhases(readImage(digitsDirectory_ / "2.png", {5, 3}), {5, 3}, {50, 33});
        writeImage(temporaryDirectory_ / "large.png", phases, {50, 33});
        for (onn::Phase& phase : phases)
            phase = 8 - phase;
        writeImage(temporaryDirectory_ / "negative.png", phases, {50, 33});
        for (const char* model : {"digital", "analogue"}) {
            const QJsonValue results =
                runOnnCommandAsJson({"recall", networkPath_, temporaryDirectory_ / "large.png",
                                     temporaryDirectory_ / "negative.png", "--model", model, "-o",
                                     temporaryDirectory_ / model})["results"];
            QCOMPARE(results[0]["match"], "2");
            QVERIFY(results[1]["match"].isNull());
            QCOMPARE(results[1]["outcome"], "inverted");
        }
        QCOMPARE(readFile(temporaryDirectory_ / "digital/1-large.png"),
                 readFile(digitsDirectory_ / "2.png"));
    }

    void usesImportedWeights()
    {
        const Path matrix = temporaryDirectory_ / "weights.csv";
        onn::exportWeights(matrix, onn::loadNetwork(networkPath_).weights);
        const Path cue = cuesDirectory_ / "1-one-flip.png";
        QCOMPARE(runOnnCommandAsJson({"recall", matrix, cue})["results"][0]["phases"],
                 runOnnCommandAsJson({"recall", networkPath_, cue})["results"][0]["phases"]);
        QCOMPARE(runOnnCommand({"learn", digitsDirectory_, "--weights", matrix, "-o",
                                temporaryDirectory_ / "own"})
                     .exitCode,
                 0);
        QCOMPARE(runOnnCommandAsJson(
                     {"recall", temporaryDirectory_ / "own", cue})["results"][0]["match"],
                 "1");
    }

    void warnsAboutDuplicateAndUnstablePatterns()
    {
        const ProcessResult duplicateResult =
            runOnnCommand({"learn", digitsDirectory_, cuesDirectory_ / "1-clean.png", "-o",
                           temporaryDirectory_ / "twice"});
        OSCILAB_VERIFY_CONTAINS(duplicateResult.standardError, "duplicate of \"1\"");
        QCOMPARE(onn::loadNetwork(temporaryDirectory_ / "twice").storedPatterns.size(), 3U);

        runOnnCommand({"patterns", "letters", "-o", temporaryDirectory_ / "letters"});
        const ProcessResult overloadedResult =
            runOnnCommand({"learn", temporaryDirectory_ / "letters", "--rule", "hebbian", "-o",
                           temporaryDirectory_ / "crowded"});
        OSCILAB_VERIFY_CONTAINS(overloadedResult.standardError,
                                "unstable and will not be recalled: A, B");
    }

    void measuresCapacity()
    {
        const auto runCapacityCommand = [](const char* flip) {
            return runOnnCommandAsJson({"capacity", "--neurons", "64", "--patterns", "8", "--flip",
                                        flip, "--trials", "200", "--rule", "storkey"});
        };
        QCOMPARE_GT(runCapacityCommand("0.1")["recall_rate"].toDouble(), 0.95);
        QCOMPARE_LT(runCapacityCommand("0.45")["recall_rate"].toDouble(1), 0.2);
        QCOMPARE_GT(runCapacityCommand("0.1")["recalls_per_second"].toDouble(), 0);
    }

    void reportsErrorsForInvalidInput()
    {
        const std::string cue = cuesDirectory_ / "0-clean.png";
        writeFile(temporaryDirectory_ / "bad.png", "not a picture");
        onn::saveNetwork(temporaryDirectory_ / "empty", onn::learnNetwork({5, 3}, {}, {}));
        const std::string originalBytes = readFile(networkPath_);
        const std::vector<std::tuple<std::vector<std::string>, int, const char*>> cases{
            {{"learn", cue, temporaryDirectory_ / "bad.png", "-o", networkPath_},
             1,
             "bad.png\" is not a supported image"},
            {{"learn", cue, "-o", cue}, 1, "both an input and the output"},
            {{"learn", cue, "-o", temporaryDirectory_ / "n.csv"},
             1,
             "extension of a plain weight matrix"},
            {{"recall", cue, cue}, 1, "not an Oscilab oscillator network"},
            {{"recall", temporaryDirectory_ / "empty", cue}, 1, "stores no patterns"},
            {{"learn", cue, "-o", networkPath_, "--rule", "magic"}, 2, "hebbian|storkey"},
            {{"capacity", "--neurons", "4097"}, 2, "4096"}};
        for (const auto& [arguments, status, message] : cases) {
            const ProcessResult processResult = runOnnCommand(arguments);
            OSCILAB_VERIFY_CONTAINS(processResult.standardError, message);
            QCOMPARE(processResult.exitCode, status);
            QCOMPARE(processResult.standardOutput, "");
        }
        QCOMPARE(readFile(networkPath_), originalBytes);
    }

private:
    TemporaryDirectory temporaryDirectory_;
    Path digitsDirectory_ = temporaryDirectory_ / "digits";
    Path cuesDirectory_ = temporaryDirectory_ / "cues";
    Path networkPath_ = temporaryDirectory_ / "digits.safetensors";
};

OSCILAB_TEST(OnnCommandsTest)

} // namespace oscilab::testing

#include "onn_commands_test.moc"
