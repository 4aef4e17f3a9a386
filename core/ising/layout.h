#pragma once

#include "core/ising/graph.h"

namespace oscilab::ising {

/// The graph's own positions, if it has any. Otherwise positions whose distances approximate the
/// path lengths: stress minimisation by stochastic gradient descent, over the edges and some
/// pivots.
std::vector<Point> computeLayout(const Graph& graph);

} // namespace oscilab::ising
