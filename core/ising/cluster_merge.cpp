#include "core/ising/cluster_merge.h"

namespace oscilab::ising {
namespace {

void swapClusters(const Adjacency& adjacency, const Labels& other, bool swapsTies, Labels& best)
{
    Labels differences(best.size());
    for (std::size_t vertex = 0; vertex < best.size(); ++vertex)
        differences[vertex] = best[vertex] ^ other[vertex];
    std::vector<bool> isVisited(best.size());
    std::vector<int> cluster;
    for (int root = 0; root < std::ssize(best); ++root) {
        if (isVisited[root])
            continue;
        isVisited[root] = true;
        cluster = {root};
        double gain = 0;
        for (std::size_t index = 0; index < cluster.size(); ++index) {
            const int vertex = cluster[index];
            for (const auto& [neighbour, weight] : adjacency.getNeighbours(vertex)) {
                if (differences[neighbour] != differences[root]) {
                    gain += best[neighbour] == best[vertex] ? weight : -weight;
                } else if (!isVisited[neighbour]) {
                    isVisited[neighbour] = true;
                    cluster.push_back(neighbour);
                }
            }
        }
        if (gain > 0 || (swapsTies && gain == 0))
            for (const int vertex : cluster)
                best[vertex] ^= 1;
    }
}

} // namespace

void mergePartitions(const Adjacency& adjacency, const Labels& other, Labels& best)
{
    swapClusters(adjacency, other, false, best);
    swapClusters(adjacency, other, true, best); // so that later merges start from another partition
}

} // namespace oscilab::ising
