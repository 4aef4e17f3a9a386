// released/ holds one file of every format and experiment kind, written by the released programs.
// expected.json lists commands on those files, with the numbers that the same programs printed.
// Add to the directory, but never regenerate it.
#include "app/booth/booth_settings.h"
#include "core/io/csv.h"
#include "core/io/json_file.h"
#include "core/lesson/lesson.h"
#include "tests/support/testing.h"

#include <ranges>

namespace oscilab::testing {
namespace {

/// Other CPUs round differently, which can change the prediction for a clip or two.
bool isClose(double actual, double expected)
{
    return std::abs(actual - expected) <= 0.021 * std::max(std::abs(expected), 0.1);
}

void compareJson(const Json& actual, const Json& expected)
{
    const Json actualLeaves = actual.flatten();
    const Json expectedLeaves = expected.flatten();
    for (const auto& leaf : expectedLeaves.items()) {
        const Json value = actualLeaves.value(leaf.key(), Json("missing"));
        QVERIFY2(
            value.is_number() && leaf.value().is_number() ? isClose(value, leaf.value())
                                                          : value == leaf.value(),
            (leaf.key() + " is " + value.dump() + ", expected " + leaf.value().dump()).c_str());
    }
}

} // namespace

class ReleasedFilesTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;
    Json expected_;

    static ProcessResult runCommand(const std::string& command)
    {
        return runProcess("oscilab-cli", (command + " --json") | std::views::split(' ') |
                                             std::ranges::to<std::vector<std::string>>());
    }

private slots:
    void initTestCase()
    {
        for (const char* source : {"tests/formats/released", "resources/examples"})
            copy(getSourcePath(source), directory_.getPath(),
                 std::filesystem::copy_options::recursive);
        current_path(directory_.getPath());
        expected_ = parseJson(readFile("expected.json"), "expected.json");
    }

    void reproducesReleasedNumbers_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Json& entry : expected_["commands"])
            QTest::newRow(entry["command"].get<std::string>().c_str()) << index++;
    }

    void reproducesReleasedNumbers()
    {
        QFETCH(int, index);
        const Json& entry = expected_["commands"][index];
        const ProcessResult process = runCommand(entry["command"]);
        QVERIFY2(process.exitCode == 0, qPrintable(process.standardError));
        Json expected = entry["expected"];
        if (entry["command"].get<std::string>().ends_with("task=memory")) {
            // The released baseline was all chance correlation, and the score had as much.
            expected["score"] =
                expected["score"].get<double>() - expected["baseline"].get<double>();
            expected["baseline"] = 0.0;
        }
        compareJson(Json::parse(process.standardOutput.toStdString()), expected);
    }

    void resumesHalfFinishedTable_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Json& entry : expected_["sweeps"])
            QTest::newRow(entry["command"].get<std::string>().c_str()) << index++;
    }

    void resumesHalfFinishedTable()
    {
        QFETCH(int, index);
        const Json& entry = expected_["sweeps"][index];
        const std::string releasedText = readFile(entry["table"].get<std::string>());
        const std::vector<CsvRow> released = parseCsv(releasedText, "released").rows;
        const std::size_t keptRowCount = (released.size() - 1) / 2;
        std::size_t length = 0;
        for (std::size_t line = 0; line <= keptRowCount; ++line)
            length = releasedText.find('\n', length) + 1;
        writeFile("half.csv", releasedText.substr(0, length));

        const ProcessResult process =
            runCommand(entry["command"].get<std::string>() + " -o half.csv");
        QVERIFY2(process.exitCode == 0, qPrintable(process.standardError));
        // The starter model has changed, so its rows are computed again.
        QCOMPARE(Json::parse(process.standardOutput.toStdString())["resumed"].get<std::size_t>(),
                 entry["table"] == "speech.sweep.csv" ? 0 : keptRowCount);
        const std::vector<CsvRow> resumed = parseCsv(readFile("half.csv"), "resumed").rows;
        QCOMPARE(resumed.size(), released.size());
        for (const auto& [actual, expected] : std::views::zip(resumed, released)) {
            if (expected.cells[1] == "memory") // see recomputesMemoryCapacityOfReleasedTable()
                continue;
            // The last two columns are the duration and the fingerprint.
            for (std::size_t column = 0; column + 2 < expected.cells.size(); ++column) {
                if (entry["table"] == "speech.sweep.csv" &&
                    released[0].cells[column] == "confidence")
                    continue;
                // Later releases add metrics.
                const std::string& cell =
                    actual.cells.at(std::ranges::find(resumed[0].cells, released[0].cells[column]) -
                                    resumed[0].cells.begin());
                const auto number = parseCellNumber(expected.cells[column]);
                QVERIFY2(number ? isClose(parseCellNumber(cell).value_or(NAN), *number)
                                : cell == expected.cells[column],
                         cell.c_str());
            }
        }
    }

    void recomputesMemoryCapacityOfReleasedTable()
    {
        std::filesystem::copy_file("reservoir.sweep.csv", "capacity.csv");
        const ProcessResult process =
            runCommand("sweep reservoir.json --axis task=narma10,memory --axis bias-current=6:7:2 "
                       "-o capacity.csv");
        QVERIFY2(process.exitCode == 0, qPrintable(process.standardError));
        QCOMPARE(Json::parse(process.standardOutput.toStdString())["resumed"].get<int>(), 2);
        // The released baseline, 2.34, was all chance correlation.
        const std::vector<CsvRow> rows = parseCsv(readFile("capacity.csv"), "capacity").rows;
        QCOMPARE(rows.at(3).cells.at(5), "0");
    }

    void appliesPresetToFileWithMissingSetting()
    {
        Json file = parseJson(readFile("training.json"), "training.json");
        file["settings"].erase("margin");
        writeFile("edited.json", file.dump());
        QCOMPARE(runCommand("run edited.json --set preset=thesis").standardOutput,
                 runCommand("run training.json --set preset=thesis").standardOutput);

        file = parseJson(readFile("mlp.json"), "mlp.json");
        file["settings"].erase("fold");
        writeFile("edited.json", file.dump());
        QCOMPARE(
            runCommand("run edited.json --file table=table.csv --save table-run.json").exitCode, 0);
        QCOMPARE(Json::parse(readFile("table-run.json"))["settings"]["task"].get<std::string>(),
                 "table");
    }

    void readsLessonAndBoothSettings()
    {
        QCOMPARE(lesson::loadLesson("lesson.toml").steps.size(), 6);
        const gui::BoothSettings booth = gui::readBoothSettings("booth.toml");
        QCOMPARE(booth.exhibits, QStringList({"speech", "drawing", "race"}));
        QCOMPARE(booth.idleTimeoutSeconds, 45);
    }
};

OSCILAB_TEST(ReleasedFilesTest)

} // namespace oscilab::testing

#include "released_files_test.moc"
