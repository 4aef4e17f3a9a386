#pragma once

#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/ising/graph.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oscilab {

/// The textbook peer: one replica, Metropolis sweeps with cached gains, and a geometric schedule.
/// It starts where the largest possible loss is accepted half of the time, and ends where the
/// smallest is accepted about once in a hundred sweeps.
inline ising::Labels annealPlainly(const ising::Graph& graph, double seconds, int seed)
{
    const Stopwatch stopwatch;
    const ising::Adjacency adjacency(graph);
    RandomGenerator random(seed);
    ising::Labels sides(graph.vertexCount);
    std::ranges::generate(sides, [&] { return random.sampleIndex(2); });
    std::vector<double> gains(graph.vertexCount);
    double maxLoss = 0;
    double minLoss = HUGE_VAL;
    for (int vertex = 0; vertex < graph.vertexCount; ++vertex) {
        double totalWeight = 0;
        for (const auto& [neighbour, weight] : adjacency.getNeighbours(vertex)) {
            gains[vertex] += sides[vertex] == sides[neighbour] ? weight : -weight;
            totalWeight += std::abs(weight);
            minLoss = std::min(minLoss, std::abs(weight));
        }
        maxLoss = std::max(maxLoss, totalWeight);
    }
    const double firstBeta = std::numbers::ln2 / maxLoss;
    const double lastBeta = std::log(100.0 * graph.vertexCount) / minLoss;
    while (true) {
        const double elapsed = stopwatch.getElapsedSeconds();
        if (elapsed >= seconds)
            break;
        const double beta = firstBeta * std::pow(lastBeta / firstBeta, elapsed / seconds);
        for (int vertex = 0; vertex < graph.vertexCount; ++vertex) {
            const double exponent = beta * gains[vertex];
            if (exponent < -40 || (exponent < 0 && random.sampleUniform() >= std::exp(exponent)))
                continue;
            sides[vertex] ^= 1;
            gains[vertex] = -gains[vertex];
            for (const auto& [neighbour, weight] : adjacency.getNeighbours(vertex))
                gains[neighbour] += sides[vertex] == sides[neighbour] ? 2 * weight : -2 * weight;
        }
    }
    return sides;
}

} // namespace oscilab
