#include "app/gui/data/lab_model.h"

#include "core/catalog/catalog.h"

#include <utility>

namespace oscilab::gui {

LabModel::LabModel(const std::string& kind) : factory_(getRunnerFactory(kind)), runner_(factory_())
{
    connect(&runWorker_, &Worker::jobFailed, this, [this] {
        result_.reset();
        emit resultChanged();
    });
}

void LabModel::openExperiment(const Experiment& experiment)
{
    runWorker_.cancelJobs();
    fileWorker_.runJob([factory = factory_, experiment](
                           const Job&) { return std::shared_ptr(loadRunner(factory, experiment)); },
                       [this](std::shared_ptr<ExperimentRunner> runner) {
                           // The previous settings must outlive their forms.
                           const auto previousRunner = std::exchange(runner_, std::move(runner));
                           runOptions_.cache =
                               std::make_shared<StageCache>(); // a directory may have changed
                           emit settingsReplaced();
                           startRun();
                       });
}

void LabModel::startRun()
{
    runWorker_.cancelJobs();
    emit runStarted();
    runWorker_.runJob(
        [factory = factory_, experiment = getExperiment(), backend = backend_,
         options = runOptions_](const Job& job) {
            ExperimentResult result =
                loadRunner(factory, experiment)->computeResult(backend, job, options);
            result.arrays.clear();
            return result;
        },
        [this](ExperimentResult result) {
            result_ = std::move(result);
            emit resultChanged();
        });
}

void LabModel::saveModel(const Path& path)
{
    if (result_ && result_->saveModel)
        saveWorker_.runJob([save = result_->saveModel, path](const Job&) { save(path); });
}

} // namespace oscilab::gui
