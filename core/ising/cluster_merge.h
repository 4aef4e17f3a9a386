#pragma once

#include "core/ising/graph.h"

namespace oscilab::ising {

/// Improves the cut of `best` with the parts of `other` that are better. The two agree up to a swap
/// of sides within each connected cluster; each cluster whose swap enlarges the cut is swapped.
void mergePartitions(const Adjacency& adjacency, const Labels& other, Labels& best);

} // namespace oscilab::ising
