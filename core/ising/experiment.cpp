#include "core/ising/experiment.h"

#include "core/base/numbers.h"
#include "core/io/document_reader.h"
#include "core/ising/graph_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <limits>
#include <set>

namespace oscilab {
namespace {

bool isMaxCutProblem(const GraphConfig& config)
{
    return config.solver.problem == ising::Problem::MaxCut;
}

ising::GraphFile makeGraph(const GraphConfig& config)
{
    using enum GraphConfig::Topology;
    if (!config.graphPath.empty())
        return ising::readGraphFile(config.graphPath, config.table);
    if (config.topology == Drawn)
        return {config.drawnGraph};
    ising::Graph graph =
        config.topology == Random
            ? ising::generateRandomGraph(config.vertexCount, config.meanDegree, config.graphSeed)
            : ising::generateLattice(config.topology == Square       ? ising::Lattice::Square
                                     : config.topology == Triangular ? ising::Lattice::Triangular
                                                                     : ising::Lattice::Torus,
                                     config.vertexCount);
    if (config.hasRandomSigns)
        ising::randomiseSigns(graph, config.graphSeed);
    return {std::move(graph)};
}

/// At most 40 bins, of a whole width if the values are whole.
Curve makeHistogram(const std::vector<double>& values)
{
    constexpr double maxBinCount = 40;
    const auto [low, high] = std::ranges::minmax(values);
    const bool isWhole =
        std::ranges::all_of(values, [](double value) { return value == std::round(value); });
    const double width = isWhole || high == low ? std::floor((high - low) / maxBinCount) + 1
                                                : (high - low) / (maxBinCount - 1);
    std::vector<float> counts(std::lround((high - low) / width) + 4);
    for (const double value : values)
        ++counts[std::lround((value - low) / width) + 1];
    return Curve::fromUniformSamples("replicas", std::move(counts), low - 1.5 * width, width,
                                     Curve::Style::Steps);
}

} // namespace

Settings GraphConfig::getGeneratorSettings()
{
    Settings all{
        {{"topology", "Topology", "",
          "Random edges, a square or a triangular lattice, a square lattice whose sides are joined "
          "(torus), or a drawing."},
         topology,
         {"random", "square", "triangular", "torus", "drawn"}},
        {{"vertices", "Vertices", "",
          "The number of vertices; a lattice takes the nearest rectangle.", false, 4, 10000},
         vertexCount,
         2,
         ising::maxVertexCount},
        {{"degree", "Mean degree", "", "The mean number of edges at a vertex.", false, 1, 20},
         meanDegree,
         0,
         2000},
        {{"signed", "Random signs", "", "Give each edge the weight 1 or -1, as in a spin glass."},
         hasRandomSigns},
        {{"graph-seed", "Graph seed", "", "The seed of the random edges and signs.", true},
         graphSeed,
         0,
         std::numeric_limits<int>::max()}};
    addCondition(all, {"vertices", "signed"}, "with a generated graph",
                 [this] { return topology != Topology::Drawn; });
    addCondition(all, {"degree"}, "with the topology random",
                 [this] { return topology == Topology::Random; });
    addCondition(all, {"graph-seed"}, "with random edges or signs", [this] {
        return topology == Topology::Random || (topology != Topology::Drawn && hasRandomSigns);
    });
    return withCondition(std::move(all), "without a graph file",
                         [this] { return graphPath.empty(); });
}

Settings GraphConfig::getSolverSettings()
{
    return concatSettings(
        {describeSettings(solver),
         {Setting({"target", "Target cut", "",
                   "The cut that counts as success; 0 is the best that a replica finds.", true},
                  targetCut, 0, 1e15)
              .withCondition("with the problem maxcut",
                             [this] { return isMaxCutProblem(*this); })}});
}

Settings GraphConfig::getSettings()
{
    return concatSettings(
        {{{{"graph", "Graph", "",
            "A Gset, DIMACS or Matrix Market file, an edge list, or an adjacency matrix."},
           graphPath}},
         withCondition(describeSettings(table), "with a graph file",
                       [this] { return !graphPath.empty(); }),
         getGeneratorSettings(),
         getSolverSettings()});
}

std::vector<MetricDescriptor> GraphConfig::getMetrics() const
{
    return {isMaxCutProblem(*this) ? MetricDescriptor{"cut", "Cut"}
                                   : MetricDescriptor{"conflicts", "Conflicts"},
            {"mean", "Mean over the replicas"},
            {"deviation", "Standard deviation"},
            {"success_rate", "Replicas that reach the target", true},
            {"steps_to_target", "Steps to the target"},
            {"vertices", "Vertices"},
            {"edges", "Edges"}};
}

Json GraphConfig::getContent() const
{
    Json content = Json::object();
    if (topology != Topology::Drawn || !graphPath.empty())
        return content;
    content["vertices"] = content["edges"] = Json::array();
    for (const auto [x, y] : drawnGraph.positions)
        content["vertices"].push_back({std::round(x * 1e3) / 1e3, std::round(y * 1e3) / 1e3});
    for (const ising::Edge& edge : drawnGraph.edges)
        content["edges"].push_back({edge.from + 1, edge.to + 1});
    return content;
}

void GraphConfig::setContent(const Json& content)
{
    if (content.empty())
        return;
    const DocumentReader reader(content, "content", {"vertices", "edges"});
    drawnGraph = {};
    for (const auto [x, y] : reader.getValue<std::vector<std::array<float, 2>>>("vertices")) {
        if (++drawnGraph.vertexCount > maxDrawnVertexCount || std::min(x, y) < 0 ||
            std::max(x, y) > 1)
            reader.throwKeyError(
                "vertices",
                std::format("must be at most {} points in the unit square", maxDrawnVertexCount));
        drawnGraph.positions.push_back({x, y});
    }
    std::set<std::pair<int, int>> pairs;
    for (const auto ends : reader.getValue<std::vector<std::array<int, 2>>>("edges")) {
        const auto [low, high] = std::ranges::minmax(ends);
        if (low < 1 || low == high || high > drawnGraph.vertexCount ||
            !pairs.emplace(low, high).second)
            reader.throwKeyError("edges", "must be distinct pairs of different vertices, from 1");
        drawnGraph.edges.push_back({ends[0] - 1, ends[1] - 1});
    }
}

std::vector<std::string> GraphConfig::getStageKeys() const
{
    GraphConfig copy = *this;
    return {
        makeCacheKey(concatSettings({copy.getGeneratorSettings(), describeSettings(copy.table)}),
                     {graphPath}) +
        serialiseJson(getContent())};
}

void GraphConfig::applyBoardDefaults()
{
    solver.solver = ising::SolverKind::Digital;
    solver.stepCount = 200;
}

GraphResult run(const GraphConfig& config, const Backend& backend, const Job& job,
                const RunOptions& options)
{
    if (config.solver.solver != ising::SolverKind::Digital)
        backend.requireSoftware("A solver other than digital");
    const auto file = options.cache->getOrCompute("graph", config.getStageKeys()[0],
                                                  [&] { return makeGraph(config); });
    GraphResult result{{file, &file->graph},
                       file->description,
                       ising::solveGraph(file->graph, config.solver, *backend.makeOnnEngine(), job,
                                         options.includesDetails)};
    const std::vector<double>& objectives = result.solution.replicaObjectives;
    if (isMaxCutProblem(config))
        result.target = config.targetCut > 0 ? config.targetCut : std::ranges::max(objectives);
    const auto reachesTarget = [&](double objective, double tolerance) {
        return isMaxCutProblem(config) ? objective >= result.target - tolerance : objective == 0;
    };
    const auto successCount = std::ranges::count_if(objectives, [&](double objective) {
        return reachesTarget(objective, 1e-12 * std::abs(result.target));
    });
    result.successFraction =
        static_cast<double>(successCount) / static_cast<double>(objectives.size());
    // A checkpoint's sum has single precision, so the last one stands in if it falls just short.
    for (const ising::Checkpoint& checkpoint : result.solution.checkpoints)
        if (successCount > 0 && !result.targetCheckpoint &&
            (reachesTarget(checkpoint.bestObjective, 0) ||
             checkpoint.bestObjective == result.solution.checkpoints.back().bestObjective))
            result.targetCheckpoint = checkpoint;
    return result;
}

GraphFigures makeGraphFigures(const GraphConfig& config, const GraphResult& result)
{
    const ising::Solution& solution = result.solution;
    const auto makeCurve = [&](std::string name, const auto& getValue) {
        Curve curve{std::move(name)};
        for (const ising::Checkpoint& checkpoint : solution.checkpoints) {
            curve.x.push_back(static_cast<double>(checkpoint.stepCount));
            curve.y.push_back(static_cast<float>(std::invoke(getValue, checkpoint)));
        }
        return curve;
    };
    const std::string quantity = isMaxCutProblem(config) ? "Cut" : "Conflicts";
    GraphFigures figures{
        {quantity,
         "Step",
         quantity,
         {makeCurve("best so far", &ising::Checkpoint::bestObjective),
          makeCurve("mean of the replicas", &ising::Checkpoint::meanObjective)}},
        {"Schedule",
         "Step",
         solution.noiseTitle,
         {makeCurve("noise", [](const ising::Checkpoint& point) { return point.controls.noise; })}},
        {"Distribution over the replicas",
         quantity,
         "Replicas",
         {makeHistogram(solution.replicaObjectives)}}};
    // The random start would take most of the axis.
    for (Curve& curve : figures.objective.curves)
        curve.y.front() = curve.y.size() > 2 ? NAN : curve.y.front();
    if (solution.checkpoints.back().controls.locking > 0)
        figures.schedule.curves.push_back(makeCurve(
            "locking", [](const ising::Checkpoint& point) { return point.controls.locking; }));
    return figures;
}

ExperimentResult summariseResult(const GraphConfig& config, const GraphResult& graphResult,
                                 const RunOptions& options)
{
    const ising::Graph& graph = *graphResult.graph;
    const ising::Solution& solution = graphResult.solution;
    const Eigen::Map<const Eigen::ArrayXd> objectives(solution.replicaObjectives.data(),
                                                      std::ssize(solution.replicaObjectives));
    ExperimentResult result{
        {{config.getMetrics()[0].key, solution.objective},
         {"mean", objectives.mean()},
         {"deviation", std::sqrt((objectives - objectives.mean()).square().mean())},
         {"success_rate", graphResult.successFraction},
         {"vertices", graph.vertexCount},
         {"edges", graph.edges.size()}}};
    if (graphResult.targetCheckpoint)
        result.values["steps_to_target"] =
            static_cast<double>(graphResult.targetCheckpoint->stepCount);
    result.summary =
        isMaxCutProblem(config)
            ? std::format("A cut of {:.10g}, in a total weight of {:.10g}.", solution.objective,
                          graph.computeTotalWeight())
            : std::format("With {} colours, {:.0f} of {} edges conflict.",
                          config.solver.colourCount, solution.objective, graph.edges.size());
    if (!graphResult.fileDescription.empty())
        result.summary += ' ' + graphResult.fileDescription;
    if (!options.includesDetails)
        return result;

    auto [objective, schedule, distribution] = makeGraphFigures(config, graphResult);
    result.figures = {std::move(objective), std::move(schedule), std::move(distribution)};
    result.arrays["replicas"] = objectives.cast<float>().matrix();
    result.arrays["labels"] =
        Eigen::Map<const Eigen::VectorX<std::uint8_t>>(solution.labels.data(), graph.vertexCount)
            .cast<float>();
    if (!graph.vertexNames.empty())
        result.labelLists["vertices"] = graph.vertexNames;
    if (!graph.edges.empty())
        result.arrays["edges"] =
            Matrix::NullaryExpr(std::ssize(graph.edges), 3, [&](Index row, Index column) {
                const auto [from, to, weight] = graph.edges[row];
                return static_cast<float>(column == 0 ? from : column == 1 ? to : weight);
            });
    return result;
}

} // namespace oscilab
