#include "app/gui/graphs/graphs_model.h"

#include "core/ising/layout.h"

#include <utility>

namespace oscilab::gui {

GraphsModel::GraphsModel()
{
    connect(&worker_, &Worker::jobFailed, this, [this] { setLatestRun(nullptr); });
}

void GraphsModel::startRun()
{
    worker_.cancelJobs();
    emit runStarted();
    if (config_.graphPath.empty() && config_.topology == GraphConfig::Topology::Drawn &&
        config_.drawnGraph.vertexCount == 0)
        return setLatestRun(nullptr);
    worker_.runJob(
        [config = config_, backend = backend_, options = runOptions_](const Job& job) {
            GraphResult result = run(config, backend, job, options);
            auto positions = options.cache->getOrCompute("layout", config.getStageKeys()[0], [&] {
                return ising::computeLayout(*result.graph);
            });
            return std::make_shared<const CompletedRun>(config, backend.getName(),
                                                        std::move(result), std::move(positions));
        },
        [this](std::shared_ptr<const CompletedRun> completedRun) {
            setLatestRun(std::move(completedRun));
        });
}

void GraphsModel::setBackend(const Backend& backend)
{
    if (std::exchange(backend_, backend).isOnBoard() != backend.isOnBoard()) {
        const auto defaults = makeDefaultConfig<GraphConfig>(backend.isOnBoard()).solver;
        config_.solver.solver = defaults.solver;
        config_.solver.stepCount = defaults.stepCount;
    }
    startRun();
}

void GraphsModel::openGraph(const Path& path)
{
    config_.graphPath = path;
    config_.table = {};
    config_.targetCut = 0;
    startRun();
}

void GraphsModel::setDrawnGraph(const ising::Graph& graph)
{
    config_.drawnGraph = graph;
    startRun();
}

void GraphsModel::openExperiment(const Experiment& experiment)
{
    config_ = loadConfig<GraphConfig>(experiment, backend_.isOnBoard());
    startRun();
}

std::map<std::string, double> GraphsModel::getMetricValues() const
{
    if (!latestRun_)
        return {};
    return summariseResult(latestRun_->config, latestRun_->result, {.includesDetails = false})
        .values;
}

void GraphsModel::setLatestRun(std::shared_ptr<const CompletedRun> completedRun)
{
    latestRun_ = std::move(completedRun);
    emit resultChanged();
}

} // namespace oscilab::gui
