#pragma once

#include <cstddef>

namespace oscilab {

/// Adds Z' Z to the lower triangle of the column-major `sums`, in double precision. Z is row-major.
void addGramDouble(const float* z, std::ptrdiff_t rowCount, std::ptrdiff_t columnCount,
                   double* sums);

} // namespace oscilab
