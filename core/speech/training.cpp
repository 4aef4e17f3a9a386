#include "core/speech/training.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/speech/fitting.h"

#include <algorithm>
#include <format>

namespace oscilab::speech {
namespace {

constexpr double contextSpacingS = 0.03;
constexpr int maxMultiPassNodeCount = 2048; // an inter-pass mask is quadratic in the node count

std::vector<std::string> collectTrainingLabels(std::span<const Clip> clips)
{
    std::vector<std::string> labels = collectLabels(clips);
    if (labels.size() < 2)
        throw Error(labels.empty()
                        ? "There are no labelled clips."
                        : std::format("The data set has only one class, \"{}\".", labels[0]),
                    "Provide clips of at least two labels, with one directory per label, or locate "
                    "the labels in the file names with --pattern.");
    return labels;
}

} // namespace

void checkSettings(const TrainingSettings& settings)
{
    if (settings.classifier != ClassifierKind::M5 &&
        settings.frontEnd.features == FeatureKind::Waveform)
        throw Error("Only M5 supports the value waveform for \"features\".",
                    "Set \"features\" to mfcc or cochlea.");
    if (isContinuous(settings) && settings.frontEnd.features != FeatureKind::Mfcc)
        throw Error("The fit ctc supports only the value mfcc for \"features\".",
                    "Set \"features\" to mfcc, or use the preset best.");
    if (settings.passCount > 1 && settings.classifier == ClassifierKind::Stno &&
        !usesGradientDescent(settings))
        throw Error(std::format("The value {} for \"passes\" requires fitting by gradient.",
                                settings.passCount),
                    "Set \"passes\" to 1, or use the preset best.");
    if (settings.passCount > 1 && settings.classifier == ClassifierKind::Stno &&
        settings.nodeCount > maxMultiPassNodeCount)
        throw Error(
            std::format("The value {} for \"nodes\" exceeds the limit of {} for multiple passes.",
                        settings.nodeCount, maxMultiPassNodeCount),
            "Reduce \"nodes\", or set \"passes\" to 1.");
    if (settings.classifier == ClassifierKind::Stno && usesGradientDescent(settings) &&
        settings.device.feedback != 0)
        throw Error("Fitting masks by gradient requires a device without feedback.",
                    "Set \"feedback\" to 0, or use the preset quick or thesis.");
}

TrainingSettings selectPreset(std::span<const Clip> clips, TrainingSettings settings)
{
    if (const auto clip = std::ranges::find_if(clips, &Clip::hasSeveralWords);
        clip != clips.end()) {
        if (settings.preset != TrainingPreset::Thesis)
            settings = replacePreset(settings, TrainingPreset::Continuous);
        if (!isContinuous(settings))
            throw Error(std::format("The transcript of \"{}\" has several words, which only the "
                                    "classifier stno with the fit ctc can learn.",
                                    clip->file.string()),
                        "Use the preset continuous.");
    }
    return settings;
}

TrainingSettings resolveSettings(const DataSet& dataSet, TrainingSettings settings)
{
    collectTrainingLabels(dataSet.clips);
    settings = selectPreset(dataSet.clips, std::move(settings));
    checkSettings(settings);
    if (!dataSet.negatives.empty() && !usesGradientDescent(settings))
        throw Error("Negative examples (--other) require a model fitted by gradient.",
                    "Use the preset best.");
    FrontEndSettings& frontEnd = settings.frontEnd;
    if (settings.classifier == ClassifierKind::M5) {
        frontEnd.features = FeatureKind::Waveform;
        frontEnd.denoises = false;
    }
    if (frontEnd.rateHz == 0)
        frontEnd.rateHz = findCommonRateHz(dataSet.clips);
    return settings;
}

TrainingData loadTrainingData(const DataSet& dataSet, const TrainingSettings& settings,
                              const Job& job)
{
    const TrainingSettings resolved = resolveSettings(dataSet, settings);
    const FrontEnd frontEnd(resolved.frontEnd);
    return {resolved, loadCorpus(dataSet.clips, frontEnd, job),
            loadCorpus(dataSet.negatives, frontEnd, job),
            loadCorpus(dataSet.background, frontEnd, job)};
}

TrainingResult trainModel(const TrainingData& data, const ExampleRefs& examples, const Job& job,
                          const ReservoirNodeFactory& makeNode)
{
    const TrainingSettings& settings = data.settings;
    const FrontEnd frontEnd(settings.frontEnd);
    Model model{.settings = settings,
                .labels = collectTrainingLabels(getClips(examples)),
                .clipCount = static_cast<int>(examples.size())};
    const FittingTask task{settings,
                           frontEnd,
                           model.labels,
                           examples,
                           job,
                           data.negatives.getExampleRefs(),
                           data.background.getExampleRefs()};

    const bool hasReservoir = settings.classifier == ClassifierKind::Stno;
    FitResult fit = isContinuous(settings) ? fitContinuousModel(task)
                    : usesGradientDescent(settings)
                        ? fitGradientModel(task)
                        : fitRidgeModel(task, hasReservoir, settings.rejects, makeNode);
    model.network = std::move(fit.network);

    ExampleRefs singleWords = examples;
    std::erase_if(singleWords,
                  [](const TrainingExample* example) { return example->clip.hasSeveralWords(); });
    if (hasReservoir && collectLabels(getClips(singleWords)) == model.labels)
        model.baseline = fitRidgeModel({settings, frontEnd, model.labels, singleWords, job}, false,
                                       false, makeSoftwareNode)
                             .network;
    return {std::move(model), std::move(fit.curve), fit.penalty};
}

std::vector<std::string> FittingTask::listClasses() const
{
    std::vector<std::string> classes = labels;
    for (const std::string& label : collectLabels(getClips(negatives)))
        if (!std::ranges::contains(classes, label))
            classes.push_back(label);
    return classes;
}

nn::Batch FittingTask::computeOutputs(std::span<const nn::Layer> layers,
                                      std::span<const TrainingExample* const> subset,
                                      const ReservoirNodeFactory& makeNode) const
{
    std::vector<nn::Batch> outputs(subset.size());
    parallelFor(std::ssize(subset), [&](Index i) {
        job.throwIfCancelled();
        const auto node = makeNode(settings.device);
        outputs[i] = nn::runLayers(layers, frontEnd.computeFeatures(subset[i]->spectrum).frames,
                                   {settings.device, node.get()});
    });
    return nn::concatenateBatches(outputs);
}

ExampleRefs FittingTask::sampleExamples(std::size_t count) const
{
    ExampleRefs subset = examples;
    RandomGenerator(settings.seed).shuffleRange(subset);
    subset.resize(std::min(count, subset.size()));
    return subset;
}

nn::FrameStack FittingTask::makeContextLayer() const
{
    return {settings.contextFrameCount,
            std::max(1, static_cast<int>(std::lround(contextSpacingS / frontEnd.getHopSeconds())))};
}

double computeAccuracy(const Matrix& scores, const std::vector<int>& labels, Index columnCount)
{
    double correctCount = 0;
    for (Index row = 0; row < scores.rows(); ++row)
        correctCount += nn::findArgmax(scores.row(row).head(columnCount)) == labels[row] ? 1 : 0;
    return correctCount / static_cast<double>(scores.rows());
}

} // namespace oscilab::speech
