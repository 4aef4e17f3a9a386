#pragma once

#include "core/io/table/table_layout.h"

#include <cstddef>
#include <string_view>
#include <vector>

namespace oscilab {

/// Returns '.' or ',' for each column of `layout`, or 0 if its sample shows neither or allows both.
std::vector<char> detectDecimalMarks(const TableLayout& layout);

} // namespace oscilab
