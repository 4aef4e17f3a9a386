#include "core/nn/trainer.h"
#include "core/speech/augmentation.h"
#include "core/speech/calibration.h"
#include "core/speech/fitting.h"
#include "core/speech/splits.h"
#include "core/speech/utterance_synthesiser.h"

#include <algorithm>
#include <map>

namespace oscilab::speech {
namespace {

/// A small data set is repeated up to this many examples per epoch, since convergence needs a
/// minimum number of steps regardless of the clip count.
constexpr Index minEpochSize = 384;
constexpr float minPrior = 0.1F;
constexpr std::size_t examplesPerNonSpeech = 12;
/// For this fraction of the epochs, the held-out examples are used for validation and then for
/// calibration; afterwards they are added to the training set.
constexpr double validationEpochFraction = 0.8;

nn::TrainingSchedule makeSchedule(ClassifierKind classifier)
{
    if (classifier != ClassifierKind::Stno)
        return {.learningRate = 1e-2};
    return {.learningRate = 4e-3,
            .weightDecay = 0.2,
            .hiddenWeightMethod = nn::Optimiser::Method::Orthogonal};
}

Device makeTrainingDevice(const TrainingSettings& settings)
{
    Device device = settings.device;
    device.readoutSnrDb = std::min(device.readoutSnrDb, settings.trainingSnrDb);
    return device;
}

/// The examples and class indices of one epoch. A null example denotes generated non-speech.
using EpochExamples = std::vector<std::pair<const TrainingExample*, int>>;

/// Appends `examples` repeatedly until at least `minCount` have been added.
void appendExamples(EpochExamples& epochExamples, const ExampleRefs& examples,
                    const std::vector<std::string>& classes, Index minCount)
{
    const std::vector<int> labels = getLabelIndices(examples, classes);
    const std::size_t end = epochExamples.size() + minCount;
    do {
        for (std::size_t i = 0; i < examples.size(); ++i)
            epochExamples.emplace_back(examples[i], labels[i]);
    } while (epochExamples.size() < end && !examples.empty());
}

/// For each data set, the frequency of each label relative to the mean. Adjusting for these priors
/// prevents a bias towards frequent labels, or towards labels that correlate with a data set's
/// microphones.
std::map<int, RowVector> computeSourcePriors(const FittingTask& task, Index outputCount)
{
    const Index labelCount = std::ssize(task.labels);
    const std::vector<int> labels = getLabelIndices(task.examples, task.labels);
    std::map<int, RowVector> priors;
    for (std::size_t i = 0; i < labels.size(); ++i)
        priors.try_emplace(task.examples[i]->clip.sourceIndex, RowVector::Zero(outputCount))
            .first->second[labels[i]] += 1;
    for (auto& [source, prior] : priors) {
        prior = minPrior + prior.array() * (1 - minPrior) * labelCount / prior.sum();
        prior.tail(outputCount - labelCount).setOnes();
    }
    return priors;
}

} // namespace

FitResult fitGradientModel(const FittingTask& task)
{
    const TrainingSettings& settings = task.settings;
    std::optional<SpectrumAugmenter> augmenter;
    if (settings.augments && settings.frontEnd.features == FeatureKind::Mfcc)
        augmenter.emplace(task.frontEnd, task.examples, task.backgrounds);

    // The last output is for generated non-speech.
    const std::vector<std::string> classes = task.listClasses();
    const Index outputCount = std::ssize(classes) + (augmenter ? 1 : 0);
    const std::map<int, RowVector> priors = computeSourcePriors(task, outputCount);
    FitResult fit{makeUntrainedNetwork(task, outputCount)};

    const auto buildEpoch = [&](const ExampleRefs& examples) {
        EpochExamples epochExamples;
        appendExamples(epochExamples, examples, classes, minEpochSize);
        if (augmenter)
            epochExamples.insert(epochExamples.end(), epochExamples.size() / examplesPerNonSpeech,
                                 {nullptr, static_cast<int>(classes.size())});
        appendExamples(epochExamples, task.negatives, classes, 0);
        return epochExamples;
    };
    const DataSplit split = makeValidationSplit(task.examples, 10);
    const std::vector<int> heldOutLabels = getLabelIndices(split.heldOut, task.labels);
    EpochExamples epochExamples = buildEpoch(split.training);
    const auto makeExample = [&](Index index, RandomGenerator& random) {
        const auto [sourceExample, label] = epochExamples[index];
        Matrix spectrum = !augmenter ? sourceExample->spectrum
                          : sourceExample
                              ? augmenter->augmentSpectrum(sourceExample->spectrum, random)
                              : augmenter->generateNonSpeech(random);
        const auto prior =
            sourceExample ? priors.find(sourceExample->clip.sourceIndex) : priors.end();
        return nn::LabelledExample{task.frontEnd.computeFeatures(std::move(spectrum)).frames, label,
                                   prior != priors.end() ? prior->second
                                                         : RowVector::Ones(outputCount)};
    };

    nn::Trainer trainer(fit.network, makeTrainingDevice(settings),
                        makeSchedule(settings.classifier), settings.seed);
    const int validationEpochCount =
        std::max(1, static_cast<int>(validationEpochFraction * settings.epochCount));
    Calibration calibration;
    for (int epoch = 0; epoch < settings.epochCount; ++epoch) {
        if (epoch == validationEpochCount)
            epochExamples = buildEpoch(task.examples);
        const nn::EpochResult result = trainer.runEpoch(std::ssize(epochExamples), makeExample,
                                                        epoch, settings.epochCount, task.job);
        fit.curve.push_back({epoch + 1.0, result.accuracy, NAN});
        if (epoch >= validationEpochCount || split.heldOut.empty())
            continue;
        const Matrix scores = task.computeOutputs(fit.network, split.heldOut).values;
        fit.curve.back().heldOutAccuracy =
            computeAccuracy(scores, heldOutLabels, std::ssize(task.labels));
        if (epoch + 1 == validationEpochCount)
            calibration = fitCalibration(scores, heldOutLabels);
    }
    scaleOutputLayer(fit.network, calibration.inverseTemperature);
    return fit;
}

FitResult fitContinuousModel(const FittingTask& task)
{
    const TrainingSettings& settings = task.settings;
    constexpr Index minUtteranceCount = 1024; // per epoch
    const UtteranceSynthesiser synthesiser(task);
    std::vector<nn::Batch> sample(128);
    RandomGenerator sampleRandom(settings.seed, 2);
    std::ranges::generate(sample,
                          [&] { return synthesiser.generateExample(1, sampleRandom).input; });
    FitResult fit{makeUntrainedStreamNetwork(task, nn::concatenateBatches(sample).values,
                                             synthesiser.getClassCount())};

    const nn::TrainingSchedule schedule{.batchSize = 32,
                                        .shardSize = 8,
                                        .learningRate = 8e-3,
                                        .weightDecay = 0.05,
                                        .hiddenWeightMethod = nn::Optimiser::Method::Orthogonal};
    nn::Trainer trainer(fit.network, makeTrainingDevice(settings), schedule, settings.seed);
    const auto makeExample =
        [&, frameStride = nn::computeFrameStride(fit.network)](Index, RandomGenerator& random) {
            return synthesiser.generateExample(frameStride, random);
        };
    Index wordCount = 0;
    for (const TrainingExample* example : task.examples)
        wordCount += std::ssize(example->clip.getWords());
    for (int epoch = 0; epoch < settings.epochCount; ++epoch) {
        const nn::EpochResult result =
            trainer.runEpoch(std::max(minUtteranceCount, wordCount / wordsPerUtterance),
                             makeExample, epoch, settings.epochCount, task.job);
        fit.curve.push_back({epoch + 1.0, result.accuracy, NAN});
    }
    return fit;
}

} // namespace oscilab::speech
