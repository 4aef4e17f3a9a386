#pragma once

#include "core/experiment/lab.h"
#include "core/io/table/table.h"
#include "core/ising/generators.h"
#include "core/ising/solver.h"

#include <optional>

namespace oscilab {

/// Max-cut or colouring of a graph, as on the Graphs page.
struct GraphConfig {
    static constexpr auto kind = "graph";
    static constexpr int maxDrawnVertexCount = 200;

    enum class Topology { Random, Square, Triangular, Torus, Drawn };

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;
    Json getContent() const;
    void setContent(const Json& content);
    std::vector<std::string> getStageKeys() const;
    void applyBoardDefaults();

    /// The settings that choose a graph when there is no file.
    Settings getGeneratorSettings();
    /// Those of the solver, and the target.
    Settings getSolverSettings();

    Path graphPath;
    TableOptions table;
    Topology topology = Topology::Random;
    int vertexCount = 60;
    double meanDegree = 4;
    bool hasRandomSigns = false;
    int graphSeed = 1;
    ising::Graph drawnGraph = ising::makePetersenGraph();

    ising::SolverSettings solver;
    double targetCut = 0; ///< 0 is the best cut that a replica finds
};

struct GraphResult {
    std::shared_ptr<const ising::Graph> graph;
    std::string fileDescription;
    ising::Solution solution;
    double target = 0;                                 ///< a cut, or no conflict
    double successFraction = 0;                        ///< of the replicas, that reach the target
    std::optional<ising::Checkpoint> targetCheckpoint; ///< the first at which one has
};

GraphResult run(const GraphConfig& config, const Backend& backend, const Job& job,
                const RunOptions& options = {});
ExperimentResult summariseResult(const GraphConfig& config, const GraphResult& graphResult,
                                 const RunOptions& options = {});

struct GraphFigures {
    Figure objective;
    Figure schedule;
    Figure distribution;
};

GraphFigures makeGraphFigures(const GraphConfig& config, const GraphResult& result);

} // namespace oscilab
