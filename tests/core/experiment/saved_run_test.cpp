#include "core/catalog/catalog.h"
#include "core/experiment/repeat_comparison.h"
#include "core/experiment/sweep/input_snapshot.h"
#include "core/experiment/sweep/sweep.h"
#include "tests/support/testing.h"

#include <format>

namespace oscilab::testing {
namespace {

/// Copies three words of the example data set to <directory>/<word>/<speaker>_0.flac.
void writeWordDirectories(const Path& directory)
{
    for (const auto& [digit, word] : {std::pair{0, "zero"}, {1, "one"}, {2, "two"}}) {
        create_directories(directory / word);
        for (const char* speaker : {"awb", "rms", "slt", "Andy"})
            copy_file(getSourcePath(
                          std::format("resources/examples/digits/{}_{}_0.flac", digit, speaker)),
                      directory / word / std::format("{}_0.flac", speaker));
    }
}

Experiment makeWordsExperiment(const Path& data)
{
    return {.kind = "reservoir",
            .files = {{"data", {data}}},
            .settings = {{"task", "words"}, {"nodes", 10}, {"folds", 3}, {"all-folds", true}}};
}

void verifyEqualRowCounts(const ExperimentResult& result, std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        const Index rowCount = result.arrays.contains(name)
                                   ? result.arrays.at(name).rows()
                                   : std::ssize(result.labelLists.at(name));
        QVERIFY2(rowCount > 1 && rowCount == result.arrays.at(*names.begin()).rows(), name);
    }
}

} // namespace

class SavedRunTest : public QObject {
    Q_OBJECT

private slots:
    void hashesWholeFileWithSha256()
    {
        const TemporaryDirectory directory;
        writeFile(directory / "a.txt", std::string(1'000'000, 'a'));
        QCOMPARE(recordInputFile("table", directory / "a.txt", {}).hash, // FIPS 180-2, appendix B.3
                 "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
    }

    void namesChangedClipsWhenRepeated()
    {
        const TemporaryDirectory directory;
        writeWordDirectories(directory / "project/data");
        saveRun(directory / "project/run.json",
                runExperiment(makeWordsExperiment(directory / "project/data"), {}, {}));
        rename(directory / "project", directory / "moved");
        const SavedRun stored = loadRun(directory / "moved/run.json");
        const auto repeatRun = [&] {
            return compareRepeat(stored, runExperiment(stored.experiment, {}, {}));
        };
        QCOMPARE(repeatRun().formatReport(), "The result matches the saved run.");

        const Path data = directory / "moved/data";
        std::string bytes = readFile(data / "one/awb_0.flac");
        bytes[30] ^= 1; // in the header's MD5, so the size and the samples are unchanged
        replaceFile(data / "one/awb_0.flac", bytes);
        OSCILAB_VERIFY_CONTAINS(repeatRun().formatReport().c_str(),
                                "1 clip modified (\"one/awb_0.flac\")");

        rename(data / "one/slt_0.flac", data / "two/slt_1.flac");
        const QString report = QString::fromStdString(repeatRun().formatReport());
        for (const char* expected :
             {"1 clip added (\"two/slt_1.flac\")", "1 clip removed (\"one/slt_0.flac\")"})
            OSCILAB_VERIFY_CONTAINS(report, expected);
    }

    void reportsChangedMetricSettingAndMissingHashes()
    {
        const SavedRun repeated{
            .experiment = {.files = {{"curve", {"c.csv"}}}, .settings = {{"nodes", 9}}},
            .metrics = {{"score", "Accuracy", true}},
            .result = {{{"score", 0.988}}},
            .inputs = {{"curve", "c.csv", "ab"}}};
        SavedRun stored = repeated;
        stored.result.values["score"] = 0.86;
        stored.experiment.settings["nodes"] = 8;
        stored.inputs.clear();
        QCOMPARE(compareRepeat(stored, repeated).formatReport(),
                 "The result differs from the saved run.\n"
                 "Accuracy was 86 %, and is now 98.8 %.\n"
                 "The setting nodes was 8, and is now 9.\n"
                 "The saved run has no hashes of its inputs, which may have changed.");
    }

    void finishesSweepOnItsSnapshotWhenClipsMove()
    {
        const TemporaryDirectory directory;
        const Path data = directory / "data";
        writeWordDirectories(data);
        Experiment experiment = makeWordsExperiment(data);
        experiment.sweep.axes = {parseAxis("nodes=4:9:6")};
        const auto computeScores = [&](const Path& tablePath, const auto& onPoint) {
            const SweepPlan plan = makeSweepPlan(experiment);
            SweepTable table(plan, tablePath);
            runSweep(plan, plan.computeRunOrder(), table, {}, {}, onPoint);
            return makeSweepRun(plan, table.getResults(), "").result.arrays.at("mean");
        };
        const auto ignorePoint = [](int, const PointResult&) {};
        const Matrix expected = computeScores(directory / "undisturbed.csv", ignorePoint);
        const Matrix disturbed =
            computeScores(directory / "disturbed.csv", [&](int point, const PointResult&) {
                if (point == 0)
                    rename(data / "one", directory / "one");
            });
        QVERIFY(disturbed == expected);
        QVERIFY(computeScores(directory / "two-words.csv", ignorePoint) != expected);
        OSCILAB_VERIFY_THROWS("different settings, files",
                              computeScores(directory / "disturbed.csv", ignorePoint));
    }

    void monitorsInputsThatAreNotCopied()
    {
        const TemporaryDirectory directory;
        writeWordDirectories(directory / "data");
        Experiment experiment = makeWordsExperiment(directory / "data");
        experiment.sweep.axes = {parseAxis("nodes=4,5")};
        const SweepPlan plan = makeSweepPlan(experiment);
        const InputSnapshot snapshot(plan, {}, 1000);
        QVERIFY(snapshot.getFiles() == experiment.files);
        snapshot.requireUnchanged();
        remove(directory / "data/one/awb_0.flac");
        OSCILAB_VERIFY_THROWS("input files changed", snapshot.requireUnchanged());
        OSCILAB_VERIFY_THROWS("1 clip removed", InputSnapshot(plan, {}));
    }

    void storesFiguresAndStylesExactly()
    {
        const TemporaryDirectory directory;
        SavedRun run{
            .experiment = {.kind = "onn",
                           .figureStyles = {{"map", {.x = {0.5, 1e5, true, "Gain. dB"}}}}}};
        run.result.figures = {{.curves = {{"late", {1e9, 1e9 + 0.25}, {1, 2}}},
                               .heatMap = Matrix{{1}, {2}},
                               .xPositions = {3, 30},
                               .isXLogarithmic = true,
                               .isFraction = true}};
        saveRun(directory / "run.json", run);
        const SavedRun loaded = loadRun(directory / "run.json");
        QVERIFY(loaded.experiment.figureStyles == run.experiment.figureStyles);
        const Figure& figure = loaded.result.figures.at(0);
        QVERIFY(figure.curves.at(0).x == run.result.figures[0].curves[0].x);
        QVERIFY(figure.xPositions == run.result.figures[0].xPositions);
        QVERIFY(figure.isXLogarithmic && figure.isFraction);
    }

    void exportsPerceptronExamples()
    {
        const ExperimentResult result =
            runExperiment({.kind = "mlp", .settings = {{"examples", 5000}}}, {}, {}).result;
        verifyEqualRowCounts(result, {"inputs", "targets", "outputs"});
        const Matrix& targets = result.arrays.at("targets");
        const double nmse = (result.arrays.at("outputs") - targets).squaredNorm() /
                            (targets.rowwise() - targets.colwise().mean()).squaredNorm();
        QCOMPARE_LT(std::abs(std::log10(nmse) - result.values.at("log_nmse")), 0.02);
        QCOMPARE(result.arrays.at("curve").col(0).maxCoeff(), 5000.0F);
    }

    void exportsOscillatorInputsAndWeights()
    {
        const ExperimentResult result =
            runExperiment({.kind = "onn", .settings = {{"trials", 1}}}, {}, {}).result;
        verifyEqualRowCounts(result, {"times", "phases", "overlaps", "energies"});
        const auto& arrays = result.arrays;
        QVERIFY(arrays.at("phases").topRows(1) == arrays.at("cue"));
        QCOMPARE(arrays.at("patterns").rows(), arrays.at("overlaps").cols());
        QCOMPARE(arrays.at("patterns").rows(), std::ssize(result.labelLists.at("patterns")));
        // A stored pattern is a fixed point of the weights.
        const Matrix fields = arrays.at("patterns") * arrays.at("weights").transpose();
        QCOMPARE_GT(fields.cwiseProduct(arrays.at("patterns")).minCoeff(), 0);
    }

    void exportsSpeechStagesAtFullResolution()
    {
        const ExperimentResult result = runExperiment({"speech"}, {}, {}).result;
        verifyEqualRowCounts(result, {"times", "heard", "denoised"});
        verifyEqualRowCounts(result, {"feature-times", "features"});
        verifyEqualRowCounts(result, {"times-1", "drive-1", "states-1"});
        verifyEqualRowCounts(result, {"probabilities", "labels"});
        QCOMPARE(result.arrays.at("mask-1").cols(), result.arrays.at("states-1").cols());
        QCOMPARE(result.arrays.at("readout").cols(), result.arrays.at("readout-bias").cols());
        QVERIFY(std::ranges::equal(result.figures[0].curves[1].y,
                                   asSpan(result.arrays.at("denoised"))));
    }

    void exportsPredictionOfEachHeldOutClip()
    {
        const ExperimentResult result =
            runExperiment({.kind = "training",
                           .settings = {{"preset", "thesis"}, {"nodes", 10}, {"folds", 2}}},
                          {}, {})
                .result;
        verifyEqualRowCounts(result, {"targets", "predictions", "confidences", "folds", "clips"});
        verifyEqualRowCounts(result, {"confusion", "labels"});
        const auto& arrays = result.arrays;
        QCOMPARE((arrays.at("targets").array() == arrays.at("predictions").array())
                     .cast<double>()
                     .mean(),
                 result.values.at("accuracy"));
        QCOMPARE(arrays.at("fold-2-mask-1").cols(), 10);
        QCOMPARE(arrays.at("fold-2-readout").cols(), 10);
        QVERIFY(result.figures.at(1).isFraction);
    }
};

OSCILAB_TEST(SavedRunTest)

} // namespace oscilab::testing

#include "saved_run_test.moc"
