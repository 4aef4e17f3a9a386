#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace oscilab {

/// The key and the display text of a setting.
struct SettingMetadata {
    std::string key; ///< the flag (`--key`) and the JSON key, in kebab-case
    std::string label;
    std::string unit;
    std::string help;
    bool advanced = false; ///< collapsed by default in forms
    /// The slider range, if it is narrower than the valid range.
    double sliderMinimum = 0;
    double sliderMaximum = 0;
};

/// Descriptor of one field of a settings struct. The field's form widget, flag, JSON key and
/// documentation entry are generated from it; the default is the field's initialiser. It holds a
/// reference to the struct, which must outlive it. By convention, `describeSettings(Struct&)`
/// returns a struct's settings.
class Setting {
public:
    enum class Kind { Flag, Integer, Real, Choice, Text, File };
    using Paths = std::vector<std::filesystem::path>;

    Setting(SettingMetadata metadata, bool& field)
        : Setting(std::move(metadata), Kind::Flag, field, 0, 1)
    {
    }

    Setting(SettingMetadata metadata, int& field, int minValue, int maxValue)
        : Setting(std::move(metadata), Kind::Integer, field, minValue, maxValue)
    {
    }

    Setting(SettingMetadata metadata, double& field, double minValue, double maxValue)
        : Setting(std::move(metadata), Kind::Real, field, minValue, maxValue)
    {
    }

    /// `choiceNames` has one name per enumerator, in declaration order.
    template <class Enum>
        requires std::is_enum_v<Enum>
    Setting(SettingMetadata metadata, Enum& field, std::vector<std::string> choiceNames)
        : Setting(std::move(metadata), Kind::Choice, field, 0,
                  static_cast<double>(choiceNames.size() - 1))
    {
        description_->choices = std::move(choiceNames);
    }

    Setting(SettingMetadata metadata, std::string& field);
    /// An input file or directory; an empty path is none.
    Setting(SettingMetadata metadata, std::filesystem::path& field);
    Setting(SettingMetadata metadata, Paths& field);

    /// A copy that has an effect only while `predicate` holds. `condition` completes the sentence
    /// "It has an effect only ...".
    Setting withCondition(std::string condition, std::function<bool()> predicate) const;
    /// A copy that is a preset: each change of its value calls `applyDefaults`, after any earlier
    /// one.
    Setting withDefaults(std::function<void()> applyDefaults) const;
    Setting withGroup(std::string group) const;

    bool isActive() const { return getUnmetCondition().empty(); }
    /// Empty if the setting is active.
    std::string getUnmetCondition() const;
    bool isPreset() const { return applyDefaults_ != nullptr; }
    /// True unless it is a text or a file; only such settings have a value() and a range.
    bool isNumeric() const { return kind_ != Kind::Text && kind_ != Kind::File; }

    bool isPathList() const { return std::holds_alternative<Paths*>(textField_); }

    /// The values of a file setting.
    Paths getPaths() const;
    void setPaths(const Paths& paths) const;

    const SettingMetadata& getMetadata() const { return description_->metadata; }
    /// Its section in --help; may be empty.
    const std::string& getGroup() const { return group_; }
    Kind getKind() const { return kind_; }
    double getMinimum() const { return minimum_; }
    double getMaximum() const { return maximum_; }
    const std::vector<std::string>& getChoices() const { return description_->choices; }

    /// Returns 0 or 1 for a flag, and the index for a choice.
    double getValue() const { return getter_(); }
    /// Throws an Error that names the key if `value` is invalid.
    void setValue(double value) const;

    /// Returns the value in command-line syntax.
    std::string formatValue() const;
    void parseValue(std::string_view valueText) const;
    /// Throws the Error that parse() would for a numeric setting, without assigning.
    void validateText(std::string_view text) const;

    /// Returns the valid range or choices, such as "1 to 12" or "soft|hard".
    std::string formatAllowedValues() const;

private:
    template <class Field>
    Setting(SettingMetadata metadata, Kind valueKind, Field& field, double minValue,
            double maxValue)
        : description_(std::make_shared<Description>(std::move(metadata))),
          kind_(valueKind),
          minimum_(minValue),
          maximum_(maxValue),
          getter_([&field] { return static_cast<double>(field); }),
          setter_([&field](double newValue) { field = static_cast<Field>(newValue); })
    {
    }

    // Copies share both of these, because every sweep point copies its settings many times.
    struct Description {
        SettingMetadata metadata;
        std::vector<std::string> choices;
    };
    struct Condition {
        std::string description;
        std::function<bool()> predicate;
        std::shared_ptr<const Condition> previous;
    };

    double parseNumericValue(std::string_view text) const;
    void validateValue(double value) const;
    [[noreturn]] void throwInvalidValue(std::string_view valueText) const;

    std::shared_ptr<Description> description_;
    std::string group_;
    Kind kind_;
    double minimum_ = 0;
    double maximum_ = 0;

    std::function<double()> getter_;
    std::function<void(double)> setter_;
    std::variant<std::monostate, std::string*, std::filesystem::path*, Paths*> textField_;
    std::shared_ptr<const Condition> lastCondition_;
    std::function<void()> applyDefaults_;
};

using Settings = std::vector<Setting>;

/// Concatenates `lists`.
Settings concatSettings(std::initializer_list<Settings> lists);

/// Returns the elements of `settings` that match `keys`, in the order of `keys`.
Settings selectSettings(const Settings& settings, std::initializer_list<std::string_view> keys);

/// Those without these keys.
Settings omitSettings(Settings settings, std::initializer_list<std::string_view> keys);

/// Applies Setting::withCondition() to all of `settings`, or to those in `keys`.
Settings withCondition(Settings settings, const std::string& condition,
                       const std::function<bool()>& predicate);
void addCondition(Settings& settings, std::initializer_list<std::string_view> keys,
                  const std::string& condition, const std::function<bool()>& predicate);

/// Assigns `group` to those that have none.
Settings withGroup(Settings settings, const std::string& group);

std::vector<std::string> getInactiveKeys(const Settings& settings);

/// Throws an Error that names `key` if no setting has that key.
const Setting& getSetting(const Settings& settings, std::string_view key);

/// Sets the setting `key` to `value`, rounded to six significant digits and clamped to its range.
void setClamped(const Settings& settings, std::string_view key, double value);

/// Returns the `seed` setting shared by all randomised jobs.
Setting makeSeedSetting(int& seed);

} // namespace oscilab
