#include "core/ising/layout.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace oscilab::ising {
namespace {

struct DistanceConstraint {
    int vertex;
    int anchor; ///< does not move
    float distance;
};

/// Path lengths from `source`. An unreachable vertex counts as the farthest.
std::vector<int> computePathLengths(const Adjacency& adjacency, int vertexCount, int source)
{
    std::vector<int> lengths(vertexCount, -1);
    std::vector<int> queue{source};
    lengths[source] = 0;
    for (std::size_t index = 0; index < queue.size(); ++index) {
        for (const Adjacency::Neighbour& neighbour : adjacency.getNeighbours(queue[index])) {
            if (lengths[neighbour.vertex] < 0) {
                lengths[neighbour.vertex] = lengths[queue[index]] + 1;
                queue.push_back(neighbour.vertex);
            }
        }
    }
    std::ranges::replace(lengths, -1, std::max(lengths[queue.back()], 4));
    return lengths;
}

std::vector<DistanceConstraint> listConstraints(const Graph& graph, RandomGenerator& random)
{
    constexpr int maxConstraintCount = 400'000; // of each type
    const Adjacency adjacency(graph);
    std::vector<int> pivots(graph.vertexCount);
    std::ranges::iota(pivots, 0);
    random.shuffleRange(pivots);
    pivots.resize(std::min(graph.vertexCount, maxConstraintCount / graph.vertexCount));
    std::vector<DistanceConstraint> constraints;
    for (const int pivot : pivots)
        for (int vertex = 0;
             const int length : computePathLengths(adjacency, graph.vertexCount, pivot))
            if (vertex++ != pivot)
                constraints.push_back({vertex - 1, pivot, static_cast<float>(length)});
    if (std::ssize(pivots) < graph.vertexCount && 2 * std::ssize(graph.edges) <= maxConstraintCount)
        for (const Edge& edge : graph.edges)
            constraints.insert(constraints.end(),
                               {{edge.from, edge.to, 1}, {edge.to, edge.from, 1}});
    random.shuffleRange(constraints);
    return constraints;
}

} // namespace

std::vector<Point> computeLayout(const Graph& graph)
{
    if (!graph.positions.empty() || graph.vertexCount == 0)
        return graph.positions;
    RandomGenerator random(1);
    const std::vector<DistanceConstraint> constraints = listConstraints(graph, random);
    std::vector<Point> points(graph.vertexCount);
    for (Point& point : points)
        point = {static_cast<float>(random.sampleUniform()),
                 static_cast<float>(random.sampleUniform())};

    constexpr int epochCount = 20;
    float maxDistance = 1;
    for (const DistanceConstraint& constraint : constraints)
        maxDistance = std::max(maxDistance, constraint.distance);
    for (int epoch = 0; epoch < epochCount; ++epoch) {
        const auto rate = static_cast<float>(std::exp(
            std::lerp(2 * std::log(maxDistance), std::log(0.03), epoch / (epochCount - 1.0))));
        for (const auto& [vertex, anchor, distance] : constraints) {
            const float x = points[vertex].x - points[anchor].x;
            const float y = points[vertex].y - points[anchor].y;
            const float gain = std::min(rate / (distance * distance), 0.5F) *
                               (distance / (std::sqrt(x * x + y * y) + 1e-6F) - 1);
            points[vertex].x += gain * x;
            points[vertex].y += gain * y;
        }
    }
    for (float Point::* coordinate : {&Point::x, &Point::y}) {
        const auto [low, high] = std::ranges::minmax(points, {}, coordinate);
        for (Point& point : points)
            point.*coordinate = (point.*coordinate - low.*coordinate) /
                                (high.*coordinate - low.*coordinate + 1e-6F);
    }
    return points;
}

} // namespace oscilab::ising
