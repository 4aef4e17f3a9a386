#pragma once

#include "core/math/matrix.h"

#include <string>

namespace oscilab {

/// Serialises `values` as float32. A single column is written as a one-dimensional array.
std::string formatNpy(const Matrix& values);

} // namespace oscilab
