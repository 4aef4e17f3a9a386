#include "core/io/document_reader.h"

#include "core/base/numbers.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace oscilab {

DocumentReader::DocumentReader(const Json& json, std::string context,
                               std::initializer_list<std::string_view> allowedKeys)
    : value_(&json), context_(std::move(context))
{
    if (!json.is_object())
        throw Error(std::format("The {} is not a JSON object.", context_),
                    "Enclose its keys and values in { and }.");
    checkKeys(allowedKeys);
}

DocumentReader DocumentReader::makeChildReader(const Json& value, std::size_t index) const
{
    DocumentReader child = *this;
    child.value_ = &value;
    child.lines_ = lines_ ? &lines_->children[index] : nullptr;
    return child;
}

DocumentReader DocumentReader::operator[](std::string_view key) const
{
    const auto& members =
        getCheckedValue(&Json::is_object, "keys and values").get_ref<const Json::object_t&>();
    const auto member = members.find(std::string(key));
    DocumentReader child = *this;
    if (member == members.end())
        child.value_ = nullptr;
    else
        child = makeChildReader(member->second, member - members.begin());
    child.key_ = key;
    return child;
}

std::vector<std::string> DocumentReader::getKeys() const
{
    std::vector<std::string> keys;
    if (*this)
        for (const auto& item : getCheckedValue(&Json::is_object, "keys and values").items())
            keys.push_back(item.key());
    return keys;
}

std::vector<DocumentReader> DocumentReader::getItems() const
{
    std::vector<DocumentReader> items;
    if (*this)
        for (const Json& item : getCheckedValue(&Json::is_array, "an array"))
            items.push_back(makeChildReader(item, items.size()));
    return items;
}

void DocumentReader::checkKeys(std::initializer_list<std::string_view> allowedKeys) const
{
    for (const std::string& key : getKeys()) {
        if (std::ranges::contains(allowedKeys, key))
            continue;
        const std::string remedy = std::format("Valid keys: {}.", joinText(allowedKeys, ", "));
        if (lines_)
            (*this)[key].throwError("Unknown key.", remedy);
        throw Error(std::format("The {} has an unknown key, \"{}\".", context_, key), remedy);
    }
}

std::string DocumentReader::getString() const
{
    return getCheckedValue(&Json::is_string, "a quoted string");
}

std::string DocumentReader::getStringOr(const std::string& defaultValue) const
{
    return *this ? getString() : defaultValue;
}

double DocumentReader::getNumber() const
{
    // A number may be quoted, as in a setting's value or a sweep axis from the command line.
    const auto number = *this && value_->is_string()
                            ? parseNumber(getString())
                            : getCheckedValue(&Json::is_number, "a number").get<double>();
    if (!number || !std::isfinite(*number))
        throwTypeError("a number, with a point as the decimal separator");
    return *number;
}

int DocumentReader::getInteger(int minimum, int maximum) const
{
    const double number = getNumber();
    if (number != std::floor(number) || number < minimum || number > maximum)
        throwTypeError(std::format("an integer from {} to {}", minimum, maximum));
    return static_cast<int>(number);
}

const Json& DocumentReader::getScalar() const
{
    if (!*this || value_->is_null() || value_->is_structured())
        throwTypeError("a number, a string, true or false");
    return *value_;
}

const Json& DocumentReader::getRequiredJson(std::string_view key) const
{
    const DocumentReader member = (*this)[key];
    if (!member)
        member.throwTypeError("a value");
    return *member.value_;
}

const Json& DocumentReader::getObject(std::string_view key) const
{
    static const Json emptyObject = Json::object();
    const DocumentReader member = (*this)[key];
    return member ? member.getCheckedValue(&Json::is_object, "keys and values, enclosed in { and }")
                  : emptyObject;
}

const Json& DocumentReader::getArray(std::string_view key) const
{
    static const Json emptyArray = Json::array();
    const DocumentReader member = (*this)[key];
    return member ? member.getCheckedValue(&Json::is_array, "an array, enclosed in [ and ]")
                  : emptyArray;
}

const Json& DocumentReader::getCheckedValue(bool (Json::*isValid)() const,
                                            std::string_view expectedType) const
{
    if (!*this || !(value_->*isValid)())
        throwTypeError(expectedType);
    return *value_;
}

void DocumentReader::throwError(const std::string& cause, const std::string& remedy) const
{
    throw Error(lines_ ? std::format("{}, line {}, \"{}\": {}", context_, lines_->line, key_, cause)
                       : std::format("Key \"{}\" of the {}: {}", key_, context_, cause),
                remedy);
}

void DocumentReader::throwKeyError(std::string_view key, std::string_view reason) const
{
    (*this)[key].throwError(std::format("The value {}.", reason),
                            "Correct it; the manual documents the file format.");
}

void DocumentReader::throwTypeError(std::string_view expectedType) const
{
    throwError(*this ? std::format("Invalid value {}.", toPrintableText(formatJsonValue(*value_)))
                     : "The key is missing.",
               std::format("Expected {}.", expectedType));
}

} // namespace oscilab
