#include "core/speech/enrolment.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/speech/augmentation.h"
#include "core/speech/fitting.h"
#include "core/speech/utterance_synthesiser.h"

#include <algorithm>
#include <format>
#include <functional>

namespace oscilab::speech {
namespace {

constexpr Index maxEnrolmentExampleCount = 400; // the clips plus augmented copies
constexpr int enrolmentStepCount = 200;
constexpr int streamEnrolmentStepCount = 50; // each costs a forward-backward pass
/// Prior variance of the correction, in logits for a state of RMS norm.
constexpr float correctionVariance = 6;

/// The inputs of the readout, and the gradient of the summed loss with respect to its outputs.
struct ReadoutProblem {
    nn::Batch states;
    std::function<void(Matrix& probabilities)> subtractTargets;
};

ReadoutProblem makeWordProblem(const Model& model, const FittingTask& task,
                               const ReservoirNodeFactory& makeNode)
{
    Corpus corpus;
    for (const TrainingExample* example : task.examples)
        corpus.examples.push_back(*example);
    if (task.frontEnd.getSettings().features == FeatureKind::Mfcc) {
        const SpectrumAugmenter augmenter(task.frontEnd, task.examples);
        RandomGenerator random(task.settings.seed);
        while (std::ssize(corpus.examples) + std::ssize(task.examples) <= maxEnrolmentExampleCount)
            for (const TrainingExample* example : task.examples)
                corpus.examples.push_back(
                    {example->clip, augmenter.augmentSpectrum(example->spectrum, random)});
    }
    const ExampleRefs examples = corpus.getExampleRefs();
    return {task.computeOutputs(std::span(model.network).first(model.network.size() - 1), examples,
                                makeNode),
            [labels = getLabelIndices(examples, model.labels)](Matrix& probabilities) {
                for (Index row = 0; row < probabilities.rows(); ++row)
                    probabilities(row, labels[row]) -= 1;
            }};
}

ReadoutProblem makeStreamProblem(const Model& model, const FittingTask& task,
                                 const ReservoirNodeFactory& makeNode)
{
    constexpr Index utteranceCount = maxEnrolmentExampleCount / wordsPerUtterance;
    const UtteranceSynthesiser synthesiser(task);
    const auto layers = std::span(model.network).first(model.network.size() - 1);
    const auto nonWordClass =
        static_cast<int>(std::get<nn::DenseLayer>(model.network.back()).bias.cols() - 2);
    std::vector<nn::Batch> states(utteranceCount);
    std::vector<std::vector<nn::CtcSymbol>> targets(utteranceCount);
    parallelFor(utteranceCount, task.job, "Adapting", [&](Index index) {
        RandomGenerator random(task.settings.seed, index);
        nn::LabelledExample example =
            synthesiser.generateExample(nn::computeFrameStride(layers), random);
        states[index] = nn::runLayers(layers, std::move(example.input),
                                      {task.settings.device, makeNode(task.settings.device).get()});
        targets[index] = example.symbols.value_or(std::vector<nn::CtcSymbol>());
        for (nn::CtcSymbol& symbol : targets[index])
            symbol.classIndex =
                symbol.classIndex < std::ssize(model.labels) ? symbol.classIndex : nonWordClass;
    });
    nn::Batch allStates = nn::concatenateBatches(states);
    auto subtractTargets = [targets, offsets = allStates.sequenceOffsets](Matrix& probabilities) {
        for (std::size_t index = 0; index < targets.size(); ++index) {
            auto rows =
                probabilities.middleRows(offsets[index], offsets[index + 1] - offsets[index]);
            rows -= nn::alignCtcTarget(rows, targets[index]).occupancy;
        }
    };
    return {std::move(allStates), std::move(subtractTargets)};
}

} // namespace

Model enrolSpeaker(Model model, const ExampleRefs& originals, const Job& job,
                   const ReservoirNodeFactory& makeNode)
{
    const std::vector<std::string> enrolmentLabels = collectLabels(getClips(originals));
    for (const std::string& label : model.labels)
        if (!std::ranges::contains(enrolmentLabels, label))
            throw Error(std::format("The enrolment data has no clip with the label \"{}\".", label),
                        "Record every label two or three times.");
    for (const std::string& label : enrolmentLabels)
        if (!std::ranges::contains(model.labels, label))
            throw Error(std::format("The label \"{}\" is not in the model's vocabulary.", label),
                        "Exclude the clips with that label, or train a new model.");

    const FrontEnd frontEnd(model.settings.frontEnd);
    const FittingTask task{model.settings, frontEnd, model.labels, originals, job};
    const bool isStream = isContinuous(model.settings);
    if (!isStream && std::ranges::any_of(getClips(originals), &Clip::hasSeveralWords))
        throw Error("Only a continuous model can be adapted to transcripts of several words.",
                    "Record each word separately.");
    const auto [states, subtractTargets] = isStream ? makeStreamProblem(model, task, makeNode)
                                                    : makeWordProblem(model, task, makeNode);
    const Matrix baseScores = nn::runLayers(std::span(model.network).last(1), states, {}).values;

    // Minimises the loss + |correction|^2 / (2 variance) by gradient descent with momentum.
    // The states are centred so that the correction adds no bias between labels, or between labels
    // and non-speech classes.
    const RowVector centre = states.values.colwise().mean();
    Matrix centred = states.values.rowwise() - centre;
    const float rmsNorm = std::max(std::sqrt(centred.squaredNorm() / centred.rows()), 1e-20F);
    centred /= rmsNorm;
    const float weightDecay = 1 / (correctionVariance * static_cast<float>(originals.size()));
    Matrix correction = Matrix::Zero(centred.cols(), baseScores.cols());
    Matrix velocity = correction;
    for (int step = 0; step < (isStream ? streamEnrolmentStepCount : enrolmentStepCount); ++step) {
        Matrix errors = nn::computeSoftmax(baseScores + computeProduct(centred, correction));
        subtractTargets(errors);
        velocity =
            0.9F * velocity -
            computeProduct(centred.transpose(), errors) /
                static_cast<float>(states.getSequenceCount() * (isStream ? wordsPerUtterance : 1)) -
            weightDecay * correction;
        correction += 2 * velocity;
    }

    auto& readout = std::get<nn::DenseLayer>(model.network.back());
    readout.weights += correction / rmsNorm;
    readout.bias -= centre * correction / rmsNorm;
    return model;
}

} // namespace oscilab::speech
