#include "core/nn/network_stream.h"
#include "core/reservoir/device_model.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class NetworkStreamTest : public QObject {
    Q_OBJECT

    static nn::Network makeNetwork()
    {
        RandomGenerator random(1);
        return {nn::FrameStack{5, 1, 2},
                nn::DenseLayer::createRandom(15, 21, random),
                nn::OscillatorLayer{.isolated = true},
                nn::NormalisationLayer::createTrainable(21, 2, 0.1F),
                nn::FrameStack{.tapCount = 3, .spacing = 3, .stride = 2, .delay = 2},
                nn::DenseLayer::createRandom(63, 18, random),
                nn::OscillatorLayer{},
                nn::DenseLayer::createRandom(18, 4, random)};
    }

    std::pair<Matrix, DriveStatistics> runStream(const Device& device, Index chunkSize) const
    {
        nn::NetworkStream stream(network_, device, makeSoftwareNode);
        Matrix outputs(0, 4);
        DriveStatistics drive;
        for (Index first = 0; first <= input_.rows(); first += chunkSize) {
            const auto output = stream.pushFrames(
                input_.middleRows(first, std::min(chunkSize, input_.rows() - first)),
                first + chunkSize > input_.rows());
            outputs.conservativeResize(outputs.rows() + output.values.rows(), Eigen::NoChange);
            outputs.bottomRows(output.values.rows()) = output.values;
            for (const DriveStatistics& frameDrive : output.drives)
                drive += frameDrive;
        }
        return {outputs, drive};
    }

    const nn::Network network_ = makeNetwork();
    const Matrix input_ = makeRandomMatrix(61, 3, 2);

private slots:
    void matchesWholeSequence()
    {
        QCOMPARE(nn::computeFrameStride(network_), 4);
        QCOMPARE(nn::computeLookahead(network_), 4);
        for (const double feedback : {0.0, 0.3}) {
            const Device device{.feedback = feedback};
            DriveStatistics expectedDrive;
            const Matrix expected =
                nn::runLayers(network_, nn::Batch::fromSequence(input_),
                              {device, makeSoftwareNode(device).get(), nullptr, &expectedDrive})
                    .values;
            const auto [actual, drive] = runStream(device, 7);
            QCOMPARE(actual.rows(), expected.rows());
            QCOMPARE_LT((actual - expected).cwiseAbs().maxCoeff(), 1e-3);
            QCOMPARE(drive.sampleCount, expectedDrive.sampleCount);
        }
    }

    void isBitIdenticalForAnyChunkSize()
    {
        for (const char* kind : {"stno", "auto-oscillator"}) {
            Device device{.feedback = 0.2};
            device.kind = parseDeviceKind(kind);
            device.readoutSnrDb = 30;
            for (const Index chunkSize : {1, 2, 5, 16})
                QVERIFY(runStream(device, chunkSize) == runStream(device, 100));
        }
    }
};

OSCILAB_TEST(NetworkStreamTest)

} // namespace oscilab::testing

#include "network_stream_test.moc"
