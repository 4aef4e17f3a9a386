#include "core/io/numeric_table.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace oscilab::testing {
namespace {

using ArgumentList = std::vector<std::string>;

ProcessResult runWithBoard(ArgumentList arguments, const std::string& board)
{
    arguments.emplace_back("--json");
    if (!board.empty())
        arguments.insert(arguments.end(), {"--board", board});
    return runProcess("oscilab-cli", arguments);
}

QJsonObject runWithBoardAsJson(const ArgumentList& arguments, const std::string& board)
{
    return QJsonDocument::fromJson(runWithBoard(arguments, board).standardOutput.toUtf8()).object();
}

} // namespace

class BoardOptionTest : public QObject {
    Q_OBJECT

private slots:
    void matchesSoftwareInOnnCommands()
    {
        const TemporaryDirectory tempDirectory;
        const std::string network = tempDirectory / "network.safetensors";
        const std::string cue = tempDirectory / "1.png";
        QCOMPARE(runProcess("oscilab-cli",
                            {"onn", "patterns", "digits-10x6", "-o", tempDirectory.getPath()})
                     .exitCode,
                 0);
        const ArgumentList learnArguments{"onn", "learn", tempDirectory / "0.png",
                                          cue,   "-o",    network};
        const ArgumentList recallArguments{"onn", "recall", network, cue, tempDirectory / "7.png"};
        const ArgumentList capacityArguments{"onn",        "capacity", "--neurons", "40",
                                             "--patterns", "20",       "--trials",  "200"};
        for (const auto& [command, key] : {std::pair(learnArguments, "unstable"),
                                           {recallArguments, "results"},
                                           {capacityArguments, "recall_rate"},
                                           {{"onn", "paper"}, "stages"}}) {
            const QJsonObject boardJson = runWithBoardAsJson(command, "sim");
            QCOMPARE(boardJson["engine"], "Simulated board");
            QCOMPARE(boardJson[key], runWithBoardAsJson(command, "").value(key));
        }

        OSCILAB_VERIFY_CONTAINS(runWithBoard(recallArguments, "sim:axi").standardError,
                                "supports at most 15 neurons");
        ArgumentList analogueArguments = recallArguments;
        analogueArguments.insert(analogueArguments.end(), {"--model", "analogue"});
        OSCILAB_VERIFY_CONTAINS(runWithBoard(analogueArguments, "sim").standardError,
                                "is not supported on a board");
    }

    void matchesSoftwareLabelsWithinTolerance()
    {
        // A weaker drive lowers the confidences, so that the board's rounding shows in them.
        const ArgumentList recogniseArguments{
            "speech",
            "recognise",
            getSourcePath("resources/examples/three-one-four.flac"),
            "--amplitude",
            "150",
            "--min-confidence",
            "0"};
        const QJsonObject boardJson = runWithBoardAsJson(recogniseArguments, "sim");
        QCOMPARE(boardJson["engine"], "Simulated board");
        const QJsonArray actual = boardJson["results"][0]["words"].toArray();
        const QJsonArray expected =
            runWithBoardAsJson(recogniseArguments, "").value("results")[0]["words"].toArray();
        QVERIFY(!expected.empty() && actual.size() == expected.size() && actual != expected);
        for (int i = 0; i < expected.size(); ++i) {
            QCOMPARE(actual[i]["label"], expected[i]["label"]);
            QVERIFY(std::abs(actual[i]["confidence"].toDouble() -
                             expected[i]["confidence"].toDouble()) < 1e-2);
        }
    }

    void addsBoardRowsToTable()
    {
        const ArgumentList tableArguments{
            "speech",   "table", getSourcePath("resources/examples/digits"), "--by", "clip",
            "--epochs", "1"};
        const QJsonArray rows = runWithBoardAsJson(tableArguments, "sim").value("rows").toArray();
        int boardRowCount = 0;
        for (int i = 1; i < rows.size(); ++i) {
            if (rows[i]["engine"] == "Simulated board") {
                ++boardRowCount;
                QCOMPARE(rows[i]["model"], rows[i - 1]["model"]);
                QVERIFY(rows[i]["inference_seconds"].isDouble());
            }
        }
        QCOMPARE(boardRowCount, 2);
    }

    void runsSignalStnoOnBoard()
    {
        const TemporaryDirectory tempDirectory;
        writeNumericTable(tempDirectory / "drive.npy", makeRandomMatrix(20, 50, 1));
        const auto computeResponse = [&](const std::string& board) {
            const Path output = tempDirectory / ("response" + board + ".npy");
            runWithBoard({"signal", "stno", tempDirectory / "drive.npy", "-o", output}, board);
            return readNumericTable(output);
        };
        const double error = computeRelativeError(computeResponse("sim"), computeResponse(""));
        QVERIFY(error > 0 && error < 1e-4);
    }

    void runsAndSweepsMlpLikeMlpTrain()
    {
        const auto trainLogNmse = [](const std::string& delay, const std::string& board) {
            const QJsonObject json =
                runWithBoardAsJson({"mlp", "train", "--examples", "2000", "--delay", delay}, board);
            return std::log10(json["held_out_nmse"].toDouble());
        };
        const std::array expectedLogNmse{trainLogNmse("3", "sim"), trainLogNmse("41", "sim")};
        QVERIFY(std::isfinite(expectedLogNmse[0]) && std::isfinite(expectedLogNmse[1]));
        QCOMPARE_NE(trainLogNmse("41", ""), expectedLogNmse[1]); // software has another preset

        const QJsonObject runJson = runWithBoardAsJson(
            {"run", "mlp", "--set", "examples=2000", "--set", "delay=41"}, "sim");
        QCOMPARE(runJson["engine"], "Simulated board");
        QCOMPARE(runJson["log_nmse"].toDouble(), expectedLogNmse[1]);

        const TemporaryDirectory tempDirectory;
        const std::string tablePath = tempDirectory / "mlp.sweep.csv";
        const QJsonObject sweepJson = runWithBoardAsJson(
            {"sweep", "mlp", "--set", "examples=2000", "--axis", "delay=3,41", "-o", tablePath},
            "sim");
        QCOMPARE(sweepJson["engine"], "Simulated board");
        const QStringList lines =
            QString::fromStdString(readFile(tablePath)).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 3);
        const qsizetype columnIndex = lines[0].split(',').indexOf("log_nmse");
        for (const int pointIndex : {0, 1}) { // the table has ten significant digits
            const double logNmse = lines[pointIndex + 1].split(',').value(columnIndex).toDouble();
            QCOMPARE_LT(std::abs(logNmse - expectedLogNmse[pointIndex]), 1e-8);
        }
    }

    void rejectsTrainingUnsupportedOnBoard()
    {
        const TemporaryDirectory tempDirectory;
        for (const ArgumentList& option :
             {ArgumentList{"--preset", "best"}, {"--classifier", "m5"}}) {
            const ProcessResult result =
                runWithBoard({"speech", "train", tempDirectory.getPath(), "-o",
                              tempDirectory / "model", option[0], option[1]},
                             "sim");
            OSCILAB_VERIFY_CONTAINS(result.standardError, "is not supported on a board");
        }
    }
};

OSCILAB_TEST(BoardOptionTest)

} // namespace oscilab::testing

#include "board_option_test.moc"
