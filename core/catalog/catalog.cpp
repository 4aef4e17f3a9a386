#include "core/catalog/catalog.h"

#include "core/base/text.h"
#include "core/data_lab/analyse.h"
#include "core/data_lab/classify.h"
#include "core/data_lab/forecast.h"
#include "core/io/json_file.h"
#include "core/ising/experiment.h"
#include "core/mlp/experiment.h"
#include "core/onn/experiment.h"
#include "core/reservoir_lab/experiment.h"
#include "core/reservoir_lab/instrument/device_fit.h"
#include "core/speech/recognition_experiment.h"
#include "core/speech/training_experiment.h"

#include <format>
#include <ranges>

namespace oscilab {
namespace {

template <LabConfig... Configs>
auto makeLabTable()
{
    return std::map<std::string, RunnerFactory (*)(bool)>{
        {Configs::kind, makeRunnerFactory<Configs>}...};
}

const auto& getLabs()
{
    static const auto labs =
        makeLabTable<AnalyseConfig, ClassifyConfig, DeviceFitConfig, ForecastConfig, GraphConfig,
                     MlpConfig, OnnConfig, ReservoirConfig, SpeechConfig, SpeechTrainingConfig>();
    return labs;
}

SavedRun recordRun(const Experiment& experiment, const Backend& backend, const Job& job,
                   const RunOptions& options, const auto& computeResult)
{
    const RunnerFactory factory = getRunnerFactory(experiment.kind, backend.getName());
    const auto runner = loadRunner(factory, experiment);
    std::vector<InputRecord> inputs;
    if (options.recordsInputs)
        inputs = recordInputs(*runner, listActiveFiles(*runner), job);
    SavedRun savedRun{expandExperiment(factory, experiment),
                      runner->getMetrics(),
                      computeResult(*runner),
                      backend.getName(),
                      OSCILAB_VERSION,
                      std::move(inputs)};
    savedRun.experiment.sweep = {};
    if (!experiment.migrationNotice.empty())
        savedRun.result.summary += ' ' + experiment.migrationNotice;
    return savedRun;
}

} // namespace

std::vector<std::string> listExperimentKinds()
{
    return getLabs() | std::views::keys | std::ranges::to<std::vector>();
}

RunnerFactory getRunnerFactory(const std::string& kind, const std::string& engineName)
{
    const auto lab = getLabs().find(kind);
    if (lab == getLabs().end())
        throw Error(std::format("Invalid value {} for the experiment's \"kind\".", kind),
                    std::format("Specify one of {}.", joinText(listExperimentKinds(), "|")));
    return lab->second(engineName != Backend::softwareName);
}

std::unique_ptr<ExperimentRunner> makeRunner(const Experiment& experiment)
{
    return loadRunner(getRunnerFactory(experiment.kind), experiment);
}

Experiment loadExperiment(const Path& path)
{
    Experiment experiment = readExperiment(path);
    withFileContext(path.string(), [&] { return makeRunner(experiment); });
    return experiment;
}

SavedRun runExperiment(const Experiment& experiment, const Backend& backend, const Job& job,
                       const RunOptions& options)
{
    return recordRun(experiment, backend, job, options, [&](const ExperimentRunner& runner) {
        return runner.computeResult(backend, job, options);
    });
}

SavedRun makeSavedRun(const Experiment& experiment, ExperimentResult result, const Backend& backend,
                      const Job& job, const RunOptions& options)
{
    return recordRun(experiment, backend, job, options,
                     [&](const ExperimentRunner&) { return std::move(result); });
}

SweepPlan makeSweepPlan(const Experiment& experiment, const std::string& engineName)
{
    return {getRunnerFactory(experiment.kind, engineName), experiment, engineName};
}

} // namespace oscilab
