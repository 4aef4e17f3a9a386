#include "core/base/error.h"
#include "core/reservoir/readout_circuit.h"
#include "core/speech/fitting.h"

#include <algorithm>
#include <utility>

namespace oscilab::speech {
namespace {

constexpr int passTapCount = 5;
constexpr Index projectionWidth = 48;

/// The distribution of every node's drive before training.
struct InitialDrive {
    double mean;
    double deviation;
};

/// Centres the drive on the bend of the response, and keeps nearly all of it within the limit.
InitialDrive chooseInitialDrive(const Device& device)
{
    const double limit = device.getDriveLimit();
    const double deviation = std::min(1.0, 0.4 * limit);
    // A mirrored response is even about its root, and has no linear term there.
    const double mean =
        device.getThresholdDrive().value_or(0) + (device.isMirrored() ? deviation / 2 : 0);
    return {std::clamp(mean, deviation - limit, limit - deviation), deviation};
}

/// Maps the response's range to about 1, since a measured curve may have any unit and offset.
nn::NormalisationLayer makeResponseScaling(const Device& device, Index nodeCount)
{
    const double width = computeResponseRange(device).getWidth();
    if (width == 0)
        throw Error("The device's response is constant over its drive.",
                    "Check its bias or operating point, and \"drive-limit\".");
    auto layer = nn::NormalisationLayer::createTrainable(nodeCount, static_cast<float>(1 / width));
    layer.mean.setConstant(static_cast<float>(device.computeSteadyResponse(0)));
    layer.fixed = true;
    return layer;
}

/// The stack of the `index`th pass at the final hop of a continuous model. Its taps spread into the
/// past, so that the network spans a word and yet looks at most three such frames ahead.
nn::FrameStack makeCausalStack(int index)
{
    const int spacing = std::min(index + 1, 3);
    return {.tapCount = passTapCount,
            .spacing = spacing,
            .delay = passTapCount / 2 * spacing - (index < 3 ? 1 : 0)};
}

/// Each pass stacks five frames, applies a mask and drives the oscillator, which is the only
/// non-linearity. The first passes use stride 2 until the hop is 40 ms.
nn::Network makeReservoirLayers(const FittingTask& task, Index width, RandomGenerator& random)
{
    const TrainingSettings& settings = task.settings;
    const InitialDrive drive = chooseInitialDrive(settings.device);
    nn::Network layers;
    int causalPassCount = 0;
    double hopSeconds = task.frontEnd.getHopSeconds();
    for (int pass = 0; pass < settings.passCount; ++pass) {
        const int stride = hopSeconds < 0.03 ? 2 : 1;
        // A mask of low rank: a linear projection before the stack saves most multiplications.
        if (isContinuous(settings) && pass > 0 && width > projectionWidth)
            layers.emplace_back(nn::DenseLayer::createRandom(std::exchange(width, projectionWidth),
                                                             projectionWidth, random));
        layers.emplace_back(stride == 1 && isContinuous(settings)
                                ? makeCausalStack(causalPassCount++)
                                : nn::FrameStack{passTapCount, 1, stride});
        layers.emplace_back(
            nn::DenseLayer::createRandom(passTapCount * width, settings.nodeCount, random));
        layers.emplace_back(nn::NormalisationLayer::createTrainable(
            settings.nodeCount, static_cast<float>(drive.deviation),
            static_cast<float>(drive.mean)));
        layers.emplace_back(
            nn::OscillatorLayer{.isolated = true, .softening = 0.05 * drive.deviation});
        if (settings.device.kind != DeviceKind::Stno)
            layers.emplace_back(makeResponseScaling(settings.device, settings.nodeCount));
        hopSeconds *= stride;
        width = settings.nodeCount;
    }
    layers.emplace_back(nn::NormalisationLayer::createTrainable(width));
    if (!isContinuous(settings))
        layers.emplace_back(nn::SegmentPool{1});
    layers.emplace_back(nn::Dropout{isContinuous(settings) ? 0.1 : 0.3});
    return layers;
}

nn::Network makeM5Layers(RandomGenerator& random)
{
    nn::Network layers;
    Index width = 1;
    for (const Index channelCount : {32, 32, 64, 64}) {
        const int tapCount = width == 1 ? 80 : 3;
        layers.emplace_back(nn::FrameStack{tapCount, 1, width == 1 ? 16 : 1, false});
        layers.emplace_back(nn::DenseLayer::createRandom(tapCount * width, channelCount, random));
        layers.emplace_back(nn::NormalisationLayer::createTrainable(channelCount));
        layers.emplace_back(
            nn::MaxPool{4}); // commutes with the rectifier, which then has fewer frames
        layers.emplace_back(nn::ReluLayer{});
        width = channelCount;
    }
    layers.emplace_back(nn::SegmentPool{1});
    return layers;
}

} // namespace

nn::Network makeUntrainedNetwork(const FittingTask& task, Index outputCount)
{
    const TrainingSettings& settings = task.settings;
    RandomGenerator random(settings.seed);
    nn::Network layers;
    const auto appendDenseLayer = [&](Index width) {
        layers.emplace_back(nn::DenseLayer::createRandom(
            task.computeOutputs(layers, task.sampleExamples(1)).values.cols(), width, random));
    };
    if (settings.classifier == ClassifierKind::M5) {
        layers = makeM5Layers(random);
    } else {
        layers = settings.classifier == ClassifierKind::Stno
                     ? makeReservoirLayers(task, task.frontEnd.getFeatureCount(), random)
                     : nn::Network{task.makeContextLayer(), nn::SegmentPool{settings.segmentCount}};
        layers.emplace(layers.begin(),
                       nn::NormalisationLayer::fitToFrames(
                           task.computeOutputs({}, task.sampleExamples(256)).values));
    }
    if (settings.classifier == ClassifierKind::Mlp) {
        appendDenseLayer(settings.nodeCount);
        layers.emplace_back(nn::ReluLayer{});
    }
    appendDenseLayer(outputCount);
    return layers;
}

nn::Network makeUntrainedStreamNetwork(const FittingTask& task, const Matrix& sampleFeatures,
                                       Index outputCount)
{
    constexpr float initialBlankLogit = 5; // nearly every frame is blank
    RandomGenerator random(task.settings.seed);
    nn::Network layers{nn::NormalisationLayer::fitToFrames(sampleFeatures)};
    layers.append_range(makeReservoirLayers(task, sampleFeatures.cols(), random));
    auto readout = nn::DenseLayer::createRandom(task.settings.nodeCount, outputCount, random);
    readout.bias(0, outputCount - 1) = initialBlankLogit;
    layers.emplace_back(std::move(readout));
    return layers;
}

} // namespace oscilab::speech
