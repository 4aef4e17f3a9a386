#pragma once

#include <string>
#include <string_view>

// Both functions throw an Error if `text` is not valid UTF-8.
namespace oscilab {

/// Returns `text` in Normalization Form C.
std::string normaliseUnicode(std::string_view text);

/// Returns a comparison key that is equal for texts that differ only in letter case or Unicode
/// normalisation.
std::string foldCase(std::string_view text);

} // namespace oscilab
