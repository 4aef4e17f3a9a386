#include "core/reservoir/device_model.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir/waveform_simulation.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

std::vector<Device> makeRelaxingDevices()
{
    std::vector<Device> devices;
    for (const DeviceModel& model : getDeviceModels()) {
        if (model.dynamics)
            continue;
        Device& device = devices.emplace_back();
        applyMeasurement(device, readMeasurement(TableReader(
                                     getSourcePath("resources/examples/measured-device.csv"))));
        device.kind = parseDeviceKind(model.name);
    }
    return devices;
}

Matrix simulateResponse(const Device& device, Index nodeCount, const Matrix& drive)
{
    Matrix response(drive.rows(), drive.cols());
    simulateWaveform(*makeSoftwareNode(device), device, nodeCount, asSpan(drive), asSpan(response));
    return response;
}

/// Scalar reference: integrates one sample at a time, with no lookup table.
Matrix simulateScalarReference(const Device& device, Index nodeCount, const Matrix& drive,
                               double gain)
{
    Matrix response(drive.rows(), drive.cols());
    const Index delay = nodeCount + device.feedbackOffset;
    float previousDrive = 0;
    for (Index i = 0; i < drive.size(); ++i) {
        const auto effectiveDrive = static_cast<float>(
            drive(i) +
            (i < delay ? 0 : gain * (response(i - delay) - device.computeSteadyResponse(0))));
        response(i) = integrateTransient(device, {&effectiveDrive, 1}, previousDrive,
                                         i > 0 ? response(i - 1)
                                               : device.computeInitialResponse(effectiveDrive))
                          .response.back();
        previousDrive = effectiveDrive;
    }
    return response;
}

} // namespace

class DevicesTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScalarReferenceForEveryDevice()
    {
        const Matrix drive = 0.5F * makeRandomMatrix(7, 37, 1);
        for (const Device& device : makeRelaxingDevices()) {
            const Matrix expected = simulateScalarReference(device, 37, drive, 0);
            forEachInstructionSet([&] {
                QCOMPARE_LT(computeRelativeError(simulateResponse(device, 37, drive), expected),
                            2e-4);
            });
        }
    }

    void matchesDocumentedResponseCurves()
    {
        Device device;
        device.kind = parseDeviceKind("tanh");
        QCOMPARE(device.computeSteadyResponse(0.2), 0.1 * std::tanh(1.0));
        device.kind = parseDeviceKind("mackey-glass");
        QCOMPARE(device.computeSteadyResponse(0.6), 0.1);
        applyMeasurement(device, readMeasurement(TableReader(
                                     "tau,1,us\nin (V),out (V)\n-1,0\n0,2\n1,3\n", "x", {})));
        QCOMPARE(device.stno.relaxationTimeNs, 1000.0);
        device.stno.amplitudeMv = 1000;
        QCOMPARE(device.computeSteadyResponse(0), 2.0);
        QCOMPARE(device.computeSteadyResponse(-0.5), 1 + (2 - 4.0 / 3) / 8); // slopes 2 and 4/3
        QCOMPARE(device.computeSteadyResponse(7), 3.0);
    }

    void delaysFeedbackByOneFrameAndOneNode()
    {
        const Matrix drive = 0.3F * makeRandomMatrix(9, 20, 2);
        for (Device device : makeRelaxingDevices()) {
            device.feedback = 0.7;
            device.stno.amplitudeMv = 10;
            const double slope =
                (device.computeSteadyResponse(0.25) - device.computeSteadyResponse(-0.25)) / 0.5;
            const Matrix response = simulateResponse(device, 20, drive);
            QCOMPARE_LT(computeRelativeError(
                            response, simulateScalarReference(device, 20, drive, 0.7 / slope)),
                        1e-5);
            QCOMPARE_GT(
                computeRelativeError(response, simulateScalarReference(device, 20, drive, 0)),
                1e-3);
        }
    }

    void addsReproducibleWhiteNoiseWithConfiguredRms()
    {
        const Device device{.noiseMv = 25};
        const Matrix drive = makeRandomMatrix(1, 40000, 3);
        std::vector<float> response(drive.size());
        WaveformTrace trace;
        simulateWaveform(*makeSoftwareNode(device), device, 400, asSpan(drive), response, &trace);
        const RowVector noise = asRowVector(trace.effectiveDrive) - drive.row(0);
        QCOMPARE_LT(std::abs(noise.norm() / 200 - 0.1), 0.002);
        QCOMPARE_LT(std::abs(noise.head(39999).dot(noise.tail(39999))) / noise.squaredNorm(), 0.02);
        QVERIFY(simulateResponse(device, 400, drive) == asRowVector(response));
    }

    void rejectsMeasuredDeviceWithoutCurve()
    {
        OSCILAB_VERIFY_THROWS("has no curve",
                              makeSoftwareNode({.kind = parseDeviceKind("measured")}));
    }
};

OSCILAB_TEST(DevicesTest)

} // namespace oscilab::testing

#include "devices_test.moc"
