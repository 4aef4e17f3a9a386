#include "core/io/numeric_table.h"
#include "core/mlp/perceptron_file.h"
#include "core/mlp/training.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

constexpr std::int64_t maxExampleCount = std::numeric_limits<std::int64_t>::max();

std::int64_t measureExamplesToGoal(const mlp::TrainingSettings& settings)
{
    return mlp::trainNetwork(settings).examplesToGoal.value_or(maxExampleCount);
}

/// Two input columns of different scales, and a target column that is a smooth nonlinear function
/// of them.
Matrix makeMeasurementTable(Index rowCount)
{
    Matrix table = makeRandomMatrix(rowCount, 3, 1);
    for (auto row : table.rowwise())
        row = Eigen::RowVector3f(300 + 20 * row(0), row(1) / 1000,
                                 50 + 9 * std::tanh(row(0)) + 4 * row(1));
    return table;
}

} // namespace

class MlpTrainingTest : public QObject {
    Q_OBJECT

private slots:
    void reproducesPublishedNmse()
    {
        const mlp::TrainingResult result = mlp::trainNetwork(
            {.rule = {mlp::Preset::Paper, {}, 41, 1e-4}, .exampleCount = 50'000'000});
        QCOMPARE_LT(std::abs(result.getNmse() / 1.9301e-3 - 1), 0.03);
        QCOMPARE_GT(result.examplesToGoal.value_or(0), 10'000'000);
        QCOMPARE_LT(computeRelativeError(result.network.computeLinearMap(), mlp::makeDftMatrix(16)),
                    0.1);
    }

    void failsToConvergeWithPaperPresetAtFullLatency()
    {
        const mlp::TrainingResult result = mlp::trainNetwork(
            {.rule = {mlp::Preset::Paper, {}, 639, 1e-4}, .exampleCount = 20'000'000});
        QCOMPARE_GT(std::log10(result.getNmse()), -1.5);
    }

    void reachesGoalWithinExampleBudgetPerPreset()
    {
        for (const int seed : {1, 2, 3}) {
            QCOMPARE_LE(measureExamplesToGoal({.exampleCount = 40'000, .seed = seed}), 40'000);
            QCOMPARE_LE(measureExamplesToGoal(
                            {.rule = {.delay = 639}, .exampleCount = 400'000, .seed = seed}),
                        400'000);
            QCOMPARE_LT(
                measureExamplesToGoal(
                    {.task = mlp::TaskKind::Control, .exampleCount = 300'000, .seed = seed}),
                maxExampleCount);
        }
        QCOMPARE_LT(measureExamplesToGoal({.rule = {mlp::Preset::Linear}, .exampleCount = 1000}),
                    maxExampleCount);
        QCOMPARE_LT(measureExamplesToGoal({.rule = {mlp::Preset::Board}, .exampleCount = 3000}),
                    maxExampleCount);
        QCOMPARE_LT(measureExamplesToGoal(
                        {.rule = {.schedule = mlp::UpdateSchedule::Block}, .exampleCount = 60'000}),
                    maxExampleCount);
    }

    void producesSameCurveInSmallIncrements()
    {
        const mlp::TrainingSettings settings{.exampleCount = 5000};
        mlp::Trainer trainer(settings);
        while (!trainer.isFinished())
            trainer.advanceTraining(7);
        const mlp::TrainingResult expected = mlp::trainNetwork(settings);
        QCOMPARE(trainer.getResult().curve.size(), expected.curve.size());
        QVERIFY(trainer.getResult().getNmse() == expected.getNmse());
        QVERIFY(trainer.getResult().network.layers[0].weights ==
                expected.network.layers[0].weights);
    }

    void reportsDivergenceAndRetainsBestWeights()
    {
        for (const mlp::LearningRule rule : {mlp::LearningRule{mlp::Preset::Paper, {}, 41, 0.1},
                                             {mlp::Preset::General, {}, 41, 20},
                                             {mlp::Preset::Board, {}, 41, 16}}) {
            mlp::Trainer trainer({.rule = rule});
            trainer.advanceTraining(maxExampleCount);
            const mlp::TrainingResult& result = trainer.getResult();
            QVERIFY(result.divergence);
            OSCILAB_VERIFY_CONTAINS(result.divergence->what(), "too large for a delay of 41");
            QCOMPARE_LT(result.exampleCount, 10'000);
            const mlp::LearningTask& task = trainer.getTask();
            QCOMPARE(task.computeHeldOutNmse(result.network.predictOutputs(task.heldOut.inputs)),
                     result.getHeldOutNmse());
            QCOMPARE_LT(result.getHeldOutNmse(), 1.1);
        }
    }

    void trainsOnUnscaledTableAndResumesFromFile()
    {
        const TemporaryDirectory directory;
        const Matrix table = makeMeasurementTable(500);
        writeNumericTable(directory / "t.csv", table);
        for (const int delay : {0, 41, 639}) {
            for (const int layerCount : {1, 2}) {
                mlp::TrainingSettings settings{.task = mlp::TaskKind::Table,
                                               .tablePath = directory / "t.csv",
                                               .hiddenLayerCount = layerCount,
                                               .rule = {.delay = delay}};
                const mlp::TrainingResult result = mlp::trainNetwork(settings);
                QVERIFY(!result.divergence);
                QCOMPARE_LT(result.getHeldOutNmse(), 0.05);

                savePerceptron(directory / "w", result.network, settings);
                const mlp::Perceptron loaded = mlp::loadPerceptron(directory / "w");
                const Matrix predictions = runInference(loaded, table.leftCols(2));
                QVERIFY(predictions == runInference(result.network, table.leftCols(2)));
                QCOMPARE_LT((predictions - table.rightCols(1)).cwiseAbs().mean(), 1);
                QCOMPARE(mlp::Trainer(settings, mlp::makeSoftwareLearner, {}, &loaded)
                             .getResult()
                             .getHeldOutNmse(),
                         result.getHeldOutNmse());
            }
        }
    }

    void learnsClassesWithSigmoidOutputs()
    {
        const TemporaryDirectory directory;
        const Matrix inputs = makeRandomMatrix(2000, 2, 1);
        writeNumericTable(directory / "x.npy", inputs);
        writeNumericTable(directory / "t.npy",
                          (inputs.col(0).array() * inputs.col(1).array() > 0).cast<float>());
        const mlp::TrainingResult result =
            mlp::trainNetwork({.task = mlp::TaskKind::Table,
                               .tablePath = directory / "x.npy",
                               .targetTablePath = directory / "t.npy",
                               .outputActivation = mlp::OutputActivation::Sigmoid});
        QCOMPARE_LT(result.getHeldOutNmse(), 0.15);
    }

    void rejectsInvalidTasksAndNetworks()
    {
        const TemporaryDirectory directory;
        mlp::TrainingSettings settings{.task = mlp::TaskKind::Table};
        OSCILAB_VERIFY_THROWS("no table file is specified", mlp::trainNetwork(settings));
        settings.tablePath = directory / "t.npy";
        writeNumericTable(settings.tablePath, makeMeasurementTable(9));
        OSCILAB_VERIFY_THROWS("only 9 rows", mlp::trainNetwork(settings));
        writeNumericTable(settings.tablePath, Matrix::Ones(20, 3));
        OSCILAB_VERIFY_THROWS("zero variance", mlp::trainNetwork(settings));
        writeNumericTable(settings.tablePath, makeMeasurementTable(20));
        settings.outputActivation = mlp::OutputActivation::Sigmoid;
        OSCILAB_VERIFY_THROWS("Target 1 of example 1", mlp::trainNetwork(settings));
        settings.targetColumnCount = 3;
        OSCILAB_VERIFY_THROWS("leaves no input columns", mlp::trainNetwork(settings));
        OSCILAB_VERIFY_THROWS(
            "linear outputs",
            mlp::trainNetwork({.outputActivation = mlp::OutputActivation::Sigmoid}));

        mlp::Perceptron smallNetwork = mlp::Perceptron::createInitial({2, 3, 1}, {}, {}, 1);
        OSCILAB_VERIFY_THROWS("is 2-3-1",
                              mlp::Trainer({}, mlp::makeSoftwareLearner, {}, &smallNetwork));
        OSCILAB_VERIFY_THROWS("expects 2 inputs",
                              runInference(smallNetwork, makeMeasurementTable(3)));
        smallNetwork.layers[1].bias.setZero(1, 2);
        savePerceptron(directory / "w", smallNetwork, {});
        OSCILAB_VERIFY_THROWS("corrupt", mlp::loadPerceptron(directory / "w"));
    }
};

OSCILAB_TEST(MlpTrainingTest)

} // namespace oscilab::testing

#include "mlp_training_test.moc"
