#pragma once

#include "core/io/files.h"
#include "core/io/numeric_table.h"
#include "core/onn/network.h"

namespace oscilab::onn {

/// Writes `network` in the format described in docs/oscillators.md.
void saveNetwork(const Path& path, const Network& network);

/// Whether `path` has the extension of a plain weight matrix: that of a table format.
bool isWeightMatrix(const Path& path);

/// Makes a network with the grid from makeSquarestGrid(). A matrix of integers in [-15, 15] is used
/// unchanged; any other is scaled to that range and rounded.
Network importWeights(const NumericTable& table);

/// Loads a saved network, or imports a plain weight matrix.
Network loadNetwork(const Path& path);

/// Writes `.npy` or `.csv`, according to the extension of `path`.
void exportWeights(const Path& path, const Weights& weights);

} // namespace oscilab::onn
