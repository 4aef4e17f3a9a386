#include "core/base/random.h"
#include "core/io/json_file.h"
#include "core/ising/cluster_merge.h"
#include "core/ising/experiment.h"
#include "core/ising/layout.h"
#include "core/math/parallel.h"
#include "core/onn/software_engine.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <cmath>

namespace oscilab::testing {
namespace {

using namespace ising;

int multiplyFixedPoint(int a, int b)
{
    return (a * b + 16384) >> 15;
}

int wrapPhase(int phase)
{
    return static_cast<std::int16_t>(phase);
}

/// The scalar reference implementation of one sweep of one replica.
void sweepReference(const CouplingTable& table, const SweepParameters& parameters,
                    std::span<PhaseLanes> phases, int lane, std::uint64_t state)
{
    for (int vertex = 0, first = 0; vertex < std::ssize(phases);
         first = table.rows[vertex++].endIndex) {
        const CouplingTable::Row row = table.rows[vertex];
        const auto sumNeighbours = [&](const auto& computeTerm) {
            int sum = 0;
            for (int k = first; k < row.endIndex; ++k)
                sum += computeTerm(phases[table.couplings[k].vertex].values[lane],
                                   table.couplings[k].weight[0]);
            return sum;
        };
        const auto drawNoise = [&](const NoiseTable& samples) {
            return multiplyFixedPoint(samples[drawTableOffset(state) + lane],
                                      std::min(parameters.noise * row.noiseGain >> 12, 32767));
        };
        const auto countConflicts = [&](int slot) {
            return sumNeighbours([slot](int phase, int) { return phase == slot ? 128 : 0; });
        };
        const auto rectify = [](int phase) {
            return wrapPhase(std::abs(wrapPhase(phase + 16384)));
        };
        int phase = phases[vertex].values[lane];
        if (parameters.rule == UpdateRule::CoupledPhases) {
            const int torque = sumNeighbours([&](int other, int weight) {
                const int wave =
                    std::clamp(rectify(phase - other) - 16384, -couplingClip, couplingClip);
                return multiplyFixedPoint(weight, wave + 16384) - multiplyFixedPoint(weight, 16384);
            });
            phase += 4 * torque + drawNoise(getUniformTable()) +
                     multiplyFixedPoint(wrapPhase(rectify(2 * phase) - 16384), parameters.locking);
        } else if (parameters.rule == UpdateRule::MetropolisFlip) {
            const int cost = sumNeighbours([phase](int other, int weight) {
                return other == phase ? -weight / 2 : weight / 2;
            });
            phase = cost < drawNoise(getExponentialTable()) ? -phase : phase;
        } else if (parameters.rule == UpdateRule::PulseCoupling) {
            std::vector<int> inputs(parameters.labelCount);
            for (int label = 0; label < parameters.labelCount; ++label)
                inputs[label] = countConflicts(toCentrePhase(label, parameters.labelCount)) -
                                drawNoise(getExponentialTable());
            phase =
                toCentrePhase(static_cast<int>(std::ranges::min_element(inputs) - inputs.begin()),
                              parameters.labelCount);
        } else {
            const int proposed = toCentrePhase(
                toLabel(getUniformTable()[drawTableOffset(state) + lane], parameters.labelCount),
                parameters.labelCount);
            if (countConflicts(proposed) - countConflicts(phase) < drawNoise(getExponentialTable()))
                phase = proposed;
        }
        phases[vertex].values[lane] = static_cast<std::int16_t>(phase);
    }
}

Graph makeWeightedGraph(int vertexCount, int seed)
{
    Graph graph = generateRandomGraph(vertexCount, 5, seed);
    RandomGenerator random(seed);
    for (Edge& edge : graph.edges)
        edge.weight = (random.sampleIndex(40) - 12) / 8.0;
    return graph;
}

double findMaxCutExhaustively(const Graph& graph)
{
    double maxCut = 0;
    Labels labels(graph.vertexCount);
    for (int bits = 0; bits < 1 << (graph.vertexCount - 1); ++bits) {
        for (int vertex = 0; vertex < graph.vertexCount; ++vertex)
            labels[vertex] = bits >> vertex & 1;
        maxCut = std::max(maxCut, computeCut(graph, labels));
    }
    return maxCut;
}

} // namespace

class IsingSolverTest : public QObject {
    Q_OBJECT

    onn::SoftwareEngine engine_;

private slots:
    void matchesScalarReferenceForEveryRule()
    {
        using enum UpdateRule;
        const Graph graph = makeWeightedGraph(50, 1);
        for (const auto& [rule, labelCount] : {std::pair{CoupledPhases, 2},
                                               {MetropolisFlip, 2},
                                               {PulseCoupling, 7},
                                               {MetropolisRecolour, 128}}) {
            const CouplingTable table = makeCouplingTable(graph, rule);
            const SweepParameters parameters{rule, labelCount, 1, 9000, 3000};
            RandomGenerator random(2);
            std::vector<PhaseLanes> start(graph.vertexCount);
            for (PhaseLanes& lanes : start)
                for (std::int16_t& phase : lanes.values)
                    phase = rule == CoupledPhases
                                ? static_cast<std::int16_t>(random.nextUint64())
                                : toCentrePhase(random.sampleIndex(labelCount), labelCount);
            std::vector<PhaseLanes> expected = start;
            LaneCosts expectedCosts{};
            for (int lane = 0; lane < replicasPerBatch; ++lane) {
                sweepReference(table, parameters, expected, lane, 3);
                for (const auto& [from, to, weight] : graph.edges)
                    if (toLabel(expected[from].values[lane], labelCount) ==
                        toLabel(expected[to].values[lane], labelCount))
                        expectedCosts[lane] += static_cast<float>(weight);
            }
            QVERIFY(expected != start);
            forEachInstructionSet([&] {
                std::vector<PhaseLanes> actual = start;
                std::uint64_t state = 3;
                runSweeps(table, parameters, actual, state);
                QVERIFY(actual == expected);
                QCOMPARE(sumConflictWeights(graph.edges, actual, parameters.labelCount),
                         expectedCosts);
            });
        }
    }

    void findsMaximumCutOfSmallGraphs()
    {
        for (int seed = 1; seed <= 4; ++seed) {
            const Graph graph = makeWeightedGraph(15, seed);
            const double expected = findMaxCutExhaustively(graph);
            for (const SolverKind solver :
                 {SolverKind::Oscillator, SolverKind::Anneal, SolverKind::Digital}) {
                const Solution solution = solveGraph(
                    graph, {.solver = solver, .stepCount = 300, .replicaCount = 40}, engine_);
                QCOMPARE(solution.objective, expected);
                QCOMPARE(computeCut(graph, solution.labels), expected);
                QCOMPARE(solution.replicaObjectives.size(), 40U);
            }
        }
    }

    void coloursWithFewestColours()
    {
        const Graph graph = generateLattice(Lattice::Triangular, 100);
        for (const SolverKind solver : {SolverKind::Oscillator, SolverKind::Anneal}) {
            const Solution solution =
                solveGraph(graph, {Problem::Colouring, 3, solver, 5000}, engine_);
            QCOMPARE(countConflicts(graph, solution.labels), 0);
            QCOMPARE_LT(solution.stepCount, 5000);
            QCOMPARE(
                solveGraph(makePetersenGraph(), {Problem::Colouring, 2, solver}, engine_).objective,
                3);
        }
    }

    void repeatsExactlyOnAnyThreadCount()
    {
        const Graph graph = generateRandomGraph(300, 6, 1);
        const SolverSettings settings{.stepCount = 150, .replicaCount = 70};
        const Solution expected = solveGraph(graph, settings, engine_, {}, true);
        setThreadLimit(1);
        const Solution actual = solveGraph(graph, settings, engine_, {}, true);
        setThreadLimit(0);
        QVERIFY(actual.frames.size() == 101 && actual.frames == expected.frames);
        QCOMPARE(actual.replicaObjectives, expected.replicaObjectives);
        QVERIFY(
            solveGraph(graph, {.stepCount = 150, .replicaCount = 70, .seed = 2}, engine_).labels !=
            expected.labels);
    }

    void mergesBetterClusters()
    {
        // Each partition cuts two of a path's three edges.
        const Graph path{4, {{0, 1}, {1, 2}, {2, 3}}};
        Labels best{0, 1, 0, 0};
        mergePartitions(Adjacency(path), {1, 1, 0, 1}, best);
        QCOMPARE(computeCut(path, best), 3);
    }

    void reportsTargetAndSavesDrawing()
    {
        GraphConfig config{.topology = GraphConfig::Topology::Drawn};
        config = loadConfig<GraphConfig>(toExperiment(config));
        QCOMPARE(config.drawnGraph.edges, makePetersenGraph().edges);
        QCOMPARE(run(config, {}, {}).target, 12);
        QVERIFY(run(config, {}, {}).targetCheckpoint);
        config.targetCut = 13;
        const ExperimentResult result = summariseResult(config, run(config, {}, {}));
        QVERIFY(result.values.at("success_rate") == 0 &&
                !result.values.contains("steps_to_target"));
        OSCILAB_VERIFY_THROWS("distinct pairs",
                              config.setContent(parseJson(
                                  "{\"vertices\": [[0, 0]], \"edges\": [[1, 2]]}", "content")));
    }

    void laysOutNeighboursNearby()
    {
        Graph graph = generateLattice(Lattice::Square, 100);
        graph.positions.clear();
        const std::vector<Point> points = computeLayout(graph);
        for (const Edge& edge : graph.edges)
            QCOMPARE_LT(std::hypot(points[edge.from].x - points[edge.to].x,
                                   points[edge.from].y - points[edge.to].y),
                        0.15);
    }
};

OSCILAB_TEST(IsingSolverTest)

} // namespace oscilab::testing

#include "solver_test.moc"
