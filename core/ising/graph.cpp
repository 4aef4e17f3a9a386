#include "core/ising/graph.h"

#include "core/base/error.h"

#include <algorithm>
#include <format>
#include <numeric>

namespace oscilab::ising {

void checkVertexCount(double vertexCount)
{
    if (vertexCount > maxVertexCount)
        throw Error(std::format("The graph has at least {:.0f} vertices.", vertexCount),
                    std::format("The limit is {}.", maxVertexCount));
}

void checkEdgeCount(double edgeCount)
{
    if (edgeCount > maxEdgeCount)
        throw Error(std::format("The graph has at least {:.0f} edges.", edgeCount),
                    std::format("The limit is {}.", maxEdgeCount));
}

double Graph::computeTotalWeight() const
{
    return std::ranges::fold_left(edges, 0.0,
                                  [](double sum, const Edge& edge) { return sum + edge.weight; });
}

double computeCut(const Graph& graph, const Labels& labels)
{
    double cut = 0;
    for (const auto& [from, to, weight] : graph.edges)
        cut += labels[from] != labels[to] ? weight : 0;
    return cut;
}

int countConflicts(const Graph& graph, const Labels& labels)
{
    return static_cast<int>(std::ranges::count_if(
        graph.edges, [&](const Edge& edge) { return labels[edge.from] == labels[edge.to]; }));
}

Adjacency::Adjacency(const Graph& graph)
    : offsets_(graph.vertexCount + 1), neighbours_(2 * graph.edges.size())
{
    for (const Edge& edge : graph.edges) {
        ++offsets_[edge.from + 1];
        ++offsets_[edge.to + 1];
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    std::vector<int> nextIndices = offsets_;
    for (const auto& [from, to, weight] : graph.edges) {
        neighbours_[nextIndices[from]++] = {to, weight};
        neighbours_[nextIndices[to]++] = {from, weight};
    }
}

} // namespace oscilab::ising
