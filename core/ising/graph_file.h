#pragma once

#include "core/io/files.h"
#include "core/io/table/table.h"
#include "core/ising/graph.h"

namespace oscilab::ising {

struct GraphFile {
    Graph graph;
    std::string description; ///< sentences on the format, and on what was merged or left out
};

/// Reads a Gset, DIMACS or Matrix Market file, an edge list, or a table that is an adjacency
/// matrix. The format is detected by content. An Error names the line of a malformed file.
GraphFile readGraphFile(const Path& path, const TableOptions& options = {});

} // namespace oscilab::ising
