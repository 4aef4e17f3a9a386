// The peer of suite_graphs.py, which passes the graph and the time limit in the environment.
#include "core/ising/graph_file.h"
#include "tests/benchmarks/plain_annealer.h"

#include <benchmark/benchmark.h>

#include <cstdlib>

namespace oscilab {
namespace {

void measurePlainAnnealer(benchmark::State& state)
{
    const char* path = std::getenv("OSCILAB_BENCH_GRAPH");
    if (!path)
        return state.SkipWithError("OSCILAB_BENCH_GRAPH is not set");
    const ising::Graph graph = ising::readGraphFile(path).graph;
    while (state.KeepRunning())
        state.counters["cut"] =
            computeCut(graph, annealPlainly(graph, static_cast<double>(state.range(0)),
                                            static_cast<int>(state.range(1))));
}

// The arguments are the seconds and the seed.
BENCHMARK(measurePlainAnnealer)
    ->Name("plainAnnealer")
    ->ArgsProduct({{1, 10}, {1, 2, 3}})
    ->Iterations(1);

} // namespace
} // namespace oscilab
