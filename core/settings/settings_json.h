#pragma once

#include "core/settings/setting.h"

#include <nlohmann/json_fwd.hpp>

namespace oscilab {

/// Preserves the insertion order of keys.
using Json = nlohmann::ordered_json;

/// All but the file settings, whose paths depend on where the JSON is stored.
Json toJson(const Settings& settings);

/// Returns `value` in command-line syntax, for Setting::parseValue().
std::string formatJsonValue(const Json& value);

/// Serialises `value` on one line. Invalid UTF-8 bytes, as in some file names, become U+FFFD.
std::string serialiseJson(const Json& value);

} // namespace oscilab
