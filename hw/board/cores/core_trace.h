#pragma once

#include <string>
#include <vector>

namespace oscilab {

/// The labels and style of one core's plots on the Boards page. Axis titles include the unit.
struct TraceLayout {
    std::string key; ///< unique across the cores
    std::string title;
    std::string xTitle;
    std::string yTitle;
    std::string differenceTitle;
    std::string unsupportedNote; ///< displayed if the board cannot compute the trace
    bool isDiscrete = false;     ///< the software's values are drawn as markers
};

/// The board's and the software's results for the same input.
struct TraceComparison {
    std::vector<float> boardValues;
    std::vector<float> softwareValues;
    double xStep = 1;
    std::string caption;
};

} // namespace oscilab
