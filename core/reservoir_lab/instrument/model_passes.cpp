#include "core/reservoir_lab/instrument/model_passes.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/nn/layer_kernels.h"
#include "core/reservoir/waveform_simulation.h"
#include "core/reservoir_lab/instrument/recorded_frames.h"
#include "core/speech/fitting.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr auto passModelFileName = "model.safetensors";

/// Writes `drive`, the input of an oscillator layer, for the clips of `manifest`.
DriveManifest exportPass(const speech::Model& model, DriveManifest manifest, nn::Batch drive,
                         const Path& directory, const Job& job)
{
    const Index nodeCount = drive.values.cols();
    manifest.dataset.inputs = std::move(drive);
    manifest.dataset.mask = {Matrix::Identity(nodeCount, nodeCount), Matrix::Zero(1, nodeCount)};
    manifest.files.clear();
    ReservoirConfig config;
    config.task.task = tasks::TaskKind::Words;
    config.task.device = model.settings.device;
    config.task.nodeLengthNs = model.settings.device.stno.getNodeLengthNs();
    config.task.nodeCount = static_cast<int>(nodeCount);
    return exportDataset(
        std::move(config), std::move(manifest), directory, job,
        [&](const Path& staging) { speech::saveModel(staging / passModelFileName, model); });
}

double scoreOutputs(const Matrix& scores, const tasks::TaskDataset& dataset)
{
    std::vector<int> labels;
    for (const auto target : dataset.targets.rowwise())
        labels.push_back(nn::findArgmax(target));
    return speech::computeAccuracy(scores, labels, dataset.targets.cols());
}

} // namespace

DriveManifest exportFirstPass(const speech::Model& model, std::vector<speech::Clip> clips,
                              const GeneratorSettings& generator, const Path& directory,
                              const Job& job)
{
    const std::vector<std::size_t> passLayers =
        nn::findLayerIndices<nn::OscillatorLayer>(model.network);
    if (passLayers.empty() || isContinuous(model.settings) || model.settings.device.feedback != 0)
        throw Error("Only a model of isolated words, with a reservoir and no feedback, can be "
                    "exported by passes.",
                    "Train one with --preset best or quick.");
    if (generator.peakVolts > 0)
        throw UsageError("--volts has no effect in this configuration.",
                         "The model sets the amplitude.");
    unifySpellings(clips, model.labels);
    std::erase_if(clips, [&](const speech::Clip& clip) {
        return !std::ranges::contains(model.labels, clip.label);
    });
    const speech::FrontEnd frontEnd(model.settings.frontEnd);
    const speech::Corpus corpus = speech::loadCorpus(clips, frontEnd, job);
    speech::ExampleRefs words = corpus.getExampleRefs();
    if (words.size() < 3)
        throw Error(
            std::format("The data set has {} usable clips of the model's words.", words.size()),
            "Provide at least three.");
    RandomGenerator(1).shuffleRange(words); // so that drift in the device cannot leak the labels

    DriveManifest manifest{
        .dataset = {.metric = tasks::ScoreMetric::Accuracy,
                    .poolSegmentCount = 1,
                    .targets = Matrix::Zero(std::ssize(words), std::ssize(model.labels)),
                    .labels = model.labels},
        .purpose = DrivePurpose::ModelPass,
        .generator = generator};
    for (int row = 0; const int label : speech::getLabelIndices(words, model.labels)) {
        manifest.dataset.targets(row, label) = 1;
        manifest.dataset.folds.push_back(row % 3);
        manifest.dataset.groups.push_back(row++);
    }
    const speech::FittingTask task{model.settings, frontEnd, model.labels, words, job};
    manifest.simulatedAccuracy =
        scoreOutputs(task.computeOutputs(model.network, words).values, manifest.dataset);
    return exportPass(model, std::move(manifest),
                      task.computeOutputs(std::span(model.network).first(passLayers[0]), words),
                      directory, job);
}

PassImport importPass(const DriveManifest& manifest, std::span<const Path> traces,
                      const ScopeSettings& scope, const Path& nextDirectory, const Job& job)
{
    const speech::Model model =
        speech::loadModel(manifest.sourcePaths.at(0).parent_path() / passModelFileName);
    const std::vector<std::size_t> passLayers =
        nn::findLayerIndices<nn::OscillatorLayer>(model.network);
    const nn::Batch& drive = manifest.dataset.inputs;
    PassImport result{static_cast<int>(passLayers.size())};
    if (manifest.passIndex >= result.passCount || drive.values.cols() != model.settings.nodeCount ||
        manifest.dataset.targets.cols() != std::ssize(model.labels))
        throw Error("The drive does not match the model in its directory.",
                    "Export the drive again.");
    const bool isLastPass = manifest.passIndex + 1 == result.passCount;
    if (isLastPass != nextDirectory.empty())
        throw UsageError(
            std::format("This is pass {} of {}.", manifest.passIndex + 1, result.passCount),
            isLastPass ? "Remove -o: there is no further drive."
                       : "Specify a new directory for the next pass's drive with -o.");

    const RecordedFrames recorded = readTraces(manifest, traces, scope, &manifest.device, job);
    result.reports = recorded.reports;
    Device device = model.settings.device;
    device.readoutSnrDb = noiselessSnrDb;
    Matrix simulated(drive.values.rows(), drive.values.cols());
    simulateWaveform(*makeSoftwareNode(device), device, simulated.cols(), asSpan(drive.values),
                     asSpan(simulated));
    Matrix states = calibrateStates(recorded.frames, simulated);
    result.nrmse =
        (states - simulated).cast<double>().norm() /
        (simulated.array().cast<double>() - simulated.cast<double>().mean()).matrix().norm();

    const std::size_t layerIndex = passLayers[manifest.passIndex];
    if (std::get<nn::OscillatorLayer>(model.network[layerIndex]).isolated)
        nn::removeCarryOver(asSpan(states), static_cast<float>(device.getNodeDecay()),
                            static_cast<float>(device.computeSteadyResponse(0)));
    const std::size_t endIndex =
        isLastPass ? model.network.size() : passLayers[manifest.passIndex + 1];
    nn::Batch outputs =
        nn::runLayers(std::span(model.network).first(endIndex).subspan(layerIndex + 1),
                      drive.copyWithValues(std::move(states)), {device});
    if (isLastPass) {
        result.accuracy = scoreOutputs(outputs.values, manifest.dataset);
        return result;
    }
    DriveManifest next = manifest;
    ++next.passIndex;
    result.nextDrive = exportPass(model, std::move(next), std::move(outputs), nextDirectory, job);
    return result;
}

} // namespace oscilab
