#include "core/ising/solver.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/ising/cluster_merge.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace oscilab::ising {
namespace {

constexpr int maxStageCount = 100;
constexpr int maxStepCount = 1'000'000'000;
constexpr int maxReplicaCount = 1024;
constexpr int maxColourCount = 128;
constexpr double maxFrameBytes = 128e6;

/// The vertices in the order of the updates. Adjacent vertices are far apart, so that the processor
/// overlaps their updates, and equal degrees are together, so that it predicts the loops.
std::vector<int> chooseUpdateOrder(const Graph& graph)
{
    const Adjacency adjacency(graph);
    std::vector<int> classes(graph.vertexCount, -1); // a greedy colouring
    std::vector<int> lastUsers(graph.vertexCount + 1, -1);
    for (int vertex = 0; vertex < graph.vertexCount; ++vertex) {
        for (const Adjacency::Neighbour& neighbour : adjacency.getNeighbours(vertex))
            lastUsers[classes[neighbour.vertex] + 1] = vertex;
        classes[vertex] = 0;
        while (lastUsers[classes[vertex] + 1] == vertex)
            ++classes[vertex];
    }
    std::vector<int> order(graph.vertexCount);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](int vertex) {
        return std::pair(classes[vertex], adjacency.getNeighbours(vertex).size());
    });
    return order;
}

struct ReplicaBatch {
    int replicaCount = 0;
    std::uint64_t randomState = 0;
    std::vector<PhaseLanes> phases;
    LaneCosts costs{};
    std::vector<PhaseLanes> bestPhases;
    LaneCosts bestCosts{};
    std::vector<std::vector<std::uint8_t>> frames; ///< [checkpoint][vertex * lanes + lane]
};

/// One run. It minimises a cost: the total weight of the edges whose ends have the same label.
class SolverRun {
public:
    SolverRun(const Graph& graph, const SolverSettings& settings, onn::Engine& engine)
        : graph_(graph), settings_(settings), newIndices_(graph.vertexCount)
    {
        for (int index = 0; const int vertex : chooseUpdateOrder(graph))
            newIndices_[vertex] = index++;
        ordered_.vertexCount = graph.vertexCount;
        for (const auto& [from, to, weight] : graph.edges)
            ordered_.edges.push_back({newIndices_[from], newIndices_[to], isMaxCut() ? weight : 1});
        totalWeight_ = ordered_.computeTotalWeight();

        using enum UpdateRule;
        if (settings.solver == SolverKind::Digital)
            machine_ = makeDigitalMachine(ordered_, engine);
        else if (settings.solver == SolverKind::Oscillator)
            machine_ = makeSoftwareMachine(ordered_, isMaxCut() ? CoupledPhases : PulseCoupling,
                                           settings.getLabelCount());
        else
            machine_ =
                makeSoftwareMachine(ordered_, isMaxCut() ? MetropolisFlip : MetropolisRecolour,
                                    settings.getLabelCount());
    }

    Solution computeSolution(const Job& job, bool recordsFrames)
    {
        const bool hasTimeLimit = settings_.seconds > 0;
        const int stageCount =
            hasTimeLimit ? maxStageCount : std::min(settings_.stepCount, maxStageCount);
        initialiseBatches();
        recordsFrames_ = recordsFrames && 1.0 * stageCount * graph_.vertexCount * replicasPerBatch *
                                                  std::ssize(batches_) <=
                                              maxFrameBytes;
        Solution solution{.noiseTitle = machine_->getNoiseTitle()};
        for (int stage = 0; stage <= stageCount; ++stage) { // stage 0 is the initial state
            job.reportProgress("Solving", 1.0 * stage / stageCount);
            const std::int64_t stepCount =
                hasTimeLimit
                    ? estimateStepCount(solution.checkpoints)
                    : std::int64_t{settings_.stepCount} * stage / stageCount - solution.stepCount;
            SchedulePoint controls = machine_->getSchedulePoint(1.0 * stage / stageCount);
            controls.noise *= settings_.noiseScale;
            controls.locking *= settings_.lockingScale;
            const Stopwatch stageStopwatch;
            runStage(stepCount, controls, job);
            checkpointSeconds_ =
                stage == 0 ? stageStopwatch.getElapsedSeconds() : checkpointSeconds_;
            solution.stepCount += stepCount;
            solution.checkpoints.push_back(makeCheckpoint(solution.stepCount, controls));
            if (!isMaxCut() && solution.checkpoints.back().bestObjective == 0)
                break;
        }
        collectReplicas(solution);
        solution.seconds = stopwatch_.getElapsedSeconds();
        return solution;
    }

private:
    bool isMaxCut() const { return settings_.problem == Problem::MaxCut; }

    int chooseReplicaCount() const
    {
        if (settings_.replicaCount > 0)
            return settings_.replicaCount;
        if (settings_.solver == SolverKind::Digital)
            return 1;
        return std::min(replicasPerBatch * (settings_.seconds > 0 ? getThreadCount() : 2),
                        maxReplicaCount);
    }

    void initialiseBatches()
    {
        const int replicaCount = chooseReplicaCount();
        const int labelCount = settings_.getLabelCount();
        batches_.assign(computeCeilDiv(replicaCount, replicasPerBatch), {});
        parallelFor(std::ssize(batches_), [&](std::ptrdiff_t index) {
            RandomGenerator random(settings_.seed, index);
            ReplicaBatch& batch = batches_[index];
            batch = {std::min<int>(replicaCount - index * replicasPerBatch, replicasPerBatch),
                     random.nextUint64(), std::vector<PhaseLanes>(graph_.vertexCount)};
            std::vector<std::int16_t> centres(labelCount);
            for (int label = 0; label < labelCount; ++label)
                centres[label] = toCentrePhase(label, labelCount);
            const bool isContinuous = machine_->hasContinuousPhases();
            for (PhaseLanes& lanes : batch.phases) {
                for (std::int16_t& phase : lanes.values) {
                    phase = static_cast<std::int16_t>(random.nextUint64());
                    phase = isContinuous ? phase : centres[toLabel(phase, labelCount)];
                }
            }
            batch.bestPhases = batch.phases;
            batch.bestCosts.fill(HUGE_VALF);
        });
    }

    void runStage(std::int64_t stepCount, SchedulePoint controls, const Job& job)
    {
        // About a tenth of a second between the points of cancellation.
        const std::int64_t stepCost =
            (std::ssize(graph_.edges) + graph_.vertexCount) * settings_.getLabelCount();
        const std::int64_t stepsPerCall = std::max<std::int64_t>(20'000'000 / stepCost, 1);
        parallelFor(std::ssize(batches_), [&](std::ptrdiff_t index) {
            ReplicaBatch& batch = batches_[index];
            for (std::int64_t remaining = stepCount; remaining > 0; remaining -= stepsPerCall) {
                job.throwIfCancelled();
                machine_->runSteps(static_cast<int>(std::min(remaining, stepsPerCall)), controls,
                                   batch.phases, batch.replicaCount, batch.randomState);
            }
            keepBestPhases(batch);
            if (recordsFrames_) {
                std::vector<std::uint8_t>& frame = batch.frames.emplace_back();
                frame.reserve(batch.phases.size() * replicasPerBatch);
                for (const PhaseLanes& lanes : batch.phases)
                    for (const std::int16_t phase : lanes.values)
                        frame.push_back(static_cast<std::uint8_t>(phase >> 8));
            }
        });
    }

    void keepBestPhases(ReplicaBatch& batch) const
    {
        batch.costs = sumConflictWeights(ordered_.edges, batch.phases, settings_.getLabelCount());
        PhaseLanes masks{};
        for (int lane = 0; lane < replicasPerBatch; ++lane) {
            masks.values[lane] = batch.costs[lane] <= batch.bestCosts[lane] ? -1 : 0;
            batch.bestCosts[lane] = std::min(batch.bestCosts[lane], batch.costs[lane]);
        }
        for (std::size_t vertex = 0; vertex < batch.phases.size(); ++vertex) {
            const PhaseLanes current = batch.phases[vertex];
            auto& best = batch.bestPhases[vertex].values;
            for (int lane = 0; lane < replicasPerBatch; ++lane)
                best[lane] = static_cast<std::int16_t>(
                    best[lane] ^ ((best[lane] ^ current.values[lane]) & masks.values[lane]));
        }
    }

    /// The steps of the next stage that keep the run within its time limit, at the rate so far.
    std::int64_t estimateStepCount(std::span<const Checkpoint> checkpoints) const
    {
        if (checkpoints.size() < 2)
            return std::ssize(checkpoints);
        // Recounting and merging a replica take about as long as two checkpoints of its batch.
        const double endSeconds =
            std::max(0.99 * settings_.seconds - 2 * replicasPerBatch * checkpointSeconds_,
                     settings_.seconds / 2);
        const Checkpoint& latest = checkpoints.back();
        const double stageSeconds = (endSeconds - latest.seconds) /
                                    static_cast<double>(maxStageCount + 1 - checkpoints.size());
        const double rate =
            static_cast<double>(latest.stepCount) / (latest.seconds - checkpoints[0].seconds);
        return std::max<std::int64_t>(std::llround(rate * stageSeconds), 1);
    }

    Checkpoint makeCheckpoint(std::int64_t stepCount, SchedulePoint controls) const
    {
        double sum = 0;
        float minCost = HUGE_VALF;
        for (const ReplicaBatch& batch : batches_) {
            sum =
                std::accumulate(batch.costs.begin(), batch.costs.begin() + batch.replicaCount, sum);
            minCost = std::min(
                minCost, std::ranges::min(std::span(batch.bestCosts).first(batch.replicaCount)));
        }
        const auto toObjective = [this](double cost) {
            return isMaxCut() ? totalWeight_ - cost : cost;
        };
        return {stepCount, stopwatch_.getElapsedSeconds(), controls,
                toObjective(sum / chooseReplicaCount()), toObjective(minCost)};
    }

    double countObjective(const Labels& labels) const
    {
        return isMaxCut() ? computeCut(graph_, labels) : countConflicts(graph_, labels);
    }

    void collectReplicas(Solution& solution) const
    {
        std::vector<Labels> replicas(chooseReplicaCount(), Labels(graph_.vertexCount));
        solution.replicaObjectives.resize(replicas.size());
        parallelFor(std::ssize(batches_), [&](std::ptrdiff_t index) {
            const ReplicaBatch& batch = batches_[index];
            const std::ptrdiff_t first = index * replicasPerBatch;
            for (int vertex = 0; vertex < graph_.vertexCount; ++vertex)
                for (int lane = 0; lane < batch.replicaCount; ++lane)
                    replicas[first + lane][vertex] =
                        toLabel(batch.bestPhases[newIndices_[vertex]].values[lane],
                                settings_.getLabelCount());
            for (int lane = 0; lane < batch.replicaCount; ++lane)
                solution.replicaObjectives[first + lane] = countObjective(replicas[first + lane]);
        });
        const auto& objectives = solution.replicaObjectives;
        const auto bestIndex = (isMaxCut() ? std::ranges::max_element(objectives)
                                           : std::ranges::min_element(objectives)) -
                               objectives.begin();
        solution.labels = replicas[bestIndex];
        if (isMaxCut() && settings_.solver == SolverKind::Anneal) {
            const Adjacency adjacency(graph_);
            for (const Labels& replica : replicas)
                mergePartitions(adjacency, replica, solution.labels);
        }
        solution.objective = countObjective(solution.labels);

        for (const auto& batchFrame : batches_[bestIndex / replicasPerBatch].frames) {
            std::vector<std::uint8_t>& frame = solution.frames.emplace_back();
            for (const int index : newIndices_)
                frame.push_back(
                    batchFrame[index * replicasPerBatch + bestIndex % replicasPerBatch]);
        }
    }

    Stopwatch stopwatch_;
    const Graph& graph_;
    SolverSettings settings_;
    std::vector<int> newIndices_; ///< of each vertex in ordered_
    Graph ordered_;
    double totalWeight_ = 0;
    std::unique_ptr<Machine> machine_;
    std::vector<ReplicaBatch> batches_;
    bool recordsFrames_ = false;
    double checkpointSeconds_ = 0;
};

} // namespace

Settings describeSettings(SolverSettings& settings)
{
    Settings all{
        {{"problem", "Problem", "",
          "Split the vertices in two so that the most weight lies between the sides (maxcut), or "
          "give adjacent vertices different colours (colour)."},
         settings.problem,
         {"maxcut", "colour"}},
        {{"colours", "Colours", "", "The number of colours.", false, 2, 20},
         settings.colourCount,
         2,
         maxColourCount},
        {{"solver", "Solver", "",
          "Coupled oscillators, simulated annealing as a baseline, or the digital network that a "
          "board runs (max-cut only)."},
         settings.solver,
         {"oscillator", "anneal", "digital"}},
        {{"steps", "Steps", "", "How many times each vertex is updated.", false, 10, 100000},
         settings.stepCount,
         1,
         maxStepCount},
        {{"noise", "Noise", "", "A factor on the schedule of the noise, which falls during a run."},
         settings.noiseScale,
         0,
         3},
        {{"locking", "Locking", "",
          "A factor on the schedule of the second harmonic, which pulls each phase to one of two."},
         settings.lockingScale,
         0,
         5},
        makeSeedSetting(settings.seed),
        {{"replicas", "Replicas", "",
          "Independent restarts. 0 is 64, or 32 for each thread with a time limit, or 1 with the "
          "digital solver.",
          true},
         settings.replicaCount,
         0,
         maxReplicaCount},
        {{"seconds", "Time limit", "s",
          "Takes as many steps as fill this time, so the result depends on the machine. 0 is no "
          "limit.",
          true},
         settings.seconds,
         0,
         1e5}};
    addCondition(all, {"colours"}, "with the problem colour",
                 [&settings] { return settings.problem == Problem::Colouring; });
    addCondition(all, {"steps"}, "without a time limit",
                 [&settings] { return settings.seconds == 0; });
    addCondition(all, {"locking"}, "with oscillators on max-cut", [&settings] {
        return settings.solver == SolverKind::Oscillator && settings.problem == Problem::MaxCut;
    });
    return all;
}

Solution solveGraph(const Graph& graph, const SolverSettings& settings, onn::Engine& engine,
                    const Job& job, bool recordsFrames)
{
    if (graph.vertexCount == 0)
        throw Error("The graph has no vertices.", "Draw, generate or open a graph.");
    if (settings.solver == SolverKind::Digital && settings.problem == Problem::Colouring)
        throw Error("The digital network, which a board runs, cannot colour a graph.",
                    "Use the solver oscillator or anneal, in software.");
    return SolverRun(graph, settings, engine).computeSolution(job, recordsFrames);
}

} // namespace oscilab::ising
