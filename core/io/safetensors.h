#pragma once

#include "core/io/file_format.h"
#include "core/math/matrix.h"
#include "core/settings/settings_json.h"

#include <map>
#include <string>
#include <string_view>

namespace oscilab {

/// The contents of a safetensors file of float32 matrices.
struct TensorFile {
    std::map<std::string, std::string> metadata;
    std::map<std::string, Matrix> tensors;
};

/// Adds "format", "format_version" and "written_by" to the metadata.
std::string formatSafetensors(const TensorFile& file, const FileFormat& format);

/// Throws an Error for a different `format`, a newer version, or declared sizes that are
/// inconsistent with `bytes`.
TensorFile parseSafetensors(std::string_view bytes, std::string_view sourceName,
                            const FileFormat& format);

/// Parses the metadata entry `key`. Throws an Error if it is missing or is not JSON.
Json parseMetadataJson(const TensorFile& file, const std::string& key);

} // namespace oscilab
