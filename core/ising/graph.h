#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace oscilab::ising {

constexpr int maxVertexCount = 100'000;
constexpr int maxEdgeCount = 2'000'000;

/// Each throws an Error that states the limit.
void checkVertexCount(double vertexCount);
void checkEdgeCount(double edgeCount);

struct Edge {
    int from = 0;
    int to = 0;
    double weight = 1;

    bool operator==(const Edge&) const = default;
};

/// In the unit square, with y downwards.
struct Point {
    float x = 0;
    float y = 0;

    bool operator==(const Point&) const = default;
};

/// An undirected graph with no loops and no parallel edges.
struct Graph {
    int vertexCount = 0;
    std::vector<Edge> edges;
    std::vector<Point> positions;         ///< empty if the graph has no layout of its own
    std::vector<std::string> vertexNames; ///< as in its file; empty if they are 1, 2, 3 ...

    double computeTotalWeight() const;

    bool operator==(const Graph&) const = default;
};

/// The side of the cut, or the colour, of each vertex, from 0.
using Labels = std::vector<std::uint8_t>;

/// The total weight of the edges between different labels.
double computeCut(const Graph& graph, const Labels& labels);

/// The number of edges between equal labels.
int countConflicts(const Graph& graph, const Labels& labels);

/// Each vertex's edges, in compressed sparse rows.
class Adjacency {
public:
    struct Neighbour {
        int vertex;
        double weight;
    };

    explicit Adjacency(const Graph& graph);

    std::span<const Neighbour> getNeighbours(int vertex) const
    {
        return std::span(neighbours_)
            .subspan(offsets_[vertex], offsets_[vertex + 1] - offsets_[vertex]);
    }

private:
    std::vector<int> offsets_;
    std::vector<Neighbour> neighbours_;
};

} // namespace oscilab::ising
