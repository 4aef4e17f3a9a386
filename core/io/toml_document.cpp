#include "core/io/document_reader.h"
#include "core/io/json_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

std::string trimTomlString(std::string text)
{
    constexpr auto whitespace = " \t\r\n";
    text.erase(text.find_last_not_of(whitespace) + 1);
    return text.erase(0, text.find_first_not_of(whitespace));
}

/// Converts `node` to JSON in file order, and records the line of each value in `lines`. Dates and
/// times, which no Oscilab file uses, become null.
Json convertTomlNode(const toml::node& node, DocumentReader::LineTree& lines, int depth,
                     const std::string& fileName)
{
    lines.line = node.source().begin.line;
    if (depth > maxDocumentDepth)
        throw Error(std::format("{}, line {}: The nesting depth exceeds the maximum of {}.",
                                fileName, lines.line, maxDocumentDepth),
                    "Check the file path.");
    const auto convertChild = [&](const toml::node& child) {
        return convertTomlNode(child, lines.children.emplace_back(), depth + 1, fileName);
    };
    if (const toml::table* table = node.as_table()) {
        std::vector<std::pair<std::string_view, const toml::node*>> members;
        for (const auto& [key, value] : *table)
            members.emplace_back(key.str(), &value);
        std::ranges::sort(members, {}, [](const auto& member) {
            const toml::source_position start = member.second->source().begin;
            return std::pair(start.line, start.column);
        });
        Json::object_t object;
        object.reserve(members.size());
        for (const auto& [key, value] : members)
            object.emplace_back(key, convertChild(*value));
        return object;
    }
    if (const toml::array* array = node.as_array()) {
        Json items = Json::array();
        for (const toml::node& item : *array)
            items.push_back(convertChild(item));
        return items;
    }
    if (node.is_string())
        return trimTomlString(node.as_string()->get());
    if (node.is_boolean())
        return node.as_boolean()->get();
    if (node.is_integer())
        return node.as_integer()->get();
    return node.is_floating_point() ? Json(node.as_floating_point()->get()) : Json();
}

} // namespace

DocumentReader DocumentReader::parseDocument(std::string_view text, const std::string& fileName,
                                             int maxVersion)
{
    const auto document = std::make_shared<std::pair<Json, LineTree>>();
    auto& [rootValue, rootLines] = *document;
    try {
        rootValue = convertTomlNode(toml::parse(text), rootLines, 0, fileName);
    } catch (const toml::parse_error& error) {
        throw Error(std::format("{}, line {}: {}.", fileName, error.source().begin.line,
                                error.description()),
                    "The file must be TOML, saved as UTF-8.");
    }
    rootLines.line = 1;

    DocumentReader root;
    root.document_ = document;
    root.value_ = &rootValue;
    root.lines_ = &rootLines;
    root.context_ = fileName;
    const DocumentReader version = root["version"];
    if (version.getNumber() > maxVersion)
        version.throwError("The file is from a newer Oscilab version.",
                           "Update Oscilab to open it.");
    version.getInteger(1, maxVersion);
    return root;
}

} // namespace oscilab
