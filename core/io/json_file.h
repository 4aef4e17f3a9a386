#pragma once

#include "core/base/error.h"
#include "core/io/document_reader.h"
#include "core/io/file_format.h"
#include "core/settings/settings_json.h"

#include <nlohmann/json.hpp>

// Parsing and formatting of JSON.
namespace oscilab {

/// The nesting limit of JSON and TOML, which bounds the recursion of their readers.
constexpr int maxDocumentDepth = 32;

/// Parses `text`, allowing comments. Errors report the line of a syntax error or the name of a
/// duplicate key.
Json parseJson(std::string_view text, std::string_view sourceName);

/// Returns an object whose first keys are "format" and "version".
Json makeVersionedJson(const FileFormat& format);

/// Formats `value` with indentation, keeping each numeric array on one line.
std::string formatIndentedJson(const Json& value);

/// Throws an Error if `object` has a different format ID or a newer version than `format`. Call it
/// before reading other keys.
void checkJsonFormat(const Json& object, const FileFormat& format);

/// Calls `callback`; rethrows any Error with `sourceName` prefixed to its cause.
template <class Callback>
auto withFileContext(std::string_view sourceName, const Callback& callback)
{
    try {
        return callback();
    } catch (const Error& error) {
        throw Error("In \"" + std::string(sourceName) + "\": " + error.getCause(),
                    error.getRemedy());
    }
}

} // namespace oscilab
