#include "core/io/json_file.h"

#include <algorithm>
#include <format>
#include <set>

namespace oscilab {
namespace {

void appendIndentedJson(const Json& value, int depth, std::string& text)
{
    if (value.is_primitive() || value.empty() ||
        (value.is_array() && std::ranges::all_of(value, [](const Json& item) {
             return item.is_number() || item.is_null();
         }))) {
        text += serialiseJson(value);
        return;
    }
    text += value.is_object() ? '{' : '[';
    for (const auto& item : value.items()) {
        text += '\n' + std::string(2 * depth + 2, ' ');
        if (value.is_object())
            text += serialiseJson(item.key()) + ": ";
        appendIndentedJson(item.value(), depth + 1, text);
        text += ',';
    }
    text.back() = '\n';
    text += std::string(2 * depth, ' ') + (value.is_object() ? '}' : ']');
}

} // namespace

Json parseJson(std::string_view text, std::string_view sourceName)
{
    std::vector<std::set<std::string>> keys;
    const auto validateEvent = [&](int depth, Json::parse_event_t event, Json& parsed) {
        if (depth > maxDocumentDepth)
            throw Error(std::format("\"{}\" exceeds the maximum JSON nesting depth of {}.",
                                    sourceName, maxDocumentDepth),
                        "Check the file path.");
        if (event == Json::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Json::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second)
            throw Error(
                std::format("\"{}\" has the duplicate key {}.", sourceName, serialiseJson(parsed)),
                "Remove one occurrence.");
        return true;
    };
    try {
        return Json::parse(text, validateEvent, true, true);
    } catch (const Json::parse_error& error) {
        const auto parsedPrefix = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
        throw Error(std::format("\"{}\" is not valid JSON at line {}.", sourceName,
                                std::ranges::count(parsedPrefix, '\n') + 1),
                    "Check that line for a missing or extra comma, a typographic quotation mark or "
                    "an unescaped backslash, and save the file as UTF-8.");
    } catch (const Json::out_of_range&) {
        throw Error(
            std::format("\"{}\" contains a number outside the double-precision range.", sourceName),
            "Correct the number.");
    }
}

Json makeVersionedJson(const FileFormat& format)
{
    return {{"format", format.id}, {"version", format.version}};
}

std::string formatIndentedJson(const Json& value)
{
    std::string text;
    appendIndentedJson(value, 0, text);
    return text + '\n';
}

void checkJsonFormat(const Json& object, const FileFormat& format)
{
    if (!object.is_object() || object.value("format", Json()) != std::string(format.id))
        throw Error(std::format("The file is not an Oscilab {}.", format.description),
                    std::format("The key \"format\" must be \"{}\".", format.id));
    const Json version = object.value("version", Json());
    if (!version.is_number() || version < 1)
        throw Error("The key \"version\" is missing or is not a number >= 1.",
                    std::format("Set \"version\": {}.", format.version));
    if (version > format.version)
        throw Error(
            std::format("The file's \"version\" is {}, but the newest supported version is {}.",
                        version.dump(), format.version),
            "Update Oscilab.");
}

} // namespace oscilab
