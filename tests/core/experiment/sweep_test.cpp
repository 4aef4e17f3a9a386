#include "core/catalog/catalog.h"
#include "core/experiment/stage_cache.h"
#include "core/experiment/sweep/sweep.h"
#include "tests/support/testing.h"

#include <set>

namespace oscilab::testing {
namespace {

Experiment makeSmallSweep(const std::vector<std::string>& axes, int seedCount = 2)
{
    Experiment experiment{
        .kind = "reservoir",
        .settings = {{"task", "memory"}, {"nodes", 12}, {"lag", 10}, {"steps", 300}}};
    std::ranges::transform(axes, std::back_inserter(experiment.sweep.axes), parseAxis);
    experiment.sweep.seedCount = seedCount;
    return experiment;
}

SweepResults runFullSweep(const SweepPlan& plan, const Path& path, const RunOptions& options = {})
{
    SweepTable table(plan, path);
    runSweep(plan, plan.computeRunOrder(), table, {}, {}, {}, options);
    return table.getResults();
}

} // namespace

class SweepTest : public QObject {
    Q_OBJECT

private slots:
    void matchesStandaloneRunAtEachPoint()
    {
        const SweepPlan plan = makeSweepPlan(makeSmallSweep({"feedback=0:0.9:4", "nodes=5:10:3"}));
        QVERIFY((plan.getAxes()[1].values == std::vector<std::string>{"5", "8", "10"}));
        const TemporaryDirectory temporaryDirectory;
        const SweepResults results = runFullSweep(plan, temporaryDirectory / "t.csv");
        QCOMPARE(results.size(), 24U);
        Experiment single = makeSmallSweep({});
        single.settings.update({{"feedback", 0.6}, {"nodes", 8}, {"seed", 2}});
        const double second = runExperiment(single, {}, {}).result.values.at("score");
        QVERIFY(results.at(plan.getPointIndex(2, 1, 1)).values[0] == second);

        const double first = results.at(findNearestPoint(plan, 0.66, 7.2)).values[0];
        const std::vector<Figure> figures = makeSweepFigures(plan, results, "");
        QCOMPARE(figures[0].heatMap(2, 1), static_cast<float>((first + second) / 2));
        QCOMPARE(figures[1].curves[1].errorBars[2],
                 static_cast<float>(std::abs(first - second) / std::sqrt(2)));
    }

    void placesAxisValuesAtTheirTruePositions()
    {
        const SweepPlan plan = makeSweepPlan(
            makeSmallSweep({"amplitude=70,25,50,60,500,2000", "feedback=0.9,0,0.1"}, 1));
        SweepResults results;
        for (int point = 0; point < plan.getPointCount(); ++point)
            results[point].values.assign(plan.getMetrics().size(), point);
        const ExperimentResult result = makeSweepRun(plan, results, "").result;
        const Figure& map = result.figures.at(0);
        QCOMPARE(map.xPositions, (std::vector<double>{25, 50, 60, 70, 500, 2000}));
        QCOMPARE(map.yPositions, (std::vector<double>{0, 0.1, 0.9}));
        QVERIFY(map.isXLogarithmic && !map.isYLogarithmic && map.xTickLabels.empty());
        QCOMPARE(map.heatMap(0, 0), static_cast<float>(plan.getPointIndex(1, 1, 0)));
        QCOMPARE(map.heatMap(3, 2), static_cast<float>(plan.getPointIndex(0, 0, 0)));
        QCOMPARE(result.figures.at(1).curves.at(0).x, map.xPositions);
        QCOMPARE(result.figures.at(1).legendTitle, map.yTitle);

        QCOMPARE(findNearestPoint(plan, 200, 0.4), plan.getPointIndex(4, 2, 0));
        QCOMPARE(findNearestPoint(plan, 200, 0.6, {.x = {.isLogarithmic = false}}), 0);

        // The arrays keep the order of the table.
        QVERIFY((result.arrays.at("axis-1").transpose() == Matrix{{70, 25, 50, 60, 500, 2000}}));
        QCOMPARE(result.arrays.at("axis-2").rows(), result.arrays.at("mean").cols());
        QCOMPARE(result.arrays.at("mean")(1, 1), map.heatMap(0, 0));
    }

    void plotsChoicesAsCategoriesAndAccuracyAsPercentage()
    {
        const SweepPlan plan = makeSweepPlan({.kind = "reservoir",
                                              .settings = {{"task", "parity"}},
                                              .sweep = {{parseAxis("device=tanh,stno")}}});
        const ExperimentResult result =
            makeSweepRun(plan, {{0, {std::vector(plan.getMetrics().size(), 0.875)}}}, "").result;
        QCOMPARE(result.figures.at(0).xTickLabels, plan.getAxes()[0].values);
        QCOMPARE(result.labelLists.at("axis-1"), plan.getAxes()[0].values);
        QVERIFY(result.figures.at(0).isFraction);
        OSCILAB_VERIFY_CONTAINS(result.summary.c_str(), "87.5 % at device tanh");
    }

    void extendsTableWithoutRerunningFinishedPoints()
    {
        const TemporaryDirectory directory;
        const SweepPlan smallPlan =
            makeSweepPlan(makeSmallSweep({"feedback=0,0.6", "device=stno"}));
        runFullSweep(smallPlan, directory / "t.csv");
        const SweepPlan plan =
            makeSweepPlan(makeSmallSweep({"feedback=0:0.9:4", "device=tanh,stno"}, 3));
        {
            SweepTable table(plan, directory / "t.csv");
            int runCount = 0;
            runSweep(plan, plan.computeRunOrder(), table, {}, {},
                     [&](int, const PointResult&) { ++runCount; });
            QCOMPARE(runCount, 4 * 2 * 3 - 2 * 2);
        }
        runFullSweep(plan, directory / "fresh.csv");
        const SweepResults extended = readSweepTable(directory / "t.csv", plan);
        for (const auto& [point, result] : readSweepTable(directory / "fresh.csv", plan))
            QCOMPARE(extended.at(point).values[0], result.values[0]);

        const std::string text = readFile(directory / "t.csv");
        OSCILAB_VERIFY_THROWS("keep all its values and seeds",
                              runFullSweep(smallPlan, directory / "t.csv"));
        QCOMPARE(readFile(directory / "t.csv"), text);
    }

    void computesUnaffectedStagesOnce()
    {
        const TemporaryDirectory temporaryDirectory;
        const RunOptions options;
        Experiment experiment = makeSmallSweep({"bias-current=5:7:6", "nodes=10,20,30"}, 1);
        experiment.settings = {{"task", "words"}};
        runFullSweep(makeSweepPlan(experiment), temporaryDirectory / "t.csv", options);
        QCOMPARE(options.cache->getComputeCounts().at("words"), 1);
        QCOMPARE(options.cache->getComputeCounts().at("drive"), 3);
    }

    void appliesDefaultsOfSweptPreset()
    {
        const Experiment full =
            makeRunner({.kind = "training", .settings = {{"folds", 3}}})->toExperiment();
        Experiment experiment = full;
        experiment.sweep.axes = {parseAxis("preset=thesis,quick")};
        const Json settings =
            makeRunner(makeSweepPlan(experiment).makePointExperiment(0))->toExperiment().settings;
        QCOMPARE(settings["nodes"].get<int>(), 400);
        QCOMPARE(settings["folds"].get<int>(), 3);
    }

    void preservesExplicitSettingAcrossPresets()
    {
        Experiment experiment = makeSmallSweep({"task=parity,memory"});
        experiment.settings = {{"task", "parity"}, {"nodes", 200}};
        const SweepPlan plan = makeSweepPlan(experiment);
        QCOMPARE(
            makeRunner(plan.makePointExperiment(2))->toExperiment().settings["nodes"].get<int>(),
            200);
        QVERIFY(!plan.getExperiment().settings.contains("amplitude"));
        QCOMPARE(plan.getMetrics()[0].label, "Each point's own score");
        QCOMPARE(makeSweepPlan(plan.getExperiment()).computeFingerprint(),
                 plan.computeFingerprint());
    }

    void changesFingerprintWhenClipChanges()
    {
        const TemporaryDirectory temporaryDirectory;
        writeFile(temporaryDirectory / "clips.csv", "a.wav,one\nb.wav,two\n");
        Experiment experiment = makeSmallSweep({"feedback=0,1"});
        experiment.settings = {{"task", "words"}};
        experiment.files["data"] = {temporaryDirectory / "clips.csv"};
        writeFile(temporaryDirectory / "a.wav", "first");
        writeFile(temporaryDirectory / "b.wav", "first");
        const std::string original = makeSweepPlan(experiment).computeFingerprint();
        writeFile(temporaryDirectory / "b.wav", "other");
        QVERIFY(makeSweepPlan(experiment).computeFingerprint() != original);
    }

    void partitionsPointsWithZeroOrOneBasedShards()
    {
        const SweepPlan plan = makeSweepPlan(makeSmallSweep({"feedback=0:0.9:5", "nodes=5:10:3"}));
        for (const int first : {0, 1}) {
            std::multiset<int> points;
            for (int shardIndex = first; shardIndex < first + 7; ++shardIndex)
                for (const int point : plan.computeRunOrder(shardIndex, 7))
                    points.insert(point);
            QCOMPARE(points.size(), 30U);
            QCOMPARE(std::set(points.begin(), points.end()).size(), 30U);
        }
    }

    void recoversCompleteRowsFromTruncatedTable()
    {
        const SweepPlan plan = makeSweepPlan(makeSmallSweep({"feedback=0:0.9:3"}, 1));
        const TemporaryDirectory temporaryDirectory;
        const SweepResults full = runFullSweep(plan, temporaryDirectory / "t.csv");
        const std::string text = readFile(temporaryDirectory / "t.csv");
        for (std::size_t size = text.find('\n'); size <= text.size(); ++size) {
            std::ofstream(temporaryDirectory / "cut.csv") << text.substr(0, size);
            const auto lineCount = std::ranges::count(text.substr(0, size + 1), '\n');
            QCOMPARE(std::ssize(readSweepTable(temporaryDirectory / "cut.csv", plan)),
                     lineCount - 1);
        }
        writeFile(temporaryDirectory / "cut.csv", text.substr(0, text.size() - 20));
        SweepTable table(plan, temporaryDirectory / "cut.csv");
        std::vector<int> executedPoints;
        runSweep(plan, plan.computeRunOrder(), table, {}, {},
                 [&](int point, const PointResult&) { executedPoints.push_back(point); });
        QVERIFY(executedPoints == std::vector{2});
        QVERIFY(table.getResults().at(2).values == full.at(2).values);
        OSCILAB_VERIFY_THROWS("locked by another process",
                              SweepTable(plan, temporaryDirectory / "cut.csv"));
    }

    void rejectsMismatchedTableWithoutModifyingIt()
    {
        const TemporaryDirectory temporaryDirectory;
        Experiment experiment = makeSmallSweep({"feedback=0:0.9:3"});
        runFullSweep(makeSweepPlan(experiment), temporaryDirectory / "t.csv");
        const std::string original = readFile(temporaryDirectory / "t.csv");
        OSCILAB_VERIFY_THROWS(
            "different settings",
            runFullSweep(makeSweepPlan(experiment, "A board"), temporaryDirectory / "t.csv"));
        experiment.settings["nodes"] = 13;
        OSCILAB_VERIFY_THROWS("different settings", runFullSweep(makeSweepPlan(experiment),
                                                                 temporaryDirectory / "t.csv"));
        QCOMPARE(readFile(temporaryDirectory / "t.csv"), original);
        writeFile(temporaryDirectory / "mine.csv", "my notes");
        OSCILAB_VERIFY_THROWS(
            "header row", runFullSweep(makeSweepPlan(experiment), temporaryDirectory / "mine.csv"));
        QCOMPARE(readFile(temporaryDirectory / "mine.csv"), "my notes");
    }

    void recordsFailedPointAndContinues()
    {
        const SweepPlan plan = makeSweepPlan(makeSmallSweep({"nodes=5000,10"}, 1));
        const TemporaryDirectory temporaryDirectory;
        runFullSweep(plan, temporaryDirectory / "t.csv");
        const SweepResults results = readSweepTable(temporaryDirectory / "t.csv", plan);
        OSCILAB_VERIFY_CONTAINS(results.at(0).error.c_str(), "Use fewer \"nodes\"");
        QCOMPARE(countSuccessfulPoints(results, plan.computeRunOrder()), 1);
    }

    void rejectsInvalidAxes()
    {
        const auto makePlan = [](const std::vector<std::string>& axes) {
            return makeSweepPlan(makeSmallSweep(axes));
        };
        OSCILAB_VERIFY_THROWS("Unknown setting \"feedbak\"", makePlan({"feedbak=0:1:3"}));
        OSCILAB_VERIFY_THROWS("Invalid value 3 for \"feedback\"", makePlan({"feedback=0:3:2"}));
        OSCILAB_VERIFY_THROWS("\"tanh-bias\" has no effect", makePlan({"tanh-bias=0:1:2"}));
        OSCILAB_VERIFY_THROWS("must not include zero", makePlan({"feedback=0:1:3:log"}));
        OSCILAB_VERIFY_THROWS(" for \"amplitude\". Expected",
                              makePlan({"amplitude=1e-200:1e200:3:log"}));
        OSCILAB_VERIFY_THROWS("\"epochs\" has no effect",
                              makeSweepPlan({.kind = "training",
                                             .settings = {{"preset", "quick"}},
                                             .sweep = {{parseAxis("epochs=1,2")}}}));
        OSCILAB_VERIFY_THROWS("limit of 1000000",
                              makePlan({"feedback=0:1:1000", "amplitude=1:9:1000"}));
        QCOMPARE(makePlan({"tanh-bias=0:1:2", "device=stno,tanh"}).getPointCount(), 8);
    }
};

OSCILAB_TEST(SweepTest)

} // namespace oscilab::testing

#include "sweep_test.moc"
