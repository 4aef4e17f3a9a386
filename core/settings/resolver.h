#pragma once

#include "core/settings/settings_json.h"

#include <map>

// The one place where values are layered: defaults, then presets, then explicit overrides.
namespace oscilab {

/// The values of file settings, by key.
using InputPaths = std::map<std::string, Setting::Paths>;

/// Assigns `paths` and `values` to `settings`, which hold their defaults. Files come first, then
/// presets, then the rest, so the result does not depend on the order of the keys. An unknown key
/// or an invalid value throws an Error that names the key.
///
/// Returns those of `values` that differ from the default under the given files and presets.
Json resolveSettings(const Settings& settings, const Json& values, const InputPaths& paths = {});

/// Throws a UsageError if `setting` is inactive. `option` is how the user named it.
void requireActive(const Setting& setting, std::string_view option);

} // namespace oscilab
