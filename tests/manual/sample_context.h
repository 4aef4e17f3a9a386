#pragma once

// What the manual's code fragments take for granted.
#include "hw/board/board.h"
#include "hw/board/connect.h"

namespace oscilab::reg {
/// The register that docs/registers.md has its reader add.
inline constexpr Address onnRecalls = 0;
} // namespace oscilab::reg

using namespace oscilab;
