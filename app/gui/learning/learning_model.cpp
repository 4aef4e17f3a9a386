#include "app/gui/learning/learning_model.h"

#include "hw/board/board_backend.h"

#include <algorithm>
#include <format>
#include <utility>

namespace oscilab::gui {
namespace {

/// A board reaches the goal well within this example count, which takes seconds on a simulated
/// board.
constexpr int maxBoardExampleCount = 4000;

/// The trainer declares divergence only after several consecutive curve points, so the weights of
/// an unfinished run can be unusable although `divergence` is not yet set.
void checkPartialWeights(const mlp::TrainingResult& result, const mlp::TrainingSettings& settings,
                         const Path& path)
{
    const bool isFinished = result.divergence || result.exampleCount >= settings.exampleCount;
    const double maxNmse = std::max(1.0, result.curve.front().heldOutNmse);
    if (!isFinished && result.getHeldOutNmse() > maxNmse && exists(path))
        throw Error(
            std::format("The unfinished training may be diverging (its held-out NMSE {:.3g} "
                        "exceeds {:.3g}), so \"{}\" was not replaced.",
                        result.getHeldOutNmse(), maxNmse, path.string()),
            "Let the training finish, or save under a new name.");
}

} // namespace

std::vector<std::string> LearningModel::listInactiveKeys() const
{
    MlpConfig config = config_;
    // `compare` is declared inactive because no other caller trains the comparison rules.
    return getInactiveKeys(omitSettings(config.getSettings(), {"compare"}));
}

double LearningModel::getEffectiveLearningRate() const
{
    return resolveLearningRate(config_.training.rule,
                               result_ ? result_->getPrimaryResult().network.getShape()
                                       : makeShape(config_.training, 1, 1));
}

void LearningModel::setBackend(const Backend& backend)
{
    const Backend previousBackend = std::exchange(backend_, backend);
    if (previousBackend.isOnBoard() == backend.isOnBoard() &&
        getBoard(previousBackend) == getBoard(backend)) {
        emit backendReconnected();
        return;
    }

    mlp::TrainingSettings& training = config_.training;
    const mlp::Preset previousPreset = training.rule.preset;
    if (backend.isOnBoard())
        config_.applyBoardDefaults();
    const bool hasPresetChanged = training.rule.preset != previousPreset;
    if (hasPresetChanged) {
        training.rule = {.preset = training.rule.preset, .delay = training.rule.delay};
        training.exampleCount = std::min(training.exampleCount, maxBoardExampleCount);
        config_.comparison = MlpConfig::ComparisonMode::DelaysAndSteps;
        config_.pipeline.design = mlp::PipelineSettings::Design::Core;
    }
    notifyConfigReplaced();
    if (hasPresetChanged)
        emit noticeRaised(
            tr("A board uses fixed-point arithmetic, so \"preset\" is now board."),
            tr("This preset is suitable for linear targets, and requires few examples."));
}

void LearningModel::openWeights(const Path& path)
{
    config_.weightsFile = path;
    notifyConfigReplaced();
}

MlpConfig LearningModel::makeTableConfig(const Path& path) const
{
    MlpConfig config = config_;
    mlp::TrainingSettings& training = config.training;
    training.task = mlp::TaskKind::Table;
    training.tablePath = path;
    training.targetTablePath.clear();
    training.inputColumns = training.targetColumns = training.targetSheet = "";
    training.tableOptions = {};
    return config;
}

void LearningModel::setConfig(MlpConfig config)
{
    config_ = std::move(config);
    notifyConfigReplaced();
}

void LearningModel::closeFiles()
{
    for (const Setting& setting : config_.getSettings())
        if (setting.getKind() == Setting::Kind::File)
            setting.setPaths({});
    if (config_.training.task == mlp::TaskKind::Table)
        config_.training.task = mlp::TaskKind::Dft;
    notifyConfigReplaced();
}

void LearningModel::openExperiment(const Experiment& experiment)
{
    try {
        config_ = loadConfig<MlpConfig>(experiment, backend_.isOnBoard());
    } catch (const Error& error) {
        emit errorOccurred(QString::fromStdString(error.getCause()),
                           QString::fromStdString(error.getRemedy()));
        return;
    }
    notifyConfigReplaced();
}

void LearningModel::notifyConfigReplaced()
{
    discardTraining();
    emit configReplaced();
}

void LearningModel::startTraining()
{
    discardTraining();
    trainedConfig_ = config_;
    trainedConfig_.trainsComparisons = true;
    trainingWorker_.runJob(
        [this, config = trainedConfig_, backend = backend_](const Job& job) {
            // The last progress report holds the final result.
            run(config, backend, job, {}, [&](const MlpResult& partialResult) {
                QMetaObject::invokeMethod(
                    this, [this, stopToken = job.stopToken,
                           result = std::make_shared<const MlpResult>(partialResult)] {
                        if (!stopToken.stop_requested())
                            setResult(result);
                    });
            });
        },
        [this] { isComplete_ = true; });
}

void LearningModel::discardTraining()
{
    trainingWorker_.cancelJobs();
    result_.reset();
    isComplete_ = false;
}

void LearningModel::setResult(const std::shared_ptr<const MlpResult>& result)
{
    const auto previousResult = std::exchange(result_, result);
    emit resultChanged();
    if (!previousResult)
        emit trainingStarted();
    const std::optional<Error>& divergence = result->getPrimaryResult().divergence;
    if (divergence && !(previousResult && previousResult->getPrimaryResult().divergence))
        emit noticeRaised(QString::fromStdString(divergence->getCause()),
                          QString::fromStdString(divergence->getRemedy()));
}

std::map<std::string, double> LearningModel::getMetricValues() const
{
    if (!result_)
        return {};
    MlpConfig config = trainedConfig_;
    config.pipeline = config_.pipeline; // changes without a new training
    return summariseResult(config, *result_, {.includesDetails = false}).values;
}

void LearningModel::saveWeights(const Path& path)
{
    if (!result_) {
        emit errorOccurred(tr("There are no trained weights to save."),
                           tr("Run a training in the Lab tab first."));
        return;
    }
    saveWorker_.runJob([path, config = trainedConfig_, result = result_](const Job&) {
        const mlp::TrainingSettings& settings = config.training;
        checkOutputPath(path, std::array{settings.tablePath, settings.targetTablePath});
        checkPartialWeights(result->getPrimaryResult(), settings, path);
        summariseResult(config, *result, {.includesDetails = false, .includesModel = true})
            .saveModel(path);
    });
}

} // namespace oscilab::gui
