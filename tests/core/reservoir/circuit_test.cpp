#include "core/reservoir/device_model.h"
#include "core/reservoir/waveform_simulation.h"
#include "tests/support/testing.h"

#include <set>

namespace oscilab::testing {
namespace {

constexpr double restResponse = 0.078783; // volts: 2.3754 sqrt(1.1 mA)

struct CircuitOutput {
    RowVector response;
    WaveformTrace trace;
    DriveStatistics statistics;
};

CircuitOutput simulateCircuit(const Device& device, const Matrix& drive)
{
    CircuitOutput output{RowVector(drive.size())};
    output.statistics = simulateWaveform(*makeSoftwareNode(device), device, drive.cols(),
                                         asSpan(drive), asSpan(output.response), &output.trace);
    return output;
}

double computeReadoutNoiseRms(const CircuitOutput& output)
{
    return (output.response - asRowVector(output.trace.deviceResponse)).norm() /
           std::sqrt(output.response.size());
}

} // namespace

/// The drive limit, the readout noise and the ADC around a device.
class CircuitTest : public QObject {
    Q_OBJECT

    const Matrix drive_ = makeRandomMatrix(401, 101, 1);

private slots:
    void clipsDriveAndCountsSamples()
    {
        forEachInstructionSet([&] {
            const CircuitOutput output = simulateCircuit({.driveLimitMv = 125}, drive_);
            const Matrix clipped = drive_.cwiseMax(-0.5F).cwiseMin(0.5F);
            QVERIFY(output.response == simulateCircuit({}, clipped).response);
            QCOMPARE(output.statistics.sampleCount, drive_.size());
            QCOMPARE(output.statistics.clippedCount, (drive_.array().abs() > 0.5F).count());
            QCOMPARE(output.statistics.belowThresholdCount, (drive_.array() > 0.231F).count());
        });
    }

    void limitsDriveAfterAddingFeedback()
    {
        const CircuitOutput output = simulateCircuit({.feedback = 0.9, .driveLimitMv = 250},
                                                     drive_.cwiseMax(-1).cwiseMin(1));
        QCOMPARE(asRowVector(output.trace.effectiveDrive).cwiseAbs().maxCoeff(), 1.0F);
        QCOMPARE_GT(output.statistics.clippedCount, 0);
    }

    void addsWhiteReadoutNoiseRelativeToRestingResponse()
    {
        const CircuitOutput output = simulateCircuit({.readoutSnrDb = 40}, drive_);
        QCOMPARE_LT(std::abs(computeReadoutNoiseRms(output) / (0.01 * restResponse) - 1), 0.02);
        const RowVector noise = output.response - asRowVector(output.trace.deviceResponse);
        for (const Index lag : {1, 2, 3, 4})
            QCOMPARE_LT(std::abs(noise.head(40000).dot(noise.segment(lag, 40000))) /
                            noise.squaredNorm(),
                        0.02);
        QVERIFY(output.response == simulateCircuit({.readoutSnrDb = 40}, drive_).response);
        QVERIFY(output.response !=
                simulateCircuit({.readoutSnrDb = 40, .noiseSeed = 2}, drive_).response);
    }

    void addsReadoutNoiseToDeviceThatRestsAtZero()
    {
        QCOMPARE_GT(computeReadoutNoiseRms(simulateCircuit(
                        {.stno = {.biasCurrentMa = 4}, .readoutSnrDb = 20}, drive_)),
                    1e-3);
    }

    void feedsReadoutNoiseBack()
    {
        const Matrix silence = Matrix::Zero(200, 100);
        const CircuitOutput output =
            simulateCircuit({.feedback = 0.5, .readoutSnrDb = 40}, silence);
        const RowVector effectiveDrive = asRowVector(output.trace.effectiveDrive).tail(10000);
        const RowVector delayed =
            output.response.segment(10000 - 101, 10000).array() + static_cast<float>(restResponse);
        QCOMPARE_GT(effectiveDrive.normalized().dot(delayed.normalized()), 0.999F);
    }

    void quantisesEveryDeviceOverItsRange()
    {
        for (const DeviceModel& model : getDeviceModels()) {
            const Device device{.stno = {.subStepNs = 200},
                                .kind = parseDeviceKind(model.name),
                                .curve = {{-300, 0, 300}, {1, 3, 4}, {300, 400, 500}},
                                .driveLimitMv = 250,
                                .adcBitCount = 3};
            const CircuitOutput output = simulateCircuit(device, drive_.topRows(20));
            const std::set<float> levels(output.response.begin(), output.response.end());
            QCOMPARE(levels.size(), 8);
            const float step = (*levels.rbegin() - *levels.begin()) / 7;
            QCOMPARE_LT(
                (output.response - asRowVector(output.trace.deviceResponse)).cwiseAbs().maxCoeff(),
                0.51F * step);
        }
    }
};

OSCILAB_TEST(CircuitTest)

} // namespace oscilab::testing

#include "circuit_test.moc"
