#pragma once

#include "core/experiment/backend.h"

namespace oscilab {

class Board;

/// Software if `board` is null.
Backend makeBackend(std::shared_ptr<Board> board);

/// Software if `address` is empty, and otherwise the board that connectBoard() returns.
Backend connectBackend(std::string_view address);

/// Null for software.
std::shared_ptr<Board> getBoard(const Backend& backend);

} // namespace oscilab
