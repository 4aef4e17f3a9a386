#include "core/settings/settings_json.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace oscilab {

Json toJson(const Settings& settings)
{
    Json object = Json::object();
    for (const Setting& setting : settings) {
        const std::string& key = setting.getMetadata().key;
        switch (setting.getKind()) {
        case Setting::Kind::Flag:
            object[key] = setting.getValue() != 0;
            break;
        case Setting::Kind::Integer:
            object[key] = static_cast<int>(setting.getValue());
            break;
        case Setting::Kind::Real:
            object[key] = setting.getValue();
            break;
        case Setting::Kind::Choice:
        case Setting::Kind::Text:
            object[key] = setting.formatValue();
            break;
        case Setting::Kind::File:
            break;
        }
    }
    return object;
}

std::string formatJsonValue(const Json& value)
{
    if (value.is_boolean())
        return value.get<bool>() ? "on" : "off";
    if (value.is_string())
        return value;
    return value.is_primitive() ? value.dump() : value.type_name();
}

std::string serialiseJson(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace oscilab
