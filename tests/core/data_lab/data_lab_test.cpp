#include "core/base/random.h"
#include "core/data_lab/analyse.h"
#include "core/data_lab/classify.h"
#include "core/data_lab/forecast.h"
#include "core/data_lab/forecaster.h"
#include "core/data_lab/online_readout.h"
#include "core/reservoir_lab/series.h"
#include "tests/support/testing.h"

#include <format>

namespace oscilab::testing {
namespace {

data::Capacities analyseStates(const Eigen::VectorXd& input, const Matrix& states)
{
    return data::computeCapacities(
        input, states.cols(),
        [&](Index first, Index count) -> Matrix { return states.middleRows(first, count); }, {});
}

} // namespace

class DataLabTest : public QObject {
    Q_OBJECT

    ForecastConfig makeForecastConfig(const data::NamedColumns& columns)
    {
        data::writeColumns(directory_ / "series.csv", columns);
        ForecastConfig config{.tablePath = directory_ / "series.csv"};
        config.reservoir.nodeCount = 100;
        return config;
    }

    TemporaryDirectory directory_;

private slots:
    void continuesLorenzSystemInItsUnits()
    {
        const data::Samples series = (1000 * tasks::generateLorenzSystem(3100, 5)).array() + 1e6;
        data::Samples table(3000, 4);
        table << Eigen::VectorXd::LinSpaced(3000, 0, 59.98), series.topRows(3000);
        ForecastConfig config = makeForecastConfig({{"time (s)", "x", "y", "z"}, table});
        config.closedLoopStepCount = 100;
        const ForecastResult result = run(config, {}, {});
        QCOMPARE_LT(result.score, 1e-4);
        QCOMPARE_GT(result.linearBaseline, result.score);
        QCOMPARE_GT(result.validStepCount.value(), 200);
        QCOMPARE_LT((result.generated - series.bottomRows(100)).cwiseAbs().maxCoeff(), 300);

        saveTrainedReservoir(directory_ / "model", result.model);
        const data::TrainedReservoir model = data::loadTrainedReservoir(directory_ / "model");
        const Matrix inputs = model.inputScaling.scaleRows(
            readModelInputs(model, config.tablePath, {}, {}).groups[0].values);
        const data::Samples predicted =
            model.outputScaling.unscaleRows(predictRows(model, inputs, {}, {}));
        QCOMPARE_LT((predicted.middleRows(result.firstTestRow - 1, 600) - result.predictions)
                        .cwiseAbs()
                        .maxCoeff(),
                    0.1);
    }

    void usesNoFutureRows()
    {
        data::Samples noise = makeRandomMatrix(1500, 1, 1).cast<double>();
        for (const auto readout :
             {ForecastConfig::ReadoutKind::Ridge, ForecastConfig::ReadoutKind::Online}) {
            const auto forecast = [&](double finalValue) {
                noise.bottomRows(100).setConstant(finalValue);
                ForecastConfig config = makeForecastConfig({{"noise"}, noise});
                config.horizon = 7;
                config.readout = readout;
                config.reservoir.nodeCount = 20;
                return run(config, {}, {}).predictions;
            };
            const data::Samples first = forecast(0);
            const data::Samples second = forecast(50);
            QVERIFY(first.topRows(207) == second.topRows(207) && first(207) != second(207));
        }
    }

    void tracksDriftWithOnlineReadout()
    {
        data::Samples table = makeRandomMatrix(3000, 2, 1).cast<double>();
        table.col(1) = table.col(0).cwiseProduct(Eigen::VectorXd::LinSpaced(3000, 3, 0));
        ForecastConfig config = makeForecastConfig({{"state", "y"}, table});
        config.stateColumns = config.inputColumns = "state";
        config.horizon = 0;
        QCOMPARE_GT(run(config, {}, {}).score, 1);
        config.readout = ForecastConfig::ReadoutKind::Online;
        config.forgetting = 0.9;
        QCOMPARE_LT(run(config, {}, {}).score, 0.6);
        config.targetColumns = "1-2";
        OSCILAB_VERIFY_THROWS("estimated from itself", run(config, {}, {}));
    }

    void matchesBatchSolutionWithoutForgetting()
    {
        const Matrix features = makeRandomMatrix(60, 5, 1);
        const Matrix targets = makeRandomMatrix(60, 2, 2);
        RidgeRegressionDouble batch(60, 5, 2);
        batch.addBatch(features.topRows(20), targets.topRows(20));
        data::OnlineReadout online(batch, 2, 1e-12, 1);
        for (Index row = 20; row < 60; ++row)
            online.addRow(features.row(row), targets.row(row));
        batch.addBatch(features.bottomRows(40), targets.bottomRows(40));
        QCOMPARE_LT(computeRelativeError(online.computeMap().weights,
                                         batch.solveWeights(1e-12).value().weights),
                    1e-5);
    }

    void measuresKnownCapacities()
    {
        RandomGenerator random(1);
        const Eigen::VectorXd input =
            Eigen::VectorXd::NullaryExpr(4000, [&] { return random.sampleUniform(-1, 1); });
        Matrix states = Matrix::Zero(4000, 5);
        for (Index t = 5; t < 4000; ++t)
            states.row(t) = Eigen::RowVector<double, 5>(
                                input[t - 1], input[t - 4], input[t - 1] * input[t - 2],
                                input[t] * input[t - 1] * input[t - 3], 2 * input[t - 4])
                                .cast<float>();
        const data::Capacities capacities = analyseStates(input, states);
        QCOMPARE(capacities.rank, 4);
        QCOMPARE_LT(std::abs(capacities.getMemory() - 2), 0.02);
        QVERIFY(capacities.byDegree[1] > 0.9 && capacities.byDegree[2] > 0.85 &&
                capacities.getTotal() <= 4);
        QCOMPARE_LT(analyseStates(input, makeRandomMatrix(4000, 50, 1)).getTotal(), 0.1);

        // Its delays are nearly equal, so each alone correlates with the one state.
        Eigen::VectorXd smooth = input;
        for (Index t = 1; t < 4000; ++t)
            smooth[t] += 0.99 * smooth[t - 1];
        QCOMPARE_LE(analyseStates(smooth, smooth.cast<float>()).getTotal(), 1 + 1e-6);
    }

    void analysesNanowireNetwork()
    {
        AnalyseConfig config;
        config.tablePath = getSharedPath("data/reservoir/nanowire-network.txt");
        OSCILAB_SKIP_IF_MISSING(config.tablePath);
        config.inputColumn = "8_V[V]";
        QCOMPARE_LT(std::abs(run(config, {}, {}).capacities.getMemory() - 2.3), 0.15);
    }

    void classifiesSequencesOfUnseenGroups()
    {
        // The classes differ only in frequency, and the phase is random.
        RandomGenerator random(1);
        const auto makeSequence = [&](double step) -> data::Samples {
            return (Eigen::ArrayXd::LinSpaced(60, 0, 59 * step) + random.sampleUniform(0, 7)).sin();
        };
        std::string manifest = "file,label\n";
        create_directory(directory_ / "set");
        for (int index = 0; index < 80; ++index) {
            const std::string name = std::format("set/{}_subject{}_{}.csv",
                                                 index % 2 ? "fast" : "slow", index / 20, index);
            data::writeColumns(directory_ / name,
                               {{"signal"}, makeSequence(index % 2 ? 2.1 : 1.26)});
            manifest += std::format("{},{}\n", name, index % 2);
        }
        writeFile(directory_ / "manifest.csv", manifest);
        ClassifyConfig config{.dataPath = directory_ / "set"};
        config.reservoir.nodeCount = 30;
        const ClassifyResult result = run(config, {}, {});
        QVERIFY(result.accuracy == 1 && result.confusion.sum() == 20);
        OSCILAB_VERIFY_CONTAINS(result.splitDescription.c_str(), "1 of the 4 groups");
        saveTrainedReservoir(directory_ / "classifier", result.model);
        QCOMPARE(classifySequence(data::loadTrainedReservoir(directory_ / "classifier"),
                                  makeSequence(2.1), {}),
                 "fast");
        config.dataPath = directory_ / "manifest.csv";
        OSCILAB_VERIFY_CONTAINS(run(config, {}, {}).splitDescription.c_str(),
                                "the last of each class");
    }
};

OSCILAB_TEST(DataLabTest)

} // namespace oscilab::testing

#include "data_lab_test.moc"
