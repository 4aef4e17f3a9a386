#include "core/ising/experiment.h"
#include "core/onn/software_engine.h"
#include "hw/board/board_backend.h"
#include "hw/board/connect.h"
#include "hw/board/cores/board_onn.h"
#include "hw/board/cores/onn_registers.h"
#include "hw/board/cores/onn_selftest.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {
namespace {

onn::Weights generateWeights(int neuronCount,
                             const std::function<int(int to, int from)>& computeWeight)
{
    std::vector<std::int8_t> values;
    for (int to = 0; to < neuronCount; ++to)
        for (int from = 0; from < neuronCount; ++from)
            values.push_back(static_cast<std::int8_t>(computeWeight(to, from)));
    return {neuronCount, values};
}

onn::Weights makeRandomWeights(int neuronCount, int seed, bool symmetric)
{
    return generateWeights(neuronCount, [&](int to, int from) {
        if (symmetric && to == from)
            return 0;
        const int pairIndex =
            symmetric && to > from ? from * neuronCount + to : to * neuronCount + from;
        return RandomGenerator(seed, pairIndex).sampleIndex(31) - 15;
    });
}

onn::Phases makeRandomPhases(int count, int seed)
{
    RandomGenerator random(seed);
    onn::Phases phases(count);
    std::ranges::generate(phases, [&] { return random.sampleIndex(16); });
    return phases;
}

bool matchesSoftwareRecall(onn::Engine& engine, const onn::Weights& weights,
                           const onn::Phases& cues, bool softStart = false)
{
    onn::SoftwareEngine software;
    software.setWeights(weights);
    const onn::RecallBatch expected = software.recallBatch(cues, {softStart});
    const onn::RecallBatch actual = engine.recallBatch(cues, {softStart});
    return actual.phases == expected.phases && actual.terminations == expected.terminations;
}

} // namespace

class BoardOnnTest : public QObject {
    Q_OBJECT

private slots:
    void solvesMaxCutAsSoftwareDoes()
    {
        for (const auto& [address, vertexCount] :
             {std::pair{"sim", 150}, {"sim:spi", 20}, {"sim:axi", 15}}) {
            GraphConfig config{.vertexCount = vertexCount, .meanDegree = 6, .hasRandomSigns = true};
            config.solver = {
                .solver = ising::SolverKind::Digital, .stepCount = 12, .replicaCount = 2};
            const ising::Solution expected = run(config, {}, {}).solution;
            const ising::Solution actual = run(config, connectBackend(address), {}).solution;
            QVERIFY2(actual.frames == expected.frames, address);
            QCOMPARE(actual.replicaObjectives, expected.replicaObjectives);
        }
        OSCILAB_VERIFY_THROWS("not supported on a board",
                              run(GraphConfig(), connectBackend("sim"), {}));
        OSCILAB_VERIFY_THROWS("does not support full-precision",
                              connectBackend("sim").makeOnnEngine()->setWeights(
                                  onn::Weights::fromFullPrecision(1, std::array{1.0})));
    }

    void matchesSoftwareInEveryPeriod_data()
    {
        QTest::addColumn<QString>("address");
        QTest::addColumn<int>("recallCount");
        QTest::addColumn<int>("neuronCount");
        QTest::newRow("36 lanes") << "sim" << 10'000 << 80;
        QTest::newRow("5 lanes") << "sim:axi" << 3000 << 15;
        QTest::newRow("1 lane") << "sim:spi" << 150 << 24;
    }

    void matchesSoftwareInEveryPeriod()
    {
        QFETCH(QString, address);
        QFETCH(int, recallCount);
        QFETCH(int, neuronCount);
        BoardOnn engine(connectBoard(address.toStdString()));
        const OnnComparison comparison =
            compareOnn(engine, {.recallCount = recallCount, .maxNeuronCount = neuronCount}, 1);
        QCOMPARE(comparison.difference, "");
        QCOMPARE(comparison.recallCount, recallCount);
        QVERIFY(std::ranges::min(comparison.statusCounts) > recallCount / 30);
    }

    void matchesSoftwareBatchRecall_data() { addSimulatedBoardRows(); }
    void matchesSoftwareBatchRecall()
    {
        QFETCH(QString, address);
        BoardOnn engine(connectBoard(address.toStdString()));
        const onn::Weights weights = makeRandomWeights(13, 1, true);
        engine.setWeights(weights);
        QVERIFY(matchesSoftwareRecall(engine, weights, makeRandomPhases(13 * 300, 2), false));
        QVERIFY(matchesSoftwareRecall(engine, weights, makeRandomPhases(13 * 30, 3), true));
    }

    void supportsMaxNeuronCount_data() { addSimulatedBoardRows(); }
    void supportsMaxNeuronCount()
    {
        QFETCH(QString, address);
        BoardOnn engine(connectBoard(address.toStdString()));
        const int neuronCount = engine.capacity();

        // Even rows produce the maximum possible sums; odd rows detect address aliasing.
        const onn::Weights weights = generateWeights(neuronCount, [&](int to, int from) {
            return to % 2 == 0     ? 15
                   : from % 2 == 1 ? 0
                                   : RandomGenerator(to, from).sampleIndex(31) - 15;
        });
        engine.setWeights(weights);
        onn::Phases cue(neuronCount, onn::blackPhase);
        cue[1] = 5;
        QVERIFY(matchesSoftwareRecall(engine, weights, cue, true));
        QVERIFY(matchesSoftwareRecall(engine, weights, makeRandomPhases(neuronCount, 4)));

        OSCILAB_VERIFY_THROWS(QString("supports at most %1 neurons").arg(neuronCount),
                              engine.setWeights(makeRandomWeights(neuronCount + 1, 1, false)));
    }

    void packsFullMatrixIn38WordsAndTriangleIn18()
    {
        QCOMPARE(encodeWeights(makeRandomWeights(15, 1, false)).words.size(), 38U);
        QCOMPARE(encodeWeights(makeRandomWeights(15, 1, true)).words.size(), 18U);
        QCOMPARE(encodeWeights(generateWeights(15, std::equal_to())).layout, reg::Upload::Matrix);
        QCOMPARE(encodeWeights({2, {1, -1, 15, -15}}).words,
                 std::vector<Word>{0b10001'01111'11111'00001});
    }

    void sharesBoardWithOneExchangePerRecall()
    {
        const auto board = connectBoard("sim");
        BoardOnn first(board);
        BoardOnn second(board);
        const onn::Weights largeWeights = makeRandomWeights(40, 1, true);
        const onn::Weights smallWeights = makeRandomWeights(9, 2, false);
        first.setWeights(largeWeights);
        second.setWeights(smallWeights);

        const auto getExchangeCount = [&] {
            return Board::Turn(*board).getLink().getStatistics().exchangeCount;
        };
        const auto initialExchangeCount = getExchangeCount();
        QVERIFY(matchesSoftwareRecall(first, largeWeights, makeRandomPhases(40, 3)));
        QVERIFY(matchesSoftwareRecall(second, smallWeights, makeRandomPhases(9, 4)));
        QCOMPARE(getExchangeCount() - initialExchangeCount, 2U);
    }

    void restoresWeightsAfterReset()
    {
        const SpiBoardFixture fixture;
        BoardOnn engine(fixture.board);
        const onn::Weights weights = makeRandomWeights(10, 1, true);
        const onn::Phases cue = makeRandomPhases(10, 2);
        engine.setWeights(weights);
        fixture.spiPort->pins.resetDesign();
        OSCILAB_VERIFY_THROWS("was reset", engine.recallCue(cue, {}));
        QVERIFY(matchesSoftwareRecall(engine, weights, cue));
    }

    void countsClocksAndRejectsWritesDuringRun()
    {
        const auto board = connectBoard("sim");
        BoardOnn engine(board);
        engine.setWeights(generateWeights(72, [](int, int) { return 1; }));
        QCOMPARE(engine.recallCue(onn::Phases(72), {false}).termination.periods, 1);

        Board::Turn session(*board);
        QCOMPARE(session.read(reg::onnClocks), 72U * 2 + 12); // 2 words per row + pipeline latency

        RegisterTransaction transaction = session.createTransaction();
        writeCue(transaction, onn::Phases(72));
        transaction.addWrite(reg::onnRun, 1);
        transaction.addWrite(reg::onnNeurons, 5);
        OSCILAB_VERIFY_THROWS("ONN_NEURONS", session.runTransaction(transaction));
        QCOMPARE(session.read(reg::onnNeurons), 72U);
    }
};

OSCILAB_TEST(BoardOnnTest)

} // namespace oscilab::testing

#include "board_onn_test.moc"
