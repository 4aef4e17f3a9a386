#include "core/io/numeric_table.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace oscilab::testing {
namespace {

ProcessResult runMlp(std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), "mlp");
    arguments.emplace_back("--json");
    return runProcess("oscilab-cli", arguments);
}

QJsonObject runMlpAsJson(std::vector<std::string> arguments)
{
    return QJsonDocument::fromJson(runMlp(std::move(arguments)).standardOutput.toUtf8()).object();
}

} // namespace

class MlpCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void reportsExamplesToGoalOrNull()
    {
        const QJsonObject general = runMlpAsJson({"train", "--delay", "41", "--examples", "40000"});
        QCOMPARE_GT(general["examples_to_goal"].toInt(), 10'000);
        QCOMPARE_GT(general["examples_per_second"].toDouble(), 0);
        QCOMPARE_GT(general["nmse"].toDouble(), general["held_out_nmse"].toDouble());
        QVERIFY(
            runMlpAsJson({"train", "--preset", "paper", "--examples", "4e4"})["examples_to_goal"]
                .isNull());
        QCOMPARE(runMlp({"train", "--delay", "-1"}).exitCode, 2);

        const ProcessResult diverged = runMlp({"train", "--preset", "paper", "--step", "0.1"});
        QCOMPARE(diverged.exitCode, 1);
        OSCILAB_VERIFY_CONTAINS(diverged.standardError, "too large for a delay of 41");
        OSCILAB_VERIFY_CONTAINS(diverged.standardOutput, "\"diverged\":true");
    }

    void trainsIdenticallyOnLocalisedCsv()
    {
        const TemporaryDirectory directory;
        Matrix table = makeRandomMatrix(60, 3, 1);
        table.col(2) = table.col(0) - 2 * table.col(1);
        writeNumericTable(directory / "clean.csv", table);
        QString localisedCsv = QString::fromStdString(readFile(directory / "clean.csv"));
        localisedCsv.replace(',', ';').replace('.', ',').replace("\n", "\r\n;;\r\n\r\n");
        localisedCsv.prepend("Messreihe 3, Probe B\r\nx;y;Ziel\r\n");
        writeFile(directory / "untidy.csv", localisedCsv.toStdString());
        const auto makeTrainArguments = [&](const char* name) {
            return std::vector<std::string>{"train", "--table", directory / name, "--examples",
                                            "20000", "-o",      directory / "w"};
        };
        const double expectedNmse =
            runMlpAsJson(makeTrainArguments("clean.csv"))["held_out_nmse"].toDouble(1);
        QCOMPARE_LT(expectedNmse, 0.05);
        QVERIFY(runMlpAsJson(makeTrainArguments("untidy.csv"))["held_out_nmse"] == expectedNmse);

        writeNumericTable(directory / "x.npy", table.leftCols(2));
        QCOMPARE(runMlp({"infer", directory / "w", directory / "x.npy", "-o", directory / "y.csv"})
                     .exitCode,
                 0);
        QCOMPARE_LT(computeRelativeError(readNumericTable(directory / "y.csv"), table.col(2)), 0.2);

        writeFile(directory / "bad.csv", "Title\nx;y;z\n1,5;2;3\n4;five;6\n");
        OSCILAB_VERIFY_CONTAINS(runMlp(makeTrainArguments("bad.csv")).standardError,
                                "line 4, column 2");
        QCOMPARE(
            runMlp({"train", "--table", directory / "clean.csv", "-o", directory / "clean.csv"})
                .exitCode,
            1);
        QVERIFY(readNumericTable(directory / "clean.csv") == table);
    }

    void matchesSoftwareResultsOnBoard()
    {
        const TemporaryDirectory directory;
        const QJsonObject board =
            runMlpAsJson({"train", "--examples", "1000", "--board", "sim", "-o", directory / "w"});
        QCOMPARE(board["engine"], "Simulated board");
        QVERIFY(board["nmse"] ==
                runMlpAsJson({"train", "--examples", "1000", "--preset", "board"})["nmse"]);
        OSCILAB_VERIFY_CONTAINS(
            runMlp({"train", "--preset", "general", "--board", "sim"}).standardError,
            "preset board");

        writeNumericTable(directory / "x.npy", makeRandomMatrix(200, 32, 1));
        runMlp({"infer", directory / "w", directory / "x.npy", "-o", directory / "a.npy"});
        runMlp({"infer", directory / "w", directory / "x.npy", "-o", directory / "b.npy", "--board",
                "sim"});
        QCOMPARE(readFile(directory / "a.npy"), readFile(directory / "b.npy"));
    }

    void derivesPipelineFromNetworkShape()
    {
        const QJsonObject paper = runMlpAsJson({"pipeline", "--preset", "linear"});
        QCOMPARE(paper["latency"], 639);
        QCOMPARE(paper["multipliers"], 5152);
        QCOMPARE(paper["delay_lines"][0]["words"], 18'835'456 / 32); // the paper's register count
        QCOMPARE(paper["delay_lines"][1]["words"], 7'694'336 / 32);
        QCOMPARE(paper["gains"][3]["examples_per_second"], 400e6);
        QCOMPARE(runMlpAsJson({"pipeline", "--preset", "board", "--design", "core"})["multipliers"],
                 161);
    }

    void divergesAtLowerLearningRateWithLongerDelay()
    {
        const QJsonObject map =
            runMlpAsJson({"stability", "--preset", "paper", "--examples", "5000"});
        QVERIFY(map["log_nmse"][8][0].isDouble() && map["log_nmse"][0][10].isDouble());
        QVERIFY(map["log_nmse"][8][10].isNull());
        QCOMPARE(runMlpAsJson({"paper", "--examples", "500"})["runs"][9]["delay"], 41);
    }
};

OSCILAB_TEST(MlpCommandsTest)

} // namespace oscilab::testing

#include "mlp_commands_test.moc"
