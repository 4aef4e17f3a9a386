#include "core/catalog/catalog.h"
#include "core/experiment/saved_run.h"
#include "core/math/ridge.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir_lab/score.h"
#include "core/reservoir_lab/series.h"
#include "tests/support/testing.h"

#include <Eigen/Cholesky>

namespace oscilab::testing {
namespace {

std::map<std::string, double> computeScores(const std::string& kind, Json settings)
{
    Experiment experiment{.kind = kind, .settings = std::move(settings)};
    if (experiment.settings.value("device", "") == "measured")
        experiment.files["curve"] = {getSourcePath("resources/examples/measured-device.csv")};
    return runExperiment(experiment, {}, {}, {.includesDetails = false}).result.values;
}

} // namespace

class TasksTest : public QObject {
    Q_OBJECT

private slots:
    void satisfiesNarmaRecurrence()
    {
        const tasks::TimeSeries series =
            tasks::generateTimeSeries(tasks::TaskKind::Narma10, 50000, 0, 1);
        const std::vector<float>& u = series.input;
        const Matrix& y = series.targets; // y(t) is the equation's y[t+1]
        for (Index t = 10; t < y.rows(); ++t)
            QCOMPARE_LT(std::abs(0.3 * y(t - 1) + 0.05 * y(t - 1) * y.middleRows(t - 10, 10).sum() +
                                 1.5 * u[t] * u[t - 9] + 0.1 - y(t)),
                        1e-6);
        QCOMPARE_LT(y.maxCoeff(), 1.5F);
        QCOMPARE_LT(std::abs(asRowVector(u).mean() - 0.25), 0.005);
    }

    void generatesMackeyGlassInExpectedRange()
    {
        const tasks::TimeSeries series =
            tasks::generateTimeSeries(tasks::TaskKind::MackeyGlass, 5000, 20, 1);
        QCOMPARE_LT(std::abs(std::ranges::min(series.input) - 0.42), 0.02);
        QCOMPARE_LT(std::abs(std::ranges::max(series.input) - 1.32), 0.02);
        QCOMPARE(series.targets(100), series.input[120]);
    }

    void solvesNormalEquationsWithPreciseRidge()
    {
        const Matrix features = makeRandomMatrix(700, 37, 1);
        const Matrix targets = makeRandomMatrix(700, 3, 2);
        Eigen::MatrixXd x = Eigen::MatrixXd::Ones(700, 38);
        x.leftCols(37) = features.cast<double>();
        Eigen::MatrixXd system = x.transpose().lazyProduct(x);
        system.diagonal().head(37).array() += 0.01 * system.diagonal().head(37).mean();
        const Eigen::MatrixXd expected =
            system.llt().solve(x.transpose().lazyProduct(targets.cast<double>()));
        forEachInstructionSet([&] {
            RidgeRegressionDouble ridge(700, 37, 3);
            ridge.addBatch(features.topRows(301), targets.topRows(301));
            ridge.addBatch(features.bottomRows(399), targets.bottomRows(399));
            QCOMPARE_LT(computeRelativeError(ridge.solveWeights(0.01)->weights,
                                             expected.topRows(37).cast<float>()),
                        1e-6);
        });
    }

    void computesNrmseOnHeldOutSteps()
    {
        tasks::TaskSettings settings;
        settings.task = tasks::TaskKind::Narma10;
        settings.stepCount = 1000;
        const tasks::TaskDataset dataset = makeTimeSeriesDataset(settings);
        // Random features can overfit the training steps, but are independent of the test targets.
        const tasks::Predictions predictions =
            predictHeldOut(dataset, makeRandomMatrix(1000, 500, 1), {.penalty = 1e-6}, {});
        QCOMPARE(predictions.exampleIndices.front(), 800);
        const Matrix expected = dataset.targets.bottomRows(200);
        const double nrmse = (predictions.outputs - expected).norm() /
                             (expected.array() - expected.mean()).matrix().norm();
        QCOMPARE_LT(std::abs(computeScore(dataset, predictions) - nrmse), 1e-4);
        QCOMPARE_GT(nrmse, 1.0);
        const tasks::ConfidenceInterval interval = computeConfidenceInterval(dataset, predictions);
        QVERIFY(interval.low < nrmse && nrmse < interval.high);
    }

    void meetsNarmaErrorThreshold()
    {
        std::vector<double> scores;
        for (int seed = 1; seed <= 5; ++seed)
            scores.push_back(
                computeScores("reservoir", {{"task", "narma10"}, {"seed", seed}}).at("score"));
        std::ranges::sort(scores);
        QCOMPARE_LT(scores[2], 0.12);
        QCOMPARE_GT(computeScores("reservoir", {{"task", "narma10"}, {"feedback", 0}}).at("score"),
                    0.7);
    }

    void beatsDelayLineWithNoisyReadout()
    {
        for (int seed = 1; seed <= 3; ++seed) {
            const auto scores = computeScores(
                "reservoir", {{"task", "narma10"}, {"readout-snr", 60}, {"seed", seed}});
            QCOMPARE_LT(scores.at("score"), 0.8 * scores.at("linear_baseline"));
            QCOMPARE_LT(scores.at("below_threshold_fraction"), 0.01);
        }
    }

    void keepsChosenSettingsWhenNoiseMovesDefaults()
    {
        tasks::TaskSettings task;
        const Settings settings = describeSettings(task);
        getSetting(settings, "task").parseValue("narma10");
        const double noiselessAmplitudeMv = task.device.stno.amplitudeMv;
        getSetting(settings, "nodes").setValue(77);
        getSetting(settings, "readout-snr").setValue(60);
        QCOMPARE(task.nodeCount, 77);
        QCOMPARE_GT(task.device.stno.amplitudeMv, 5 * noiselessAmplitudeMv);
        getSetting(settings, "readout-snr").setValue(noiselessSnrDb);
        QCOMPARE(task.device.stno.amplitudeMv, noiselessAmplitudeMv);
    }

    void excludesChanceFromMemoryCapacity()
    {
        // The capacity cannot exceed the node count, however few steps are tested.
        for (int seed = 1; seed <= 5; ++seed) {
            const auto scores = computeScores(
                "reservoir", {{"task", "memory"}, {"nodes", 1}, {"steps", 200}, {"seed", seed}});
            QCOMPARE_LE(scores.at("score"), 1.0);
            QCOMPARE(scores.at("baseline"), 0.0);
        }
    }

    void givesDelayLineOneTapPerNode()
    {
        // The current input and 29 earlier ones.
        const auto scores =
            computeScores("reservoir", {{"task", "memory"}, {"nodes", 30}, {"lag", 60}});
        QCOMPARE_LT(std::abs(scores.at("linear_baseline") - 29), 0.1);
        QVERIFY(!computeScores("reservoir", {{"task", "words"}, {"nodes", 10}})
                     .contains("linear_baseline"));
    }

    void exportsReadoutThatMapsStatesToOutputs()
    {
        auto arrays =
            runExperiment({.kind = "reservoir", .settings = {{"steps", 400}, {"penalty", 1e-3}}},
                          {}, {})
                .result.arrays;
        for (const char* name : {"inputs", "states", "all-targets", "folds"})
            QCOMPARE(arrays[name].rows(), 400);
        QCOMPARE(arrays["test-rows"](0), 320.0F);
        const Matrix outputs =
            computeProduct(arrays["states"].bottomRows(80), arrays["readout"]).rowwise() +
            arrays["readout-bias"].row(0);
        QCOMPARE_LT(computeRelativeError(outputs, arrays["outputs"]), 1e-3);
    }

    void meetsScoreThresholdsForEveryDeviceAndTask()
    {
        for (const DeviceModel& model : getDeviceModels()) {
            if (model.dynamics) // its thermal noise sets other limits
                continue;
            const auto computeTaskScore = [&](const char* task, const char* key = "score") {
                return computeScores("reservoir", {{"task", task}, {"device", model.name}}).at(key);
            };
            QCOMPARE_LT(computeTaskScore("narma10"), 0.25);
            QCOMPARE_GT(computeTaskScore("memory"), 25.0);
            QCOMPARE_GT(computeTaskScore("parity"), 0.99);
            QCOMPARE_GT(computeTaskScore("sine-square"), 0.99);
            QCOMPARE_LT(computeTaskScore("mackey-glass"), 0.1);
            QCOMPARE_GT(computeTaskScore("words"), 0.7);
            QCOMPARE_GT(computeScores("training", {{"device", model.name},
                                                   {"nodes", 200},
                                                   {"feedback", 0.2},
                                                   {"device-noise", 1},
                                                   {"folds", 3}})
                            .at("accuracy"),
                        0.7);
        }
    }

    void solvesTasksDespiteThermalNoise()
    {
        for (const char* task : {"parity", "sine-square"})
            QCOMPARE_GT(
                computeScores("reservoir",
                              {{"task", task}, {"device", "auto-oscillator"}, {"steps", 2000}})
                    .at("score"),
                0.95);
    }

    void failsTasksWithoutReservoir()
    {
        const auto computeBaselineScore = [](const char* task) {
            return computeScores("reservoir", {{"task", task}, {"nodes", 2}}).at("baseline");
        };
        QCOMPARE_GT(computeBaselineScore("narma10"), 0.8);
        QCOMPARE_LT(computeBaselineScore("memory"), 1.0);
        QCOMPARE_LT(computeBaselineScore("parity"), 0.6);
        QCOMPARE_LT(computeBaselineScore("sine-square"), 0.65);
        QCOMPARE_GT(computeBaselineScore("mackey-glass"), 0.5);
    }

    void rejectsUnsupportedSettings()
    {
        OSCILAB_VERIFY_THROWS("limited to 4096 nodes",
                              computeScores("reservoir", {{"nodes", 5000}}));
        OSCILAB_VERIFY_THROWS("without feedback",
                              computeScores("training", {{"preset", "best"}, {"feedback", 0.5}}));
    }
};

OSCILAB_TEST(TasksTest)

} // namespace oscilab::testing

#include "tasks_test.moc"
