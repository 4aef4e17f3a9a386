#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Interprets the text of one cell.
namespace oscilab {

enum class CellKind : std::uint8_t {
    Empty,
    Number,
    Date,
    NonFinite, ///< NaN, n/a, #DIV/0! or an infinity
    Malformed, ///< has only the characters of a number, such as 1.0.0
    Text,
};

CellKind classifyCell(std::string_view cell);

/// Parses a finite number whose decimal mark is `decimalMark`, a point or a comma. The other mark,
/// a space or an apostrophe may separate groups of three digits.
std::optional<double> parseDecimal(std::string_view cell, char decimalMark);

/// Returns an infinity for a spelling of one, and NaN for an empty cell or a placeholder.
std::optional<double> parseNonFinite(std::string_view cell);

/// Converts an ISO 8601 date to seconds since 1970, or a time of day to seconds since midnight.
std::optional<double> parseTimestamp(std::string_view cell);

/// Parses an optionally signed sequence of digits.
std::optional<std::int64_t> parsePlainInteger(std::string_view cell);

/// True if `cell` starts with at least three letters, so is not a mistyped number.
bool startsWithWord(std::string_view cell);

} // namespace oscilab
