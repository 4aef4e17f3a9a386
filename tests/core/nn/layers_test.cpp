#include "core/nn/network.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/software_node.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

using namespace nn;

/// Two sequences of 9 and 14 frames, with non-uniform loudness.
Batch makeTwoSequences(Index width)
{
    Batch batch{makeRandomMatrix(23, width, 1), {0, 9, 23}};
    for (Index frame = 0; frame < 23; ++frame)
        batch.loudness.push_back(1.0F + static_cast<float>(frame % 3));
    return batch;
}

DenseLayer makeRandomDense(Index inputCount, Index outputCount, float bias = 0)
{
    return {0.3 * makeRandomMatrix(inputCount, outputCount, 2),
            makeRandomMatrix(1, outputCount, 3).array() * 0.1F + bias};
}

/// The maximum relative error between the gradients from runBackward() and central differences of a
/// loss.
double computeGradientError(Network network, float step = 2e-3F, const Device& device = {})
{
    const auto node = makeSoftwareNode(device);
    const auto computeLossAndTapes = [&](RandomGenerator random) {
        const ExecutionContext context{device, node.get(), &random};
        ForwardPass forwardPass(network, makeTwoSequences(5), context);
        const Matrix& output = forwardPass.activations.back().values;
        const Matrix direction = makeRandomMatrix(output.rows(), output.cols(), 4);
        forwardPass.runBackward(network, direction, context);
        return std::pair(output.cast<double>().cwiseProduct(direction.cast<double>()).sum(),
                         forwardPass.tapes);
    };

    const std::vector<LayerTape> tapes = computeLossAndTapes(RandomGenerator(1)).second;
    double maxSlope = 0;
    double maxError = 0;
    for (std::size_t layer = 0; layer < network.size(); ++layer) {
        const std::vector<Matrix*> parameters = getParameters(network[layer]);
        for (std::size_t parameterIndex = 0; parameterIndex < parameters.size(); ++parameterIndex) {
            for (Index i = 0; i < parameters[parameterIndex]->size(); i += 3) {
                float& weight = (*parameters[parameterIndex])(i);
                const float baseline = std::exchange(weight, weight + step);
                const double perturbedLoss = computeLossAndTapes(RandomGenerator(1)).first;
                weight = baseline - step;
                const double slope =
                    (perturbedLoss - computeLossAndTapes(RandomGenerator(1)).first) / (2 * step);
                weight = baseline;
                maxSlope = std::max(maxSlope, std::abs(slope));
                maxError =
                    std::max(maxError, std::abs(slope - tapes[layer].gradients[parameterIndex](i)));
            }
        }
    }
    return maxError / maxSlope;
}

} // namespace

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void matchesNumericalGradientsForSmoothLayers()
    {
        forEachInstructionSet([] {
            QCOMPARE_LT(computeGradientError(
                            {makeRandomDense(5, 4), FrameStack{3, 2, 2}, makeRandomDense(12, 19),
                             NormalisationLayer::createTrainable(19, 1.5F, 0.2F), SegmentPool{3},
                             Dropout{0.3}, makeRandomDense(57, 2)}),
                        2e-3);
            QCOMPARE_LT(computeGradientError(
                            {makeRandomDense(5, 4),
                             NormalisationLayer::fitToFrames(2 * makeRandomMatrix(9, 4, 5)),
                             FrameStack{3, 1, 2, false}}),
                        2e-3);
        });
    }

    void matchesNumericalGradientsForMaxPoolAndRelu()
    {
        forEachInstructionSet([] {
            QCOMPARE_LT(
                computeGradientError({makeRandomDense(5, 19), MaxPool{4}, ReluLayer{}}, 2e-4F),
                5e-3);
        });
    }

    void matchesNumericalGradientsForOscillator()
    {
        // The biases keep the radicand away from zero, so that the derivative is finite.
        forEachInstructionSet([] {
            QCOMPARE_LT(computeGradientError({makeRandomDense(5, 40, 30), OscillatorLayer{true, 0}},
                                             2e-2F, {{.belowThreshold = BelowThreshold::Mirror}}),
                        2e-2);
            QCOMPARE_LT(computeGradientError(
                            {makeRandomDense(5, 40, -4), OscillatorLayer{false, 0}}, 2e-2F),
                        2e-2);
        });
    }

    void passesNoGradientBelowThresholdOrBeyondLimit()
    {
        // Alternate groups of four nodes are driven into the region with no gradient.
        for (const float bias : {6.0F, -30.0F}) {
            DenseLayer mask = makeRandomDense(5, 40, -5);
            for (Index node = 4; node < 40; node += 8)
                mask.bias.middleCols(node, 4).setConstant(bias);
            forEachInstructionSet([&] {
                QCOMPARE_LT(computeGradientError({mask, OscillatorLayer{true, 0.02}}, 0.1F,
                                                 {.driveLimitMv = 2500}),
                            0.1);
            });
        }
    }

    void matchesNumericalGradientForOtherDevices()
    {
        for (const char* name : {"tanh", "measured", "auto-oscillator"}) {
            Device device{.stno = {.amplitudeMv = 40},
                          .kind = parseDeviceKind(name),
                          .curve = {{-300, -100, 0, 300}, {4, 3.5, 2, 1}}};
            getSetting(describeSettings(device), "ao-noise").setValue(0);
            for (const bool isolated : {true, false})
                forEachInstructionSet([&] {
                    QCOMPARE_LT(computeGradientError(
                                    {makeRandomDense(5, 40, -0.5), OscillatorLayer{isolated}},
                                    5e-2F, device),
                                5e-2);
                });
        }
    }

    void computesConvolutionWithFrameStackAndDense()
    {
        const Batch input = makeTwoSequences(5);
        const DenseLayer kernel = makeRandomDense(15, 7);
        const Batch output = nn::runLayers(Network{FrameStack{3, 1, 2, false}, kernel}, input, {});
        QCOMPARE(output.sequenceOffsets, (std::vector<Index>{0, 4, 10}));
        RowVector expected = kernel.bias;
        for (Index tap = 0; tap < 3; ++tap)
            expected += input.values.row(9 + 2 * 5 + tap) * kernel.weights.middleRows(5 * tap, 5);
        QCOMPARE_LT(computeRelativeError(output.values.row(9), expected), 1e-5);
    }

    void limitsIsolatedNodeToCurrentAndPreviousDrive()
    {
        const auto node = makeSoftwareNode({});
        Batch input = Batch::fromSequence(makeRandomMatrix(2, 50, 1));
        const Network network{OscillatorLayer{true}};
        const Matrix baseline = nn::runLayers(network, input, {{}, node.get()}).values;
        input.values(0, 20) += 1;
        const Matrix change =
            (nn::runLayers(network, input, {{}, node.get()}).values - baseline).cwiseAbs();
        QCOMPARE((change.array() > 1e-5).count(), 2);
    }

    void averagesFrameScoresByLoudness()
    {
        const Network network{SegmentPool{3}, makeRandomDense(15, 4)};
        const Batch input = makeTwoSequences(5);
        const ForwardPass forwardPass(network, input, {});
        const RowVector weights = asRowVector(input.loudness).head(9);
        QCOMPARE_LT(
            computeRelativeError(weights * computeFrameScores(network, forwardPass, {}).topRows(9) /
                                     weights.sum(),
                                 forwardPass.activations.back().values.row(0)),
            1e-5);
    }
};

OSCILAB_TEST(LayersTest)

} // namespace oscilab::testing

#include "layers_test.moc"
