#include "core/mlp/hold_out.h"
#include "core/mlp/perceptron_file.h"
#include "core/mlp/table_import.h"
#include "core/mlp/training.h"
#include "tests/support/testing.h"

#include <format>

namespace oscilab::testing {

class TableImportTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;
    const Matrix noise_ = makeRandomMatrix(200, 3, 5);

    /// Writes `header`, then `formatRow(i, a, b)` for 200 rows, where a and b are independent
    /// noise.
    Path writeTable(const std::string& header, const auto& formatRow,
                    const char* name = "table.csv") const
    {
        std::string text = header + '\n';
        for (int i = 0; i < noise_.rows(); ++i)
            text += formatRow(i, noise_(i, 0), noise_(i, 1)) + '\n';
        writeFile(directory_ / name, text);
        return directory_ / name;
    }

    static mlp::TrainingSettings makeSettings(const Path& table)
    {
        return {.task = mlp::TaskKind::Table, .tablePath = table, .exampleCount = 20'000};
    }

    mlp::Perceptron trainAndReload(const mlp::TrainingSettings& settings) const
    {
        savePerceptron(directory_ / "weights", mlp::trainNetwork(settings).network, settings);
        return mlp::loadPerceptron(directory_ / "weights");
    }

    /// Returns the lines that `mlp infer` writes.
    QStringList inferLines(const mlp::Perceptron& network, const std::string& inputsText,
                           const std::string& selectors = "") const
    {
        writeFile(directory_ / "inputs.csv", inputsText);
        writeDecodedOutputs(
            directory_ / "outputs.csv",
            runInference(network,
                         importInputs(directory_ / "inputs.csv", {}, selectors, network).inputs),
            network.schema ? network.schema->targets : std::vector<mlp::ColumnEncoding>());
        return QString::fromStdString(readFile(directory_ / "outputs.csv"))
            .split('\n', Qt::SkipEmptyParts);
    }

private slots:
    void keepsFloat64UntilAfterScaling()
    {
        const mlp::Perceptron network = trainAndReload(
            makeSettings(writeTable("clock,charge,frequency", [](int, double a, double b) {
                return std::format("{},{},{}", 1.8e9 + a, 1e-50 * b, 5e9 + a + b);
            })));
        QCOMPARE_LT(
            std::abs(inferLines(network, "clock,charge\n1800000000.5,-1e-50\n")[0].toDouble() -
                     (5e9 - 0.5)),
            0.15);
    }

    void leavesOutAndNamesIndicesDatesAndIdentifiers()
    {
        const auto imported = importExamples(
            makeSettings(writeTable(",day,device,a,y,remark",
                                    [](int i, float a, float b) {
                                        return std::format("{},{}-03-04,D{},{},{},{}", i, 1800 + i,
                                                           i, a, b, i == 7 ? "noisy" : "");
                                    })),
            nullptr);
        QVERIFY(imported.inputs == noise_.col(0));
        QVERIFY(imported.targets == noise_.col(1));
        QCOMPARE(imported.reports[0].unusedColumns.size(), 4);
    }

    void rejectsEmptyLastColumnAsAmbiguousTarget()
    {
        const Path table =
            writeTable("a,b,y", [](int, float a, float b) { return std::format("{},{},", a, b); });
        OSCILAB_VERIFY_THROWS("\"y\", which is empty, or \"b\"",
                              importExamples(makeSettings(table), nullptr));
    }

    void selectsColumnsByNameNumberAndRange()
    {
        mlp::TrainingSettings settings =
            makeSettings(writeTable("y (V),z,a,b", [](int, float a, float b) {
                return std::format("{},0,{},{}", a + b, a, b);
            }));
        settings.targetColumns = "Y";
        for (const char* selectors : {"a, b", "3,4", "3-4"}) {
            settings.inputColumns = selectors;
            const auto imported = importExamples(settings, nullptr);
            QVERIFY(imported.inputs == noise_.leftCols(2));
            QVERIFY(imported.targets == noise_.col(0) + noise_.col(1));
        }
        settings.inputColumns = "1-3";
        OSCILAB_VERIFY_THROWS("both an input and a target", importExamples(settings, nullptr));
    }

    void removesIncompleteRowsFromBothFiles()
    {
        mlp::TrainingSettings settings =
            makeSettings(writeTable("a,b", [](int i, float a, float b) {
                return i == 3 ? std::format(",{}", b) : std::format("{},{}", a, b);
            }));
        settings.targetTablePath = writeTable(
            "y", [](int i, float, float b) { return i == 9 ? "NaN" : std::format("{}", b); },
            "targets.csv");
        const auto imported = importExamples(settings, nullptr);
        QCOMPARE(imported.inputs.rows(), 198);
        QVERIFY(imported.targets == imported.inputs.col(1));
        OSCILAB_VERIFY_CONTAINS(formatImportReport(imported.reports[0]).c_str(),
                                "2 rows left out: missing value, from line 5");
    }

    void learnsTextClasses()
    {
        const mlp::TrainingSettings settings =
            makeSettings(writeTable("a,polarity,state", [](int, float a, float b) {
                return std::format("{},{},{}", a, b > 0 ? "plus" : "minus",
                                   b <= 0  ? "idle"
                                   : a > 0 ? "High"
                                           : "low");
            }));
        const mlp::Perceptron network = trainAndReload(settings);
        QCOMPARE_GT(
            mlp::LearningTask::fromSettings(settings)->computeHeldOutAccuracy(network).value(),
            0.85);
        QCOMPARE(inferLines(network, "a,polarity\n1.5,PLUS\n-1.5,plus\n0.5,minus\n"),
                 (QStringList{"High", "low", "idle"}));
        OSCILAB_VERIFY_THROWS("not a class", inferLines(network, "a,polarity\n1.5,zero\n"));
    }

    void matchesInferenceColumnsByName()
    {
        mlp::Perceptron network =
            trainAndReload(makeSettings(writeTable("bias (mA),field,y", [](int, float a, float b) {
                return std::format("{},{},{}", a, b, a - 3 * b);
            })));
        const QStringList expected = inferLines(network, "0.5,-0.25\n1.5,0.75\n");
        QCOMPARE(expected.size(), 2);
        QCOMPARE(inferLines(network, "y,Field,bias (mA)\n9,-0.25,0.5\n9,0.75,1.5\n"), expected);
        QCOMPARE(inferLines(network, "p,q\n-0.25,0.5\n0.75,1.5\n", "q,p"), expected);
        OSCILAB_VERIFY_THROWS("trained on a column \"bias\"",
                              inferLines(network, "p,q\n-0.25,0.5\n"));
        OSCILAB_VERIFY_THROWS("has it in A", inferLines(network, "bias (A),field\n0.5,0.25\n"));
        OSCILAB_VERIFY_THROWS("ambiguous", inferLines(network, "0,1\n0.5,-0.25\n1.5,0.75\n"));
        network.schema.reset();
        QCOMPARE(inferLines(network, "p,q\n0.5,-0.25\n1.5,0.75\n"), expected);
    }

    void holdsOutSeriallyCorrelatedRowsByTime()
    {
        Matrix walks = noise_;
        for (Index row = 1; row < walks.rows(); ++row)
            walks.row(row) += walks.row(row - 1);
        const mlp::RowSplit split =
            splitRows(walks.leftCols(2), walks.rightCols(1), mlp::HoldOutMethod::Auto, 1);
        QCOMPARE(split.heldOutRows.size(), 40);
        QCOMPARE_LT(std::ranges::max(split.trainingRows), std::ranges::min(split.heldOutRows));
        OSCILAB_VERIFY_CONTAINS(split.description.c_str(), "by time");
        const mlp::RowSplit forced =
            splitRows(walks.leftCols(2), walks.rightCols(1), mlp::HoldOutMethod::Random, 1);
        QVERIFY(!forced.isByTime);
        OSCILAB_VERIFY_CONTAINS(forced.description.c_str(), "underestimates");

        Matrix classes = Matrix::Zero(200, 1);
        classes.bottomRows(100).setOnes();
        const std::vector<Index> rows =
            splitRows(walks, classes, mlp::HoldOutMethod::Auto, 1).heldOutRows;
        QCOMPARE(rows[0], 80);
        QCOMPARE(rows[20], 180);
    }

    void holdsOutIndependentSortedAndGridRowsAtRandom()
    {
        const auto isByTime = [](const Matrix& inputs, const Matrix& targets) {
            return splitRows(inputs, targets, mlp::HoldOutMethod::Auto, 1).isByTime;
        };
        QVERIFY(!isByTime(noise_.leftCols(2), noise_.rightCols(1)));
        Matrix grid(200, 2);
        Matrix classes(200, 1);
        for (int row = 0; row < 200; ++row) {
            const auto [quotient, remainder] = std::div(row, 50);
            grid.row(row) << quotient, remainder;
            classes(row) = static_cast<float>(quotient);
        }
        QVERIFY(!isByTime(grid, grid.rowwise().sum()));
        QVERIFY(!isByTime(noise_.col(0) + 5 * classes, classes));
    }
};

OSCILAB_TEST(TableImportTest)

} // namespace oscilab::testing

#include "table_import_test.moc"
