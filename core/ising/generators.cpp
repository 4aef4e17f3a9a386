#include "core/ising/generators.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_set>

namespace oscilab::ising {

Graph generateLattice(Lattice lattice, int vertexCount)
{
    const int rowCount = std::max(static_cast<int>(std::sqrt(vertexCount)), 3);
    const int columnCount = std::max(vertexCount / rowCount, 3);
    Graph graph{rowCount * columnCount};
    for (int row = 0; row < rowCount; ++row) {
        const bool isShifted = lattice == Lattice::Triangular && row % 2 == 1;
        for (int column = 0; column < columnCount; ++column) {
            const auto connectTo = [&](int otherRow, int otherColumn) {
                if (lattice == Lattice::Torus ||
                    (otherRow < rowCount && otherColumn >= 0 && otherColumn < columnCount))
                    graph.edges.push_back(
                        {row * columnCount + column,
                         otherRow % rowCount * columnCount + otherColumn % columnCount});
            };
            connectTo(row, column + 1);
            connectTo(row + 1, column);
            if (lattice == Lattice::Triangular)
                connectTo(row + 1, isShifted ? column + 1 : column - 1);
            const double width = columnCount - (lattice == Lattice::Triangular ? 0.5 : 1);
            graph.positions.push_back({static_cast<float>((column + (isShifted ? 0.5 : 0)) / width),
                                       static_cast<float>(row / (rowCount - 1.0))});
        }
    }
    return graph;
}

Graph generateRandomGraph(int vertexCount, double meanDegree, int seed)
{
    const double edgeCount = std::round(std::min(meanDegree, vertexCount - 1.0) * vertexCount / 2);
    checkEdgeCount(edgeCount);
    RandomGenerator random(seed);
    Graph graph{vertexCount};
    std::unordered_set<std::int64_t> pairs;
    while (std::ssize(graph.edges) < std::lround(edgeCount)) {
        const auto [from, to] =
            std::minmax({random.sampleIndex(vertexCount), random.sampleIndex(vertexCount)});
        if (from != to && pairs.insert(std::int64_t{from} * vertexCount + to).second)
            graph.edges.push_back({from, to});
    }
    return graph;
}

void randomiseSigns(Graph& graph, int seed)
{
    RandomGenerator random(seed, 1);
    for (Edge& edge : graph.edges)
        edge.weight = random.sampleBernoulli(0.5) ? 1 : -1;
}

Graph makePetersenGraph()
{
    Graph graph{10};
    for (int vertex = 0; vertex < graph.vertexCount; ++vertex) {
        const double radius = vertex < 5 ? 0.5 : 0.25;
        const double angle = 2 * std::numbers::pi * vertex / 5;
        graph.positions.push_back({static_cast<float>(0.5 + radius * std::sin(angle)),
                                   static_cast<float>(0.54 - radius * std::cos(angle))});
    }
    for (int k = 0; k < 5; ++k)
        graph.edges.insert(graph.edges.end(),
                           {{k, (k + 1) % 5}, {k, k + 5}, {k + 5, (k + 2) % 5 + 5}});
    return graph;
}

} // namespace oscilab::ising
