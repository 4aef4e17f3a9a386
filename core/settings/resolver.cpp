#include "core/settings/resolver.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/settings/missing_setting_error.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

void validateKeys(const Settings& settings, const Json& values, const InputPaths& paths)
{
    std::vector<std::string> fileKeys;
    for (const Setting& setting : settings)
        if (setting.getKind() == Setting::Kind::File)
            fileKeys.push_back(setting.getMetadata().key);
    for (const std::string& key : paths | std::views::keys)
        if (!std::ranges::contains(fileKeys, key))
            throw Error(std::format("There is no file \"{}\".", key),
                        fileKeys.empty()
                            ? "Remove it."
                            : std::format("Expected one of: {}.", joinText(fileKeys, ", ")));
    for (const auto& item : values.items())
        if (getSetting(settings, item.key()).getKind() == Setting::Kind::File)
            throw Error(std::format("\"{}\" is a file, not a setting.", item.key()),
                        "List it under \"files\", or use --file.");
}

} // namespace

Json resolveSettings(const Settings& settings, const Json& values, const InputPaths& paths)
{
    validateKeys(settings, values, paths);
    Json nonDefaults = Json::object();
    const auto assignValues = [&](const auto& predicate) {
        for (const Setting& setting : settings) {
            const std::string& key = setting.getMetadata().key;
            if (!predicate(setting) || !values.contains(key))
                continue;
            const std::string defaultText = setting.formatValue();
            setting.parseValue(formatJsonValue(values[key]));
            if (setting.formatValue() != defaultText)
                nonDefaults.update(toJson({setting}));
        }
    };
    // Texts name the encoding and the columns with which the files are read.
    assignValues([](const Setting& setting) {
        return setting.getKind() == Setting::Kind::Text && !setting.isPreset();
    });
    for (const Setting& setting : settings) {
        try {
            if (const auto entry = paths.find(setting.getMetadata().key); entry != paths.end())
                setting.setPaths(entry->second);
        } catch (const MissingSettingError& error) {
            if (!values.contains(error.key))
                throw;
            const Setting& missingSetting = getSetting(settings, error.key);
            missingSetting.parseValue(formatJsonValue(values[error.key]));
            nonDefaults.update(toJson({missingSetting}));
            error.resumeLoading();
        }
    }
    assignValues([](const Setting& setting) { return setting.isPreset(); });
    assignValues([](const Setting& setting) { return !setting.isPreset(); });
    return nonDefaults;
}

void requireActive(const Setting& setting, std::string_view option)
{
    if (!setting.isActive())
        throw UsageError(std::format("{} has no effect in this configuration.", option),
                         std::format("It has an effect only {}.", setting.getUnmetCondition()));
}

} // namespace oscilab
