#pragma once

#include <map>
#include <string_view>

namespace oscilab {

/// Returns the contents of each embedded file, keyed by its path relative to resources/.
const std::map<std::string_view, std::string_view>& getResources();

} // namespace oscilab
