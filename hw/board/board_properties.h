#pragma once

#include "hw/board/diagnostics.h"

namespace oscilab {

/// A labelled value that describes a board, shared by the CLI and the GUI.
struct BoardProperty {
    std::string label;
    std::string text;
};

/// Such as "1 lane" or "20 lanes".
std::string formatCountWithNoun(std::uint64_t count, std::string_view singular,
                                std::string_view plural);

/// Returns the identity and cores of `board`, without accessing the link.
std::vector<BoardProperty> describeBoard(const Board& board);
std::vector<BoardProperty> describeLink(const LinkReport& report);

} // namespace oscilab
