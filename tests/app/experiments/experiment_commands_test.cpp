#include "core/base/random.h"
#include "core/catalog/catalog.h"
#include "core/experiment/saved_run.h"
#include "tests/app/experiments/measured_run_fixture.h"
#include "tests/support/testing.h"

#include <QImage>
#include <QProcess>
#include <QRegularExpression>

namespace oscilab::testing {
namespace {

Json runCommandAsJson(std::vector<std::string> arguments)
{
    arguments.emplace_back("--json");
    const ProcessResult result = runProcess("oscilab-cli", arguments);
    return result.exitCode == 0 ? Json::parse(result.standardOutput.toStdString())
                                : Json{{"errors", result.standardError.toStdString()}};
}

QString readTableWithoutTimings(const Path& table)
{
    return QString::fromStdString(readFile(table))
        .remove(QRegularExpression("[0-9.]+(?=,v2-[a-z]{8}\n)"));
}

Path writeSweepFile(const TemporaryDirectory& tempDirectory)
{
    writeFile(tempDirectory / "e.json",
              R"({"format": "oscilab-experiment", "version": 1, "kind": "reservoir",
        "settings": {"task": "memory", "nodes": 30, "lag": 20, "steps": 1000},
        "sweep": {"axes": [{"setting": "feedback", "from": 0, "to": 1, "steps": 8},
                           {"setting": "amplitude", "from": 1, "to": 300, "steps": 8, "log": true}],
                  "seeds": 3}})");
    return tempDirectory / "e.json";
}

} // namespace

class ExperimentCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void reproducesTaskScoreFromSavedFile()
    {
        const TemporaryDirectory tempDirectory;
        const Json task = runCommandAsJson({"reservoir", "task", "--nodes", "60", "narma10",
                                            "--seed", "4", "--save", tempDirectory / "r.json"});
        QCOMPARE(task.value("metric", ""), "nrmse");
        QVERIFY(task["score"] < task["baseline"]);
        QCOMPARE(loadExperiment(tempDirectory / "r.json").settings["nodes"].get<int>(), 60);
        QVERIFY(runCommandAsJson({"run", tempDirectory / "r.json", "--threads", "1"})["score"] ==
                task["score"]);
        QVERIFY(runCommandAsJson({"run", tempDirectory / "r.json", "--seed", "5"})["score"] !=
                task["score"]);
        QCOMPARE(runProcess("oscilab-cli", {"reservoir", "task", "narma11"}).exitCode, 2);
        OSCILAB_VERIFY_CONTAINS(runProcess("oscilab-cli", {"run", tempDirectory / "r.json",
                                                           "--save", tempDirectory / "r.json"})
                                    .standardError,
                                "both an input");
    }

    void appliesTaskDefaultsToFileWithOneKeyRemoved()
    {
        const TemporaryDirectory directory;
        Json file = Json::parse(readFile(getSourcePath("tests/formats/released/reservoir.json")));
        file["settings"].update(
            makeRunner({.kind = "reservoir", .settings = {{"task", "sine-square"}}})
                ->toExperiment()
                .settings);
        const Json expected = runCommandAsJson({"reservoir", "task", "narma10"})["score"];
        for (const char* key : {"probe", "tanh-bias"}) {
            file["settings"].erase(key);
            writeFile(directory / "e.json", file.dump());
            QVERIFY(runCommandAsJson({"run", directory / "e.json", "--set", "task=narma10"})
                        .at("score") == expected);
        }
    }

    void reportsChangedInputOfSavedRun()
    {
        const TemporaryDirectory directory;
        const std::string curve = readFile(getSourcePath("resources/examples/measured-device.csv"));
        writeFile(directory / "curve.csv", curve);
        runProcess("oscilab-cli",
                   {"reservoir", "task", "narma10", "--nodes", "10", "--steps", "400", "--curve",
                    directory / "curve.csv", "--save", directory / "r.json"});
        QVERIFY(runCommandAsJson({"run", directory / "r.json"})["repeat"]["report"] ==
                "The result matches the saved run.");

        writeFile(directory / "curve.csv", curve + "\n");
        const ProcessResult process =
            runProcess("oscilab-cli", {"run", directory / "r.json", "--set", "nodes=11"});
        for (const char* expected : {"differs from the saved run", "NRMSE was",
                                     "curve.csv\", has changed", "nodes was 10, and is now 11"})
            OSCILAB_VERIFY_CONTAINS(process.standardOutput, expected);
        OSCILAB_VERIFY_CONTAINS(process.standardError, "input files differ");
    }

    void repeatsMeasurementAndNeverSimulatesItSilently()
    {
        const TemporaryDirectory directory;
        const ProcessResult import = saveMeasuredRun(directory.getPath());
        QVERIFY2(import.exitCode == 0, qPrintable(import.standardError));
        const Path file = directory / "measured.json";
        Json repeated = runCommandAsJson({"run", file});
        QVERIFY2(repeated["engine"] == "Bench" && repeated["repeat"]["same_result"] == true,
                 repeated.dump().c_str());
        QCOMPARE(repeated["measured"].get<double>(), loadRun(file).result.values.at("measured"));
        QCOMPARE(runProcess("oscilab-cli", {"run", file, "--set", "nodes=5"}).exitCode, 2);
        OSCILAB_VERIFY_CONTAINS(
            runProcess("oscilab-cli", {"run", file, "--simulate"}).standardOutput,
            "is a simulation");

        writeNoisyTrace(directory.getPath(), 0.5);
        const QString report = runProcess("oscilab-cli", {"run", file}).standardOutput;
        OSCILAB_VERIFY_CONTAINS(report, "Measured was");
        OSCILAB_VERIFY_CONTAINS(report, "trace.csv\", has changed");
        remove(directory / "trace.csv");
        OSCILAB_VERIFY_CONTAINS(runProcess("oscilab-cli", {"run", file}).standardError,
                                "trace.csv\" is missing");

        Json olderFile = Json::parse(readFile(file));
        olderFile["version"] = 2;
        olderFile["results"].erase("inputs");
        olderFile["results"].erase("trace-settings");
        writeFile(file, olderFile.dump());
        const ProcessResult process = runProcess("oscilab-cli", {"run", file});
        QCOMPARE(process.exitCode, 1);
        OSCILAB_VERIFY_CONTAINS(process.standardError, "traces are not recorded");
    }

    void explainsSingleRunOfSweepAndExtendsShards()
    {
        const TemporaryDirectory directory;
        const Path file = directory / "s.json";
        runProcess("oscilab-cli", {"sweep", "reservoir", "--set", "steps=300", "--axis",
                                   "nodes=5,6,7", "-o", directory / "s.sweep.csv", "--save", file});
        OSCILAB_VERIFY_CONTAINS(runProcess("oscilab-cli", {"run", file}).standardOutput,
                                "describes a sweep, but this is a single run, with nodes 50");
        QVERIFY(runCommandAsJson({"sweep", file, "-o",
                                  directory / "again.csv"})["repeat"]["same_result"] == true);

        int resumedCount = 0;
        for (const char* shard : {"1/2", "2/2"})
            resumedCount += runCommandAsJson({"sweep", file, "--seeds", "2", "--shard", shard})
                                .value("resumed", 0);
        QCOMPARE(resumedCount, 3);
        QCOMPARE(runCommandAsJson({"merge", file, "--seeds", "2"}).value("finished", 0), 6);
    }

    void storesFigureStyleAndExportsSvg()
    {
        const TemporaryDirectory directory;
        const auto runWithStyle = [&](const std::string& style, const Path& output) {
            return runProcess("oscilab-cli",
                              {"run", "onn", "--set", "set=letters", "--figure-style", style,
                               "--figure-style", "x-label=t (a.u.)", "--save", output});
        };
        QCOMPARE(runWithStyle("cue.colour-max=1000", directory / "r.json").exitCode, 0);
        QCOMPARE(runProcess("oscilab-cli", {"run", directory / "r.json", "--figures",
                                            directory / "f", "--figure-format", "svg"})
                     .exitCode,
                 0);
        QVERIFY(readFile(directory / "f/1-overlap-with-each-memory.svg").contains(">t (a.u.)<"));
        QVERIFY(readFile(directory / "f/2-cue.svg").contains(">1000<"));
        QCOMPARE(
            runProcess("oscilab-cli", {"report", directory / "r.json", "-o", directory / "r.html",
                                       "--figures", directory / "f", "--figure-format", "svg",
                                       "--figure-style", "cue.y-label=Line"})
                .exitCode,
            0);
        QVERIFY(readFile(directory / "f/2-cue.svg").contains(">Line<"));

        OSCILAB_VERIFY_CONTAINS(runWithStyle("cues.x-min=1", directory / "kept.json").standardError,
                                "The figures are overlap-with-each-memory, cue, recall.");
        QVERIFY(exists(directory / "kept.json"));
        for (const char* style : {"x-minimum=1", "y-scale=logarithmic", "colour-min=0", "x-min"})
            QCOMPARE(runWithStyle(style, directory / "invalid.json").exitCode, 2);
    }

    void runsOnlySupportedTasksOnBoard()
    {
        const Json boardJson = runCommandAsJson({"reservoir", "task", "sine-square", "--nodes",
                                                 "10", "--steps", "400", "--board", "sim"});
        QVERIFY(boardJson.value("engine", "Software") != "Software");
        OSCILAB_VERIFY_CONTAINS(runProcess("oscilab-cli", {"reservoir", "task", "narma10",
                                                           "--device", "tanh", "--board", "sim"})
                                    .standardError,
                                "other than the STNO is not supported on a board");
    }

    void mergesShardsToMatchSingleRun()
    {
        const TemporaryDirectory tempDirectory;
        const Path file = writeSweepFile(tempDirectory);
        QCOMPARE(runCommandAsJson({"sweep", file, "-o", tempDirectory / "single.csv"})
                     .value("finished", 0),
                 192);
        for (const char* shard : {"3/3", "1/3"})
            QCOMPARE(runProcess("oscilab-cli", {"sweep", file, "--shard", shard, "--threads", "1"})
                         .exitCode,
                     0);
        QCOMPARE(runProcess("oscilab-cli", {"merge", file}).exitCode, 1);
        QCOMPARE(runProcess("oscilab-cli", {"sweep", file, "--shard", "2/3"}).exitCode, 0);
        QCOMPARE(runProcess("oscilab-cli", {"merge", file}).exitCode, 0);
        QCOMPARE(readTableWithoutTimings(tempDirectory / "e.sweep.csv"),
                 readTableWithoutTimings(tempDirectory / "single.csv"));
        QCOMPARE(runProcess("oscilab-cli", {"sweep", file, "--shard", "4/3"}).exitCode, 2);
    }

    void preservesCompletedPointsWhenKilled()
    {
        const TemporaryDirectory tempDirectory;
        const Path file = writeSweepFile(tempDirectory);
        const Path table = tempDirectory / "e.sweep.csv";
        const auto readCompleteRows = [&] {
            QFile text(table);
            QStringList lines =
                QString(text.open(QFile::ReadOnly) ? text.readAll() : "").split('\n');
            lines.removeLast(); // drop the incomplete last row
            return lines;
        };
        RandomGenerator random(1);
        QStringList observedRows;
        for (int killCount = 0; killCount < 4; ++killCount) {
            QProcess sweep;
            sweep.start(getProgramPath("oscilab-cli").c_str(), {"sweep", file.c_str()});
            const auto targetRowCount =
                std::min<qsizetype>(readCompleteRows().size() + 2 + random.sampleIndex(20), 193);
            while (readCompleteRows().size() < targetRowCount && !sweep.waitForFinished(1))
                QVERIFY(sweep.state() != QProcess::NotRunning);
            observedRows += readCompleteRows();
            sweep.kill();
            sweep.waitForFinished();
        }
        const auto completedPointCount = readCompleteRows().size() - 1;
        QCOMPARE(runCommandAsJson({"sweep", file}).value("resumed", 0), completedPointCount);
        const QStringList finalRows = readCompleteRows();
        for (const QString& row : observedRows) // same timing, so it was not rerun
            QVERIFY(finalRows.contains(row));
        runProcess("oscilab-cli", {"sweep", file, "-o", tempDirectory / "single.csv"});
        QCOMPARE(readTableWithoutTimings(table),
                 readTableWithoutTimings(tempDirectory / "single.csv"));
    }

    void writesReportsWithPlotsSettingsAndEscapedText()
    {
        const TemporaryDirectory tempDirectory;
        saveExperiment(tempDirectory / "e.json",
                       {.kind = "reservoir", .title = "<script>%1 & co</script>"});
        const ProcessResult result = runProcess(
            "oscilab-cli", {"run", tempDirectory / "e.json", "--report", tempDirectory / "r.html",
                            "--save", tempDirectory / "a.json", "--figures", tempDirectory / "f",
                            "--figure-format", "png", "--figure-width", "50.8"});
        QVERIFY2(result.exitCode == 0, qPrintable(result.standardError));
        const QString html = QString::fromStdString(readFile(tempDirectory / "r.html"));
        QVERIFY(!html.contains("<script"));
        for (const char* fragment : {"&lt;script&gt;%1 &amp; co", "bias-current", OSCILAB_VERSION})
            QVERIFY2(html.contains(fragment), fragment);
        QCOMPARE(html.count("data:image/png"), 4);
        QCOMPARE(QImage((tempDirectory / "f/1-output-and-target.png").c_str()).width(), 1200);

        runProcess("oscilab-cli",
                   {"run", "reservoir", "--set", "nodes=9", "--save", tempDirectory / "b.json"});
        QCOMPARE(
            runProcess("oscilab-cli", {"report", tempDirectory / "a.json", tempDirectory / "b.json",
                                       "-o", tempDirectory / "r.pdf", "--figures",
                                       tempDirectory / "f", "--figure-width", "127"})
                .exitCode,
            0);
        QVERIFY(readFile(tempDirectory / "r.pdf").starts_with("%PDF"));
        QVERIFY(readFile(tempDirectory / "f/1-output-and-target.pdf").find("/MediaBox [0 0 360") !=
                std::string::npos);
    }
};

OSCILAB_TEST(ExperimentCommandsTest)

} // namespace oscilab::testing

#include "experiment_commands_test.moc"
