#include "core/math/parallel.h"
#include "hw/board/board_backend.h"
#include "hw/board/connect.h"
#include "hw/board/cores/board_stno.h"
#include "hw/board/cores/stno_descriptor.h"
#include "hw/board/cores/stno_selftest.h"
#include "hw/board/diagnostics.h"
#include "tests/hw/board_testing.h"
#include "tests/hw/selftest_testing.h"

namespace oscilab::testing {

/// Emulates a design of map version 1: its STNO core always mirrors, and has no STNO_MIRROR.
class VersionOneBus final : public RegisterBus {
public:
    VersionOneBus() { QVERIFY(bus_->write(reg::stnoMirror, std::array{Word{1}})); }

    bool write(Address address, std::span<const Word> words) override
    {
        return address != reg::stnoMirror && bus_->write(address, words);
    }

    bool read(Address address, std::span<Word> words) override
    {
        if (address != reg::version)
            return address != reg::stnoMirror && bus_->read(address, words);
        std::ranges::fill(words, 1);
        return true;
    }

private:
    std::unique_ptr<RegisterBus> bus_ = makeSimulatedRegisterBus();
};

class BoardStnoTest : public QObject {
    Q_OBJECT

private slots:
    void matchesSoftwareForAnyLaneCount_data() { addSimulatedBoardRows(); }
    void matchesSoftwareForAnyLaneCount()
    {
        QFETCH(QString, address);
        const StnoComparison comparison =
            compareStno(connectBackend(address.toStdString()).getNodeFactory(), 60'000, 1);
        QCOMPARE(comparison.difference, "");
        QCOMPARE(comparison.sampleCount, 60'000);
        QVERIFY(comparison.maxError < 1e-4);
    }

    void stopsOrMirrorsBelowThreshold_data() { addSimulatedBoardRows(); }
    void stopsOrMirrorsBelowThreshold()
    {
        QFETCH(QString, address);
        const auto board = connectBoard(address.toStdString());
        Signal drive = makeNoiseDrive(300, 1);
        drive.resize(400, 1); // the threshold is 0.231
        for (const StnoParameters& parameters :
             {StnoParameters(), thesisOscillator, StnoParameters()}) {
            BoardStno node(board, parameters);
            const Signal response = computeNodeResponse(node, drive);
            QVERIFY(computeResponseError(response, drive, parameters) < 1e-4);
            if (parameters == thesisOscillator)
                QVERIFY(response.back() < -0.1);
            else
                QCOMPARE(response.back(), 0.0F);
        }
    }

    // A restart would begin at the steady-state response to x / K, instead of at zero.
    void resumesFromZeroResponse_data() { addSimulatedBoardRows(); }
    void resumesFromZeroResponse()
    {
        QFETCH(QString, address);
        BoardStno node(connectBoard(address.toStdString()), {});
        Signal drive;
        Signal response;
        for (const float level : {1.0F, 1.0F, 0.25F, -1.0F}) {
            const Signal chunk(100, level);
            drive.append_range(chunk);
            response.append_range(computeNodeResponse(node, chunk));
            QCOMPARE(response.back() == 0, level > 0);
        }
        QVERIFY(computeResponseError(response, drive) < 2e-5);
    }

    void runsOnlyMirrorOnVersionOneDesign()
    {
        const auto board = std::make_shared<Board>(
            std::make_unique<LocalLink>(std::make_unique<VersionOneBus>(), ""));
        OSCILAB_VERIFY_THROWS("Load the current design", BoardStno(board, {}));

        BoardStno node(board, thesisOscillator);
        const Signal drive = makeNoiseDrive(500, 1);
        QVERIFY(computeResponseError(computeNodeResponse(node, drive), drive, thesisOscillator) <
                1e-4);
        QCOMPARE(readRegisters(*board).size() + 1, readRegisters(*connectBoard("sim")).size());
        QVERIFY(
            runSelftest(board, {{"samples", 8000}, {"recalls", 0}, {"examples", 0}}).hasPassed());
        OSCILAB_VERIFY_CONTAINS(
            getStnoDescriptor().describeProperties(board->getInfo()).front().text.c_str(),
            "mirror only");
        QVERIFY(getStnoDescriptor().compareTraces(board, 1).has_value());
    }

    void detectsWrongModeInSelftest()
    {
        const auto board = connectBoard("sim");
        for (const BelowThreshold mode : {BelowThreshold::Zero, BelowThreshold::Mirror}) {
            const auto makeFixedModeNode = [&](Device device) {
                device.stno.belowThreshold = mode;
                return std::make_unique<BoardStno>(board, device.stno);
            };
            QVERIFY(!compareStno(makeFixedModeNode, 40'000, 1).difference.empty());
        }
    }

    void reloadsParametersAfterManualWrite()
    {
        const auto board = connectBoard("sim");
        BoardStno node(board, {});
        const Signal drive = makeNoiseDrive(200, 1);
        const Signal expected = computeNodeResponse(node, drive);
        Board::Turn(*board).write(reg::stnoMirror, 1);
        Board::Turn(*board).invalidateCoreState(reg::stnoMirror);
        node.reset();
        QCOMPARE(computeNodeResponse(node, drive), expected);
    }

    void reproducesThesisExample()
    {
        BoardStno node(connectBoard("sim"), thesisOscillator);
        const Signal response = computeNodeResponse(
            node, Signal{std::bit_cast<float>(0xC0F9A4ECU), std::bit_cast<float>(0xBE4D81A6U)});
        QVERIFY(std::abs(response[0] - std::bit_cast<float>(0xBE318F95U)) < 2e-6);
        QVERIFY(std::abs(response[1] + 0.20236245) < 2e-6);
    }

    void meetsToleranceAtSettingBounds()
    {
        const auto board = connectBoard("sim");
        const Signal drive = makeNoiseDrive(3000, 10);
        StnoParameters parameters;
        for (const Setting& setting : describeSettings(parameters)) {
            for (const double value : {setting.getMinimum(), setting.getMaximum()}) {
                parameters = thesisOscillator; // never zero throughout, so it has a full scale
                setting.setValue(value);
                BoardStno node(board, parameters);
                QVERIFY2(computeResponseError(computeNodeResponse(node, drive), drive, parameters) <
                             1e-4,
                         (setting.getMetadata().key + " " + setting.formatValue()).c_str());
            }
        }
        BoardStno zeroGainNode(board, {.prefactor = 0});
        QCOMPARE(computeNodeResponse(zeroGainNode, drive), Signal(drive.size()));
    }

    void meetsToleranceAtAnyDriveAmplitude()
    {
        const auto board = connectBoard("sim");
        for (const double amplitude : {0.0, 1e-6, 1.0, 500.0, 1e9}) {
            BoardStno node(board, {});
            const Signal drive = makeNoiseDrive(3000, amplitude);
            QVERIFY(computeResponseError(computeNodeResponse(node, drive), drive) < 2e-5);
        }
    }

    // The square root is steepest at the threshold, so the drive's 24-bit quantisation error is
    // amplified most.
    void meetsToleranceAtOscillationThreshold()
    {
        BoardStno node(connectBoard("sim"), {});
        Signal drive(400, 0.231F);
        std::fill_n(drive.begin(), 50, -300.0F);
        QVERIFY(computeResponseError(computeNodeResponse(node, drive), drive) < stnoTolerance / 2);
    }

    void preservesStateAcrossChunkSizesAndAmplitudes()
    {
        BoardStno node(connectBoard("sim"), {});
        Signal drive;
        Signal response;
        for (const auto& [sampleCount, amplitude] :
             {std::pair(1, 1.0), {0, 1.0}, {255, 400.0}, {2, 0.01}, {257, 3.0}, {140'000, 30.0}}) {
            const Signal chunk = makeNoiseDrive(sampleCount, amplitude, sampleCount);
            std::ranges::copy(chunk, std::back_inserter(drive));
            std::ranges::copy(computeNodeResponse(node, chunk), std::back_inserter(response));
        }
        QVERIFY(computeResponseError(response, drive) < 2e-5);

        node.reset();
        drive.resize(100);
        QVERIFY(computeResponseError(computeNodeResponse(node, drive), drive) < 2e-5);
    }

    void sharesBoardBetweenThreads()
    {
        const auto board = connectBoard("sim");
        std::array<double, 8> errors{};
        parallelFor(std::ssize(errors), [&](std::ptrdiff_t i) {
            const StnoParameters parameters{.subStepCount = 5 + 3 * static_cast<int>(i)};
            BoardStno node(board, parameters);
            const Signal drive = makeNoiseDrive(2000, 5, static_cast<int>(i));
            Signal response(drive.size());
            for (std::size_t offset = 0; offset < drive.size(); offset += 100)
                node.process(std::span(drive).subspan(offset, 100),
                             std::span(response).subspan(offset, 100));
            errors[i] = computeResponseError(response, drive, parameters);
        });
        QVERIFY(std::ranges::max(errors) < 5e-5);
    }

    void rejectsNonFiniteDrive()
    {
        BoardStno node(connectBoard("sim"), {});
        OSCILAB_VERIFY_THROWS("finite", computeNodeResponse(node, Signal{1, NAN}));
        OSCILAB_VERIFY_THROWS("finite", computeNodeResponse(node, Signal{INFINITY}));
    }

    void scalesClocksPerSampleWithLaneCount()
    {
        for (const auto& [address, expected] : {std::pair("sim:spi", 20U), {"sim", 1U}}) {
            const auto board = connectBoard(address);
            const auto measureClocks = [&](std::size_t sampleCount) {
                const Word initialClockCount = Board::Turn(*board).read(reg::stnoClocks);
                BoardStno node(board, {});
                computeNodeResponse(node, makeNoiseDrive(sampleCount, 1));
                return Board::Turn(*board).read(reg::stnoClocks) - initialClockCount;
            };
            QCOMPARE(measureClocks(256) - measureClocks(56), 200 * expected);
            QVERIFY(measureClocks(256) <= 256 * expected + 17); // pipeline depth
        }
    }
};

OSCILAB_TEST(BoardStnoTest)

} // namespace oscilab::testing

#include "board_stno_test.moc"
