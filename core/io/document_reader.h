#pragma once

#include "core/base/error.h"
#include "core/settings/settings_json.h"

#include <nlohmann/json.hpp>

#include <memory>

namespace oscilab {

/// Validating access to one value of a user-editable JSON or TOML document. Every failure throws an
/// Error that names the key; for TOML, also the file and the line. For JSON, withFileContext() adds
/// the file.
class DocumentReader {
public:
    /// Reads the object `json`, which must outlive the reader. Any key outside `allowedKeys` is an
    /// error. `context` names the object in messages, for example "sweep".
    DocumentReader(const Json& json, std::string context,
                   std::initializer_list<std::string_view> allowedKeys);

    /// Parses TOML `text`, and trims its strings. Its `version` must be in [1, `maxVersion`].
    static DocumentReader parseDocument(std::string_view text, const std::string& fileName,
                                        int maxVersion);

    /// Looks up `key` in an object. The result may be absent; reading it then throws an Error.
    DocumentReader operator[](std::string_view key) const;
    explicit operator bool() const { return value_ != nullptr; }

    /// Both are in file order, and empty if the value is absent.
    std::vector<std::string> getKeys() const;
    std::vector<DocumentReader> getItems() const;
    /// Throws an Error for any key outside `allowedKeys`, since it is probably misspelt.
    void checkKeys(std::initializer_list<std::string_view> allowedKeys) const;

    std::string getString() const;
    std::string getStringOr(const std::string& defaultValue) const;
    double getNumber() const;
    int getInteger(int minimum, int maximum) const;
    /// Returns a number, a string or a boolean.
    const Json& getScalar() const;

    // Typed access to the value of `key`.
    bool hasKey(std::string_view key) const { return static_cast<bool>((*this)[key]); }
    const Json& getRequiredJson(std::string_view key) const;
    /// Both return an empty value if `key` is missing.
    const Json& getObject(std::string_view key) const;
    const Json& getArray(std::string_view key) const;

    template <class Value>
    Value getValue(std::string_view key) const
    {
        try {
            return getRequiredJson(key).template get<Value>();
        } catch (const Json::exception&) {
            throwKeyError(key, "has an invalid type");
        }
    }

    template <class Value>
    Value getValue(std::string_view key, const Value& defaultValue) const
    {
        return hasKey(key) ? getValue<Value>(key) : defaultValue;
    }

    [[noreturn]] void throwError(const std::string& cause, const std::string& remedy) const;
    /// `reason` completes the sentence "The value ...".
    [[noreturn]] void throwKeyError(std::string_view key, std::string_view reason) const;

    /// Calls `callback`; rethrows any Error with this value's location.
    template <class Callback>
    auto withErrorLocation(const Callback& callback) const
    {
        try {
            return callback();
        } catch (const Error& error) {
            throwError(error.getCause(), error.getRemedy());
        }
    }

    /// The source line of a value, and those of its elements in order.
    struct LineTree {
        unsigned line = 1;
        std::vector<LineTree> children;
    };

private:
    DocumentReader() = default;

    DocumentReader makeChildReader(const Json& value, std::size_t index) const;
    /// Throws an Error if the value is absent or `isValid` returns false.
    const Json& getCheckedValue(bool (Json::*isValid)() const, std::string_view expectedType) const;
    [[noreturn]] void throwTypeError(std::string_view expectedType) const;

    std::shared_ptr<const void> document_; ///< owns value_ and lines_, for TOML
    const Json* value_ = nullptr;
    const LineTree* lines_ = nullptr; ///< null for JSON; the parent's if the value is absent
    std::string context_;             ///< the file name, for TOML
    std::string key_;
};

} // namespace oscilab
