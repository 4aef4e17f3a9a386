#pragma once

#include <span>
#include <string_view>

namespace oscilab {

/// Converts packed little-endian elements to float64.
using ElementConverter = void (*)(const char* bytes, std::span<double> values);

/// `typeCode` is NumPy's, such as "f4" or "u2". Returns null for an unsupported type.
ElementConverter findElementConverter(std::string_view typeCode);

} // namespace oscilab
