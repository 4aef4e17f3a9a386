#pragma once

#include "core/ising/graph.h"

namespace oscilab::ising {

enum class Lattice { Square, Triangular, Torus };

/// The most nearly square lattice with about `vertexCount` vertices.
Graph generateLattice(Lattice lattice, int vertexCount);

/// Edges between uniformly random pairs (Erdos-Renyi). The graph is at most complete.
Graph generateRandomGraph(int vertexCount, double meanDegree, int seed);

/// Gives each edge the weight 1 or -1 at random, which makes a spin glass.
void randomiseSigns(Graph& graph, int seed);

/// Ten vertices and 15 edges. Its maximum cut is 12, and it needs three colours.
Graph makePetersenGraph();

} // namespace oscilab::ising
