#include "core/settings/setting.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>

namespace oscilab {

Setting::Setting(SettingMetadata metadata, std::string& field)
    : description_(std::make_shared<Description>(std::move(metadata))),
      kind_(Kind::Text),
      textField_(&field)
{
}

Setting::Setting(SettingMetadata metadata, std::filesystem::path& field)
    : description_(std::make_shared<Description>(std::move(metadata))),
      kind_(Kind::File),
      textField_(&field)
{
}

Setting::Setting(SettingMetadata metadata, Paths& field)
    : description_(std::make_shared<Description>(std::move(metadata))),
      kind_(Kind::File),
      textField_(&field)
{
}

Setting Setting::withCondition(std::string condition, std::function<bool()> predicate) const
{
    Setting copy = *this;
    copy.lastCondition_ =
        std::make_shared<Condition>(std::move(condition), std::move(predicate), lastCondition_);
    return copy;
}

Setting Setting::withDefaults(std::function<void()> applyDefaults) const
{
    Setting copy = *this;
    copy.applyDefaults_ = [first = applyDefaults_, second = std::move(applyDefaults)] {
        if (first)
            first();
        second();
    };
    return copy;
}

Setting Setting::withGroup(std::string group) const
{
    Setting copy = *this;
    copy.group_ = std::move(group);
    return copy;
}

std::string Setting::getUnmetCondition() const
{
    // The last one added is the most general.
    for (const Condition* condition = lastCondition_.get(); condition;
         condition = condition->previous.get())
        if (!condition->predicate())
            return condition->description;
    return {};
}

Setting::Paths Setting::getPaths() const
{
    if (const auto* list = std::get_if<Paths*>(&textField_))
        return **list;
    const auto* path = std::get<std::filesystem::path*>(textField_);
    return path->empty() ? Paths() : Paths{*path};
}

void Setting::setPaths(const Paths& paths) const
{
    if (const auto* list = std::get_if<Paths*>(&textField_))
        **list = paths | std::views::filter([](const auto& path) { return !path.empty(); }) |
                 std::ranges::to<Paths>();
    else if (paths.size() <= 1)
        *std::get<std::filesystem::path*>(textField_) = paths.empty() ? "" : paths[0];
    else
        throw Error(std::format("\"{}\" takes one path, but {} were given.", getMetadata().key,
                                paths.size()),
                    "Name only one.");
    if (applyDefaults_ && !paths.empty())
        applyDefaults_();
}

void Setting::validateValue(double value) const
{
    const bool isInRange = value >= minimum_ && value <= maximum_;
    if (!isInRange || (kind_ != Kind::Real && value != std::round(value)))
        throwInvalidValue(formatNumber(value));
}

void Setting::setValue(double value) const
{
    validateValue(value);
    const bool isChanged = value != getter_();
    setter_(value);
    if (applyDefaults_ && isChanged)
        applyDefaults_();
}

std::string Setting::formatValue() const
{
    if (kind_ == Kind::Text)
        return *std::get<std::string*>(textField_);
    if (kind_ == Kind::File)
        return joinText(getPaths() |
                            std::views::transform([](const auto& path) { return path.string(); }),
                        ", ");
    if (kind_ == Kind::Choice)
        return getChoices()[static_cast<std::size_t>(getValue())];
    if (kind_ == Kind::Flag)
        return getValue() != 0 ? "on" : "off";
    return formatNumber(getValue());
}

double Setting::parseNumericValue(std::string_view text) const
{
    if (kind_ == Kind::Choice) {
        const auto choice = std::ranges::find(getChoices(), text);
        if (choice == getChoices().end())
            throwInvalidValue(text);
        return static_cast<double>(choice - getChoices().begin());
    }
    if (kind_ == Kind::Flag) {
        if (text != "on" && text != "off")
            throwInvalidValue(text);
        return text == "on" ? 1 : 0;
    }
    const auto number = parseNumber(text);
    if (!number)
        throwInvalidValue(text);
    return *number;
}

void Setting::validateText(std::string_view text) const
{
    if (isNumeric())
        validateValue(parseNumericValue(text));
}

void Setting::parseValue(std::string_view valueText) const
{
    if (kind_ == Kind::Text) {
        if (std::exchange(*std::get<std::string*>(textField_), valueText) != valueText &&
            applyDefaults_)
            applyDefaults_();
    } else if (kind_ == Kind::File) {
        setPaths({valueText});
    } else {
        setValue(parseNumericValue(valueText));
    }
}

std::string Setting::formatAllowedValues() const
{
    if (!isNumeric())
        return kind_ == Kind::Text ? "TEXT" : "PATH";
    if (kind_ == Kind::Choice)
        return joinText(getChoices(), "|");
    if (kind_ == Kind::Flag)
        return "on|off";
    return std::format("{} to {}{}{}", formatNumber(minimum_), formatNumber(maximum_),
                       getMetadata().unit.empty() ? "" : " ", getMetadata().unit);
}

void Setting::throwInvalidValue(std::string_view valueText) const
{
    throw Error(std::format("Invalid value {1} for \"{0}\".", getMetadata().key, valueText),
                std::format("Expected {}{}.", kind_ == Kind::Integer ? "an integer from " : "",
                            formatAllowedValues()));
}

Settings concatSettings(std::initializer_list<Settings> lists)
{
    Settings concatenated;
    for (const Settings& list : lists)
        concatenated.insert(concatenated.end(), list.begin(), list.end());
    return concatenated;
}

Settings selectSettings(const Settings& settings, std::initializer_list<std::string_view> keys)
{
    Settings selected;
    for (const std::string_view key : keys)
        std::ranges::copy_if(settings, std::back_inserter(selected), [key](const Setting& setting) {
            return setting.getMetadata().key == key;
        });
    return selected;
}

Settings omitSettings(Settings settings, std::initializer_list<std::string_view> keys)
{
    std::erase_if(settings, [keys](const Setting& setting) {
        return std::ranges::contains(keys, setting.getMetadata().key);
    });
    return settings;
}

Settings withCondition(Settings settings, const std::string& condition,
                       const std::function<bool()>& predicate)
{
    for (Setting& setting : settings)
        setting = setting.withCondition(condition, predicate);
    return settings;
}

void addCondition(Settings& settings, std::initializer_list<std::string_view> keys,
                  const std::string& condition, const std::function<bool()>& predicate)
{
    for (Setting& setting : settings)
        if (std::ranges::contains(keys, setting.getMetadata().key))
            setting = setting.withCondition(condition, predicate);
}

Settings withGroup(Settings settings, const std::string& group)
{
    for (Setting& setting : settings)
        if (setting.getGroup().empty())
            setting = setting.withGroup(group);
    return settings;
}

std::vector<std::string> getInactiveKeys(const Settings& settings)
{
    std::vector<std::string> keys;
    for (const Setting& setting : settings)
        if (!setting.isActive())
            keys.push_back(setting.getMetadata().key);
    return keys;
}

const Setting& getSetting(const Settings& settings, std::string_view key)
{
    const auto found = std::ranges::find(
        settings, key, [](const Setting& s) -> auto& { return s.getMetadata().key; });
    if (found == settings.end())
        throw Error(std::format("Unknown setting \"{}\".", key), "Check the spelling of the key.");
    return *found;
}

void setClamped(const Settings& settings, std::string_view key, double value)
{
    const Setting& setting = getSetting(settings, key);
    setting.setValue(std::clamp(parseNumber(std::format("{:.6g}", value)).value_or(value),
                                setting.getMinimum(), setting.getMaximum()));
}

Setting makeSeedSetting(int& seed)
{
    return {{"seed", "Seed", "",
             "Seed of the random number generator; equal seeds give equal results."},
            seed,
            0,
            std::numeric_limits<int>::max()};
}

} // namespace oscilab
