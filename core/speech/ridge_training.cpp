#include "core/base/error.h"
#include "core/math/ridge.h"
#include "core/speech/calibration.h"
#include "core/speech/fitting.h"
#include "core/speech/non_words.h"
#include "core/speech/splits.h"

#include <algorithm>
#include <format>

namespace oscilab::speech {
namespace {

constexpr double driveRms = 0.5;                 // the response has its root at 0.23
constexpr double defaultPenalty = 0.3;           // used if there is no held-out set
constexpr double defaultInverseTemperature = 10; // used if there is no held-out set
constexpr std::size_t maxExhaustiveSearchSize =
    500; // up to this many examples, all penalties are tried
constexpr std::size_t scalingSampleSize = 256;
constexpr std::size_t maxHeldOutCount = 1000;

/// The layers before pooling: frame stacking and, if `withReservoir`, the mask and the oscillator.
nn::Network makeFrameLayers(const FittingTask& task, bool withReservoir,
                            const ReservoirNodeFactory& makeNode)
{
    nn::Network layers = makeInputLayers(task);
    if (!withReservoir)
        return layers;
    const bool isPooled = task.settings.fit != FitMethod::EachFrame;
    layers.emplace_back(makeRandomMask(task, layers));
    layers.emplace_back(nn::OscillatorLayer{.isolated = isPooled});
    if (isPooled)
        layers.emplace_back(nn::NormalisationLayer::fitToFrames(
            task.computeOutputs(layers, task.sampleExamples(48), makeNode).values));
    return layers;
}

/// One-hot targets: one row per row of `states`, with 1 at the label of its sequence, if it has
/// one.
Matrix makeOneHotTargets(const nn::Batch& states, const std::vector<int>& labels, Index labelCount)
{
    Matrix targets = Matrix::Zero(states.values.rows(), labelCount);
    for (Index s = 0; s < states.getSequenceCount(); ++s)
        if (labels[s] < labelCount)
            targets.block(states.sequenceOffsets[s], labels[s], states.getSequenceLength(s), 1)
                .setOnes();
    return targets;
}

/// The median of the held-out words' highest scores: 1, less the readout's shrinkage.
float computeTypicalScore(const Matrix& heldOutScores)
{
    if (heldOutScores.rows() == 0)
        return 0.5F;
    Eigen::VectorXf maxima = heldOutScores.rowwise().maxCoeff();
    std::ranges::sort(maxima);
    return maxima[maxima.size() / 2];
}

/// Appends the output that a word's score must exceed: 0.4 typicalScore + 0.45 (1 - s). Here s is
/// the sum of the outputs of `detector`, which is fitted to 1 for words and 0 for non-words. The
/// words' outputs are left as they are, so rejection does not change which word scores highest.
void addRejectionOutput(nn::DenseLayer& readout, const nn::DenseLayer& detector, float typicalScore)
{
    constexpr float typicalScoreWeight = 0.4F;
    constexpr float nonWordWeight = 0.45F;
    auto& [weights, bias] = readout;
    weights.conservativeResize(Eigen::NoChange, weights.cols() + 1);
    bias.conservativeResize(Eigen::NoChange, weights.cols());
    weights.rightCols(1) = -nonWordWeight * detector.weights.rowwise().sum();
    bias.rightCols(1).setConstant(typicalScoreWeight * typicalScore +
                                  nonWordWeight * (1 - detector.bias.sum()));
}

class RidgeTrainer {
public:
    /// `examples` are all that will be accumulated.
    RidgeTrainer(const FittingTask& task, const ExampleRefs& examples, nn::Network layers,
                 const ReservoirNodeFactory& makeNode)
        : task_(task),
          exampleCount_(examples.size()),
          makeNode_(makeNode),
          layers_(std::move(layers)),
          fitsFrames_(task.settings.fit == FitMethod::EachFrame)
    {
        layers_.emplace_back(nn::SegmentPool{fitsFrames_ ? 1 : task.settings.segmentCount});
        const Index featureCount =
            task.computeOutputs(layers_, task.sampleExamples(1), makeNode).values.cols();
        Index rowCount = 0;
        for (const TrainingExample* example : examples)
            rowCount += fitsFrames_ ? example->spectrum.rows() : 1;
        if (std::min(rowCount, featureCount) > maxReadoutDimension)
            throw Error(std::format("The readout has {} features and {} examples; the smaller of "
                                    "the two exceeds the limit of {}.",
                                    featureCount, rowCount, maxReadoutDimension),
                        "Reduce \"nodes\" or \"segments\".");
        ridge_.emplace(rowCount, featureCount, std::ssize(task.labels));
    }

    /// Processes `examples` in batches, so that only one batch of states is in memory.
    void accumulateExamples(std::span<const TrainingExample* const> examples)
    {
        const std::size_t batchSize =
            fitsFrames_ ? std::max(4, 50000 / task_.settings.nodeCount) : 768;
        for (std::size_t first = 0; first < examples.size(); first += batchSize) {
            task_.job.reportProgress("Training",
                                     static_cast<double>(accumulatedCount_) / exampleCount_);
            const auto batch =
                examples.subspan(first, std::min(batchSize, examples.size() - first));
            const nn::Batch states = task_.computeOutputs(
                std::span(layers_).first(layers_.size() - (fitsFrames_ ? 1 : 0)), batch, makeNode_);
            ridge_->addBatch(
                states.values,
                makeOneHotTargets(states,
                                  getLabelIndices({batch.begin(), batch.end()}, task_.labels),
                                  std::ssize(task_.labels)));
            accumulatedCount_ += batch.size();
        }
    }

    /// Caches the pooled states of the held-out `examples`, for computeHeldOutScores().
    void setHeldOutExamples(const ExampleRefs& examples)
    {
        heldOut_ = examples;
        heldOutStates_ = task_.computeOutputs(layers_, examples, makeNode_);
    }

    Matrix computeHeldOutScores(double& penalty) const
    {
        return nn::runLayers(nn::Network{solveReadout(penalty)}, heldOutStates_, {}).values;
    }

    void accumulateHeldOut()
    {
        if (fitsFrames_ || heldOut_.empty())
            return accumulateExamples(heldOut_);
        ridge_->addBatch(heldOutStates_.values,
                         makeOneHotTargets(heldOutStates_, getLabelIndices(heldOut_, task_.labels),
                                           std::ssize(task_.labels)));
    }

    /// Increases `penalty` until the system is solvable in single precision.
    nn::DenseLayer solveReadout(double& penalty) const
    {
        while (penalty < 1e4) {
            task_.job.throwIfCancelled();
            if (auto solution = ridge_->solveWeights(penalty))
                return {std::move(solution->weights), std::move(solution->bias)};
            penalty *= 10;
        }
        throw Error("The ridge system is singular: all clips produce the same state.",
                    "Check that the clips differ, and check the oscillator settings.");
    }

    nn::Network buildNetwork(double& penalty) const
    {
        nn::Network network = layers_;
        network.emplace_back(solveReadout(penalty));
        return network;
    }

private:
    const FittingTask& task_;
    std::size_t exampleCount_;
    const ReservoirNodeFactory& makeNode_;
    nn::Network layers_;
    bool fitsFrames_;
    std::optional<RidgeRegression> ridge_;
    std::size_t accumulatedCount_ = 0;
    ExampleRefs heldOut_;
    nn::Batch heldOutStates_;
};

} // namespace

nn::Network makeInputLayers(const FittingTask& task)
{
    auto scaling = nn::NormalisationLayer::fitToFrames(
        task.computeOutputs({}, task.sampleExamples(scalingSampleSize)).values);
    // For pooled fits the features are only partially standardised, since low-variance features are
    // mostly noise.
    if (task.settings.fit != FitMethod::EachFrame)
        scaling.scale = scaling.variance.array().pow(0.25F);
    return {scaling, task.makeContextLayer()};
}

nn::DenseLayer makeRandomMask(const FittingTask& task, const nn::Network& precedingLayers)
{
    const Matrix inputs =
        task.computeOutputs(precedingLayers, task.sampleExamples(scalingSampleSize)).values;
    const double inputRms = std::sqrt(inputs.cast<double>().squaredNorm() / inputs.rows());
    const auto gain = static_cast<float>(driveRms / std::max(inputRms, 1e-30));
    const int nodeCount = task.settings.nodeCount;
    RandomGenerator random(task.settings.seed);
    nn::DenseLayer mask{Matrix(inputs.cols(), nodeCount), Matrix::Zero(1, nodeCount)};
    for (float& weight : asSpan(mask.weights))
        weight = random.sampleBernoulli(0.5) ? gain : -gain;
    return mask;
}

FitResult fitRidgeModel(const FittingTask& task, bool withReservoir, bool rejects,
                        const ReservoirNodeFactory& makeNode)
{
    DataSplit split = makeValidationSplit(
        task.examples,
        static_cast<int>(std::max<std::size_t>(5, task.examples.size() / maxHeldOutCount)));
    const Corpus nonWords =
        rejects
            ? generateNonWords(task, std::clamp<std::size_t>(task.examples.size() / 4, 200, 2000))
            : Corpus();
    RandomGenerator(task.settings.seed).shuffleRange(split.training);
    ExampleRefs allExamples = split.training;
    allExamples.append_range(split.heldOut);
    allExamples.append_range(nonWords.getExampleRefs());
    RidgeTrainer trainer(task, allExamples, makeFrameLayers(task, withReservoir, makeNode),
                         makeNode);
    trainer.accumulateExamples(split.training);

    const bool searchesPenalty = task.settings.penalty == 0;
    FitResult fit{.penalty = searchesPenalty ? defaultPenalty : task.settings.penalty};
    Calibration best{defaultInverseTemperature, HUGE_VAL};
    Matrix bestScores;
    if (!split.heldOut.empty()) {
        // Tries the penalties in decreasing order, until the held-out loss increases.
        trainer.setHeldOutExamples(split.heldOut);
        const std::vector<int> labels = getLabelIndices(split.heldOut, task.labels);
        const std::vector penalties{1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001};
        for (double penalty : searchesPenalty ? penalties : std::vector{task.settings.penalty}) {
            const Matrix scores = trainer.computeHeldOutScores(penalty);
            fit.curve.push_back({penalty, NAN, computeAccuracy(scores, labels, scores.cols())});
            const Calibration calibration = fitCalibration(scores, labels);
            if (calibration.loss < best.loss) {
                best = calibration;
                bestScores = scores;
                fit.penalty = penalty;
            } else if (task.examples.size() > maxExhaustiveSearchSize) {
                break;
            }
        }
    }
    trainer.accumulateHeldOut();
    fit.network = trainer.buildNetwork(*fit.penalty);
    if (rejects) {
        trainer.accumulateExamples(nonWords.getExampleRefs());
        double penalty = *fit.penalty;
        addRejectionOutput(std::get<nn::DenseLayer>(fit.network.back()),
                           trainer.solveReadout(penalty), computeTypicalScore(bestScores));
    }
    scaleOutputLayer(fit.network, best.inverseTemperature);
    return fit;
}

} // namespace oscilab::speech
