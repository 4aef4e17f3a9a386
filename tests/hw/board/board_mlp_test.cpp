#include "core/mlp/pipeline.h"
#include "core/mlp/training.h"
#include "hw/board/board_backend.h"
#include "hw/board/connect.h"
#include "hw/board/cores/board_mlp.h"
#include "hw/board/cores/mlp_selftest.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {
namespace {

mlp::LearningRule makeBoardRule(int delay)
{
    return {mlp::Preset::Board, mlp::UpdateSchedule::Delayed, delay};
}

mlp::Perceptron makeBoardNetwork(const mlp::NetworkShape& shape)
{
    return mlp::Perceptron::createInitial(shape, {}, mlp::Preset::Board, 1);
}

/// Clock cycles to train on one batch of `exampleCount` examples, read from MLP_CLOCKS.
Word measureTrainingClocks(const std::shared_ptr<Board>& board, int delay, Index exampleCount)
{
    const mlp::NetworkShape shape = readMlpCoreInfo(*board)->shape;
    const Word initialClockCount = Board::Turn(*board).read(reg::mlpClocks);
    const Matrix inputs = makeRandomMatrix(exampleCount, shape.front(), 1);
    Matrix outputs = makeRandomMatrix(exampleCount, shape.back(), 2);
    BoardMlp(board, makeBoardNetwork(shape), makeBoardRule(delay))
        .learn(asSpan(inputs), asSpan(outputs), asSpan(outputs));
    return Board::Turn(*board).read(reg::mlpClocks) - initialClockCount;
}

} // namespace

class BoardMlpTest : public QObject {
    Q_OBJECT

private slots:
    void matchesIntegerModelOverLongTraining()
    {
        const mlp::TrainingSettings settings{.rule = makeBoardRule(41), .exampleCount = 100'000};
        const mlp::TrainingResult boardResult =
            mlp::trainNetwork(settings, connectBackend("sim").getLearnerFactory());
        const mlp::TrainingResult referenceResult = mlp::trainNetwork(settings);
        QCOMPARE(boardResult.engineName, "Simulated board");
        QCOMPARE_LT(boardResult.examplesToGoal.value_or(100'000), 2000);
        QCOMPARE(boardResult.curve.size(), referenceResult.curve.size());
        for (std::size_t i = 0; i < referenceResult.curve.size();
             ++i) // `nmse` depends on every output
            QVERIFY(boardResult.curve[i].nmse == referenceResult.curve[i].nmse &&
                    boardResult.curve[i].heldOutNmse == referenceResult.curve[i].heldOutNmse);
        for (const int l : {0, 1})
            QVERIFY(boardResult.network.layers[l].weights ==
                        referenceResult.network.layers[l].weights &&
                    boardResult.network.layers[l].bias == referenceResult.network.layers[l].bias);
    }

    void matchesIntegerModelForEveryFoldDelayAndSize_data() { addSimulatedBoardRows(); }
    void matchesIntegerModelForEveryFoldDelayAndSize()
    {
        QFETCH(QString, address);
        const MlpComparison comparison = compareMlp(connectBoard(address.toStdString()), 5000, 7);
        QCOMPARE(comparison.difference, "");
        QCOMPARE_GE(comparison.trainingCount, 8);
    }

    void reportsLocationOfMismatch()
    {
        OSCILAB_VERIFY_CONTAINS(
            compareMlp(makeBoardWithCorruptRead(reg::mlpOutput, 67, 1 << 16), 50, 1)
                .difference.c_str(),
            "learning, example 2, neuron 3:");
        OSCILAB_VERIFY_CONTAINS(
            compareMlp(makeBoardWithCorruptRead(reg::mlpWeight, 0, 1 << 8), 50, 1)
                .difference.c_str(),
            "layer 1, input 0, neuron 31:");
    }

    void preservesTrainingStateDuringInference()
    {
        const mlp::TrainingSettings settings{.pointCount = 2,
                                             .hiddenLayerCount = 2,
                                             .firstHiddenWidth = 4,
                                             .rule = makeBoardRule(9),
                                             .exampleCount = 400};
        mlp::Trainer trainer(settings, connectBackend("sim:axi").getLearnerFactory());
        while (!trainer.isFinished()) {
            trainer.advanceTraining(7);
            trainer.getLearner().infer(makeRandomMatrix(3, 4, 1));
        }
        QVERIFY(trainer.getResult().getNmse() == mlp::trainNetwork(settings).getNmse());
    }

    void acceptsOneExamplePerFoldClocks_data()
    {
        QTest::addColumn<QString>("address");
        QTest::addColumn<int>("fold");
        QTest::newRow("32-32-32") << "sim" << 32;
        QTest::newRow("4-5-2") << "sim:spi" << 3;
        QTest::newRow("4-4-4-4, unfolded") << "sim:axi" << 1;
    }

    void acceptsOneExamplePerFoldClocks()
    {
        QFETCH(QString, address);
        QFETCH(int, fold);
        const auto board = connectBoard(address.toStdString());
        const auto measureClocksPerExample = [&](int delay) {
            return (measureTrainingClocks(board, delay, 128) -
                    measureTrainingClocks(board, delay, 28)) /
                   100.0;
        };
        const mlp::Pipeline pipeline = mlp::makeCorePipeline(readMlpCoreInfo(*board)->shape, fold);
        const auto fullRateDelay = static_cast<int>(pipeline.getFullRateDelay());
        QCOMPARE(measureClocksPerExample(fullRateDelay), fold);
        QCOMPARE_GT(measureClocksPerExample(fullRateDelay - 1), fold);
        QCOMPARE(measureClocksPerExample(0), pipeline.latency);
        QCOMPARE(measureClocksPerExample(1), pipeline.getClocksPerExample(makeBoardRule(1)));
    }

    void rejectsUnsupportedConfigurations()
    {
        const auto board = connectBoard("sim");
        const mlp::Perceptron network = makeBoardNetwork({32, 32, 32});
        OSCILAB_VERIFY_THROWS("preset board", BoardMlp(board, network, {}));
        OSCILAB_VERIFY_THROWS("delay of 1022", BoardMlp(board, network, makeBoardRule(1023)));
        OSCILAB_VERIFY_THROWS("core is 32-32-32",
                              BoardMlp(board, makeBoardNetwork({32, 33, 32}), makeBoardRule(1)));
        OSCILAB_VERIFY_THROWS("core is 32-32-32",
                              BoardMlp(board, makeBoardNetwork({2, 2, 2, 2}), makeBoardRule(1)));
        OSCILAB_VERIFY_THROWS(
            "no perceptron",
            BoardMlp(makeBoardWithCorruptRead(reg::capabilities, 1, 4), network, makeBoardRule(1)));

        BoardMlp firstLearner(board, network, makeBoardRule(1));
        BoardMlp secondLearner(board, network, makeBoardRule(1));
        OSCILAB_VERIFY_THROWS("another training", firstLearner.weights());
        Board::Turn(*board).invalidateCoreState(reg::onnNeurons);
        secondLearner.weights();
        Board::Turn(*board).invalidateCoreState(reg::mlpWeight);
        OSCILAB_VERIFY_THROWS("accessed manually", secondLearner.weights());

        Board::Turn session(*board);
        OSCILAB_VERIFY_THROWS("MLP_OUTPUT", session.read(reg::mlpOutput));
        OSCILAB_VERIFY_THROWS("MLP_DELAY", session.write(reg::mlpDelay, 1023));
        OSCILAB_VERIFY_THROWS("MLP_COLUMN", session.write(reg::mlpColumn, 33));
        OSCILAB_VERIFY_THROWS("MLP_STEPS", session.write(reg::mlpSteps, 0));
        session.write(reg::mlpExample, 0);
        OSCILAB_VERIFY_THROWS("MLP_RUN", session.write(reg::mlpRun, 1));
    }
};

OSCILAB_TEST(BoardMlpTest)

} // namespace oscilab::testing

#include "board_mlp_test.moc"
