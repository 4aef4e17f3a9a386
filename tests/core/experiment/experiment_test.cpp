#include "core/catalog/catalog.h"
#include "core/experiment/saved_run.h"
#include "core/io/numeric_table.h"
#include "core/onn/experiment.h"
#include "tests/support/testing.h"

#include <set>

namespace oscilab::testing {
namespace {

Experiment loadExperimentText(const std::string& body)
{
    const TemporaryDirectory temporaryDirectory;
    writeFile(temporaryDirectory / "e.json", R"({"format": "oscilab-experiment", )" + body + "}");
    return loadExperiment(temporaryDirectory / "e.json");
}

Experiment loadReservoirExperiment(const std::string& extraJson)
{
    return loadExperimentText(R"("version": 1, "kind": "reservoir", )" + extraJson);
}

} // namespace

class ExperimentTest : public QObject {
    Q_OBJECT

private slots:
    void reproducesEveryKindFromSavedRun()
    {
        const TemporaryDirectory temporaryDirectory;
        for (const std::string& kind : listExperimentKinds()) {
            const Experiment minimal{.kind = kind, .title = "<b>é</b>", .settings = {{"seed", 7}}};
            std::set<std::string> keys;
            for (const Setting& setting : makeRunner(minimal)->getSettings())
                QVERIFY2(keys.insert(setting.getMetadata().key).second,
                         setting.getMetadata().key.c_str());

            const SavedRun run = runExperiment(minimal, {}, {});
            QVERIFY(run.result.values.contains(run.metrics[0].key));
            saveRun(temporaryDirectory / "run.json", run);
            const Experiment loadedExperiment = loadExperiment(temporaryDirectory / "run.json");
            QVERIFY(loadedExperiment == run.experiment);
            QVERIFY(reduceToOverrides(getRunnerFactory(kind), loadedExperiment) == minimal);
            QVERIFY(runExperiment(loadedExperiment, {}, {}).result.values.at(run.metrics[0].key) ==
                    run.result.values.at(run.metrics[0].key));

            const SavedRun loadedRun = loadRun(temporaryDirectory / "run.json");
            QCOMPARE(loadedRun.result.figures.size(), run.result.figures.size());
            QVERIFY(loadedRun.result.figures[0].heatMap == run.result.figures[0].heatMap);
            QCOMPARE(loadedRun.result.values.at(run.metrics[0].key),
                     run.result.values.at(run.metrics[0].key));
        }
    }

    void appliesPresetFirstRegardlessOfKeyOrder()
    {
        const Json settings =
            makeRunner(loadReservoirExperiment(
                           R"("settings": {"nodes": 33, /* why */ "task": "narma10"})"))
                ->toExperiment()
                .settings;
        QCOMPARE(settings["nodes"].get<int>(), 33);
        QCOMPARE_GT(settings["feedback"].get<double>(), 0.5);
    }

    void reportsInvalidKeysByName()
    {
        OSCILAB_VERIFY_THROWS("Unknown setting \"bias-curent\"",
                              loadReservoirExperiment(R"("settings": {"bias-curent": 6})"));
        OSCILAB_VERIFY_THROWS("Invalid value 0 for \"nodes\"",
                              loadReservoirExperiment(R"("settings": {"nodes": 0})"));
        OSCILAB_VERIFY_THROWS("Invalid value array for \"nodes\"",
                              loadReservoirExperiment(R"("settings": {"nodes": [1]})"));
        OSCILAB_VERIFY_THROWS("unknown key, \"setings\"",
                              loadReservoirExperiment(R"("setings": {})"));
        OSCILAB_VERIFY_THROWS("duplicate key \"nodes\"",
                              loadReservoirExperiment(R"("settings": {"nodes": 1, "nodes": 2})"));
        OSCILAB_VERIFY_THROWS("no file \"dta\"",
                              loadReservoirExperiment(R"("files": {"dta": "x"})"));
        OSCILAB_VERIFY_THROWS("\"drawn\"", loadReservoirExperiment(R"("content": {"drawn": [2]})"));
        OSCILAB_VERIFY_THROWS("unknown key, \"step\"",
                              loadReservoirExperiment(R"("sweep": {"axes": [{"step": 2}]})"));
        OSCILAB_VERIFY_THROWS("line 3",
                              loadReservoirExperiment("\n\"settings\": {\n\"nodes\": 1,}"));
        OSCILAB_VERIFY_THROWS("\"version\" is 99",
                              loadExperimentText(R"("version": 99, "novel": 1)"));
        OSCILAB_VERIFY_THROWS("Invalid value x for the experiment's \"kind\"",
                              loadExperimentText(R"("version": 1, "kind": "x")"));
    }

    void resolvesPathsAfterDirectoryMove()
    {
        const TemporaryDirectory temporaryDirectory;
        create_directory(temporaryDirectory / "a");
        copy(getSourcePath("resources/examples/measured-device.csv"),
             temporaryDirectory / "a/curve.csv");
        const Experiment experiment{.kind = "reservoir",
                                    .files = {{"curve", {temporaryDirectory / "a/curve.csv"}}}};
        saveExperiment(temporaryDirectory / "a/e.json", experiment);
        OSCILAB_VERIFY_THROWS("both an input",
                              saveExperiment(temporaryDirectory / "a/curve.csv", experiment));
        rename(temporaryDirectory / "a", temporaryDirectory / "b");
        QVERIFY(loadExperiment(temporaryDirectory / "b/e.json").files.at("curve").at(0) ==
                temporaryDirectory / "b/curve.csv");
    }

    void roundTripsPatternImages()
    {
        OnnConfig runner;
        onn::NetworkDocument document = runner.makeDocument();
        document.spec.storeRandomPatterns(2, 5);
        document.drawing = {"grey", {2, 2}, {0, 3, 8, 7}};
        runner.setDocument(document);
        const Experiment experiment = toExperiment(runner);
        QCOMPARE(experiment.content["memories"].size(), 2U);
        QVERIFY(loadConfig<OnnConfig>(experiment).makeDocument() == document);
    }

    void overlaysRunsAndExportsArrays()
    {
        std::vector<SavedRun> runs;
        for (const int nodeCount : {5, 50})
            runs.push_back(runExperiment({.kind = "reservoir",
                                          .title = std::to_string(nodeCount),
                                          .settings = {{"nodes", nodeCount}}},
                                         {}, {}));
        const std::vector<Curve> curves = overlayFigures(runs)[0].curves;
        QCOMPARE(curves.size(), 4U); // the target and the baseline only once
        QCOMPARE(curves.back().name, "50: reservoir");

        const TemporaryDirectory temporaryDirectory;
        for (const std::string extension : {".npy", ".csv"}) {
            saveArrays(temporaryDirectory / "out", runs[0], extension);
            OSCILAB_VERIFY_THROWS("both an input",
                                  saveArrays(temporaryDirectory / "out", runs[1], extension,
                                             {temporaryDirectory / ("out/targets" + extension)}));
            QVERIFY(readNumericTable(temporaryDirectory / ("out/states" + extension)) ==
                    runs[0].result.arrays.at("states"));
        }
    }
};

OSCILAB_TEST(ExperimentTest)

} // namespace oscilab::testing

#include "experiment_test.moc"
