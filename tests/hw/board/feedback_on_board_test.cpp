#include "core/reservoir/readout_circuit.h"
#include "core/reservoir/waveform_simulation.h"
#include "core/reservoir_lab/experiment.h"
#include "hw/board/board_backend.h"
#include "hw/board/connect.h"
#include "hw/board/cores/board_stno.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {
namespace {

constexpr int loopNodeCount = 20;

Matrix simulateLoop(const Backend& backend, const Device& device, const Signal& drive)
{
    Matrix response(1, std::ssize(drive));
    simulateWaveform(*backend.getNodeFactory()(device), device, loopNodeCount, drive,
                     asSpan(response));
    return response;
}

ReservoirConfig makeTaskConfig(tasks::TaskKind task, int nodeCount, int stepCount)
{
    ReservoirConfig config;
    config.task.task = task;
    config.task.applyDefaultDrive();
    config.task.nodeCount = nodeCount;
    config.task.stepCount = stepCount;
    return config;
}

} // namespace

class FeedbackOnBoardTest : public QObject {
    Q_OBJECT

private slots:
    void matchesSoftwareWithFeedback_data() { addSimulatedBoardRows(); }
    void matchesSoftwareWithFeedback()
    {
        QFETCH(QString, address);
        const Backend board = connectBackend(address.toStdString());
        const Signal drive = makeNoiseDrive(1000, 0.5);
        for (const StnoParameters& parameters : {StnoParameters(), thesisOscillator}) {
            const Device device{.stno = parameters, .feedback = 0.3, .driveLimitMv = 250};
            const Matrix actual = simulateLoop(board, device, drive);
            QVERIFY(computeRelativeError(actual, simulateLoop({}, device, drive)) < 1e-4);
            QVERIFY(computeRelativeError(actual, simulateLoop({}, {parameters}, drive)) > 1e-2);
        }
    }

    void matchesSoftwareWithNoiseAndAdc_data() { addSimulatedBoardRows(); }
    void matchesSoftwareWithNoiseAndAdc()
    {
        QFETCH(QString, address);
        const Backend board = connectBackend(address.toStdString());
        const Signal drive = makeNoiseDrive(1000, 0.2);
        Device device{.feedback = 0.3, .noiseMv = 2, .driveLimitMv = 250, .readoutSnrDb = 30};
        const Matrix analogue = simulateLoop(board, device, drive);
        QVERIFY(computeRelativeError(analogue, simulateLoop({}, device, drive)) < 1e-4);
        QVERIFY(computeRelativeError(analogue, simulateLoop({}, {.feedback = 0.3}, drive)) > 1e-2);

        // A response on the boundary between two codes may round either way.
        device.adcBitCount = 8;
        const double adcStep = computeResponseRange(device).getWidth() / 255;
        const Matrix quantised = simulateLoop(board, device, drive);
        const Matrix error = (quantised - simulateLoop({}, device, drive)).cwiseAbs();
        QVERIFY(quantised != analogue);
        QVERIFY(error.maxCoeff() < 1.5 * adcStep);
        QVERIFY((error.array() > 0).count() < 20);
    }

    void runsEveryTimeSeriesTask_data() { addSimulatedBoardRows(); }
    void runsEveryTimeSeriesTask()
    {
        QFETCH(QString, address);
        const Backend board = connectBackend(address.toStdString());
        using enum tasks::TaskKind;
        for (const tasks::TaskKind task : {Narma10, Memory, Parity, SineSquare, MackeyGlass}) {
            ReservoirConfig config = makeTaskConfig(task, 10, 500);
            config.task.lag = std::min(config.task.lag, 10);
            config.task.penalty = 1e-4;
            const double expected = run(config, {}, {}).score;
            QVERIFY(std::abs(run(config, board, {}).score - expected) <= 0.02 * expected);
        }
    }

    // A drive of 1 mV moves the response by 1 %, and NARMA-10 depends on its quadratic term.
    void keepsPrecisionForSmallNoiselessDrive()
    {
        ReservoirConfig config = makeTaskConfig(tasks::TaskKind::Narma10, 200, 3000);
        config.task.device.stno.amplitudeMv = 1;
        config.task.device.feedback = 0.8;
        config.task.nodeLengthNs = 20000;
        const double expected = run(config, {}, {}).score;
        const double actual = run(config, connectBackend("sim"), {}).score;
        qInfo("NRMSE %.4f on the board, %.4f in software", actual, expected);
        QVERIFY(expected < 0.25);
        QVERIFY(std::abs(actual - expected) < 0.03 * expected);
    }

    void usesOneExchangePerDelay()
    {
        constexpr int stepCount = 10;
        for (const auto& [nodeCount, maxByteCount] : {std::pair(50, 600U), {400, 2600U}}) {
            const SpiBoardFixture fixture(15e6);
            const Device device{.feedback = 0.5};
            const std::size_t delay = nodeCount + device.feedbackOffset;
            const Signal drive = makeNoiseDrive(stepCount * delay, 0.1);
            Signal response(drive.size());
            BoardStno node(fixture.board, device.stno);
            const double startSeconds = fixture.spiPort->seconds();
            simulateWaveform(node, device, nodeCount, drive, response);

            const auto records = fixture.board->getTrafficLog().getRecordsAfter(0);
            QCOMPARE(std::ssize(records), stepCount);
            for (const ExchangeRecord& record : std::span(records).subspan(1)) {
                std::vector<std::pair<Address, std::size_t>> accesses;
                accesses.reserve(record.accesses.size());
                for (const auto& access : record.accesses)
                    accesses.emplace_back(access.address, access.count);
                const decltype(accesses) expected{{reg::stnoOffset, 1},
                                                  {reg::stnoResume, 1},
                                                  {reg::stnoDrive, delay},
                                                  {reg::stnoResponse, delay}};
                QVERIFY(accesses == expected);
                QVERIFY(record.byteCount <= maxByteCount);
            }
            qInfo("%d nodes: %d bytes and %.2f ms per step", nodeCount,
                  static_cast<int>(records.back().byteCount),
                  1e3 * (fixture.spiPort->seconds() - startSeconds) / stepCount);
        }
    }

    void isUnaffectedByOtherNodeOnBoard()
    {
        const auto board = connectBoard("sim");
        const Signal drive = makeNoiseDrive(50, 0.01);
        BoardStno node(board, {});
        computeNodeResponse(node, drive);
        const Signal expected = computeNodeResponse(node, drive);

        node.reset();
        computeNodeResponse(node, drive);
        BoardStno otherNode(board, {.subStepCount = 7, .belowThreshold = BelowThreshold::Mirror});
        computeNodeResponse(otherNode, makeNoiseDrive(30, 5));
        QCOMPARE(computeNodeResponse(node, drive), expected);
    }
};

OSCILAB_TEST(FeedbackOnBoardTest)

} // namespace oscilab::testing

#include "feedback_on_board_test.moc"
