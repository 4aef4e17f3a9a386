#include "core/io/table/cell_parser.h"

#include "core/base/numbers.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <limits>
#include <spanstream>
#include <string>

namespace oscilab {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// Removes the first of `prefixes` that `text` starts with. Returns false if there is none.
bool consumePrefix(std::string_view& text, std::initializer_list<std::string_view> prefixes)
{
    const auto* prefix = std::ranges::find_if(
        prefixes, [&](std::string_view item) { return text.starts_with(item); });
    if (prefix != prefixes.end())
        text.remove_prefix(prefix->size());
    return prefix != prefixes.end();
}

std::string_view consumeDigits(std::string_view& text)
{
    const std::string_view digits = text.substr(0, text.find_first_not_of(decimalDigits));
    text.remove_prefix(digits.size());
    return digits;
}

/// Returns true for a minus sign.
bool consumeSign(std::string_view& text)
{
    return !consumePrefix(text, {"+"}) && consumePrefix(text, {"-", "\u2212"});
}

/// True for forms such as 2020-01-31, 31.01.2020, 1/31/20 12:00 PM and 10:11:12.5.
bool hasDateSyntax(std::string_view cell)
{
    const std::size_t firstLength = consumeDigits(cell).size();
    if (firstLength == 0 || cell.empty() ||
        cell.find_first_not_of("0123456789-/.,:+ TZAPMUC") != cell.npos)
        return false;
    const std::string_view separator = cell.substr(0, 1);
    cell.remove_prefix(1);
    const std::size_t secondLength = consumeDigits(cell).size();
    if (separator == ":")
        return firstLength <= 2 && secondLength == 2;
    if (secondLength < 1 || secondLength > 2 || !std::string_view("-/.").contains(separator) ||
        !consumePrefix(cell, {separator}))
        return false;
    const std::size_t thirdLength = consumeDigits(cell).size();
    return firstLength == 4 ? thirdLength == 1 || thirdLength == 2
                            : firstLength <= 2 && (thirdLength == 2 || thirdLength == 4);
}

template <class Time>
bool parseTimeWithFormat(std::string_view cell, const char* format, Time& time)
{
    std::ispanstream stream(cell);
    return std::chrono::from_stream(stream, format, time) &&
           stream.rdbuf()->sgetc() == std::char_traits<char>::eof();
}

} // namespace

CellKind classifyCell(std::string_view cell)
{
    if (cell.empty())
        return CellKind::Empty;
    if (parseDecimal(cell, '.') || parseDecimal(cell, ','))
        return CellKind::Number;
    if (hasDateSyntax(cell))
        return CellKind::Date;
    const bool hasDigit = cell.find_first_of(decimalDigits) != cell.npos;
    if (cell.find_first_not_of("-?") != cell.npos && parseNonFinite(cell)) // "-" is also a unit
        return CellKind::NonFinite;
    const bool hasFullWidthDigit = cell >= "\uFF10" && cell < "\uFF1A";
    return hasFullWidthDigit || (hasDigit && cell[0] != 'e' && cell[0] != 'E' &&
                                 cell.find_first_not_of("0123456789+-.,eE") == cell.npos)
               ? CellKind::Malformed
               : CellKind::Text;
}

std::optional<double> parseDecimal(std::string_view cell, char decimalMark)
{
    std::string text = consumeSign(cell) ? "-" : "";
    const std::string_view firstGroup = consumeDigits(cell);
    text += firstGroup;
    const bool mayBeGrouped = !firstGroup.empty() && firstGroup.size() <= 3 && firstGroup[0] != '0';
    while (mayBeGrouped && consumePrefix(cell, {decimalMark == '.' ? "," : ".", " ", "\u00A0",
                                                "\u202F", "'", "\u2019"})) {
        const std::string_view group = consumeDigits(cell);
        if (group.size() != 3 || cell.starts_with('e') || cell.starts_with('E'))
            return std::nullopt;
        text += group;
    }
    if (consumePrefix(cell, {{&decimalMark, 1}}))
        (text += '.') += consumeDigits(cell);
    if (consumePrefix(cell, {"e", "E", "D"})) { // Fortran writes D
        text += consumeSign(cell) ? "e-" : "e";
        text += consumeDigits(cell);
    }
    return cell.empty() ? parseNumber(text) : std::nullopt;
}

std::optional<double> parseNonFinite(std::string_view cell)
{
    static constexpr std::array<std::string_view, 11> placeholders{
        "", "-", "--", "?", "nan", "n/a", "na", "null", "none", "#n/a", "1.#qnan"};
    static constexpr std::array<std::string_view, 4> infinities{"inf", "infinity", "\u221E",
                                                                "1.#inf"};
    const bool isSpreadsheetError = cell.starts_with('#') &&
                                    (cell.ends_with('!') || cell.ends_with('?')) &&
                                    !cell.contains(' ');
    const double sign = consumeSign(cell) ? -1 : 1;
    const std::string text = toLowerCase(std::string(cell.substr(0, 16)));
    if (std::ranges::contains(infinities, text))
        return sign * std::numeric_limits<double>::infinity();
    if (isSpreadsheetError || std::ranges::contains(placeholders, text))
        return std::numeric_limits<double>::quiet_NaN();
    return std::nullopt;
}

std::optional<double> parseTimestamp(std::string_view cell)
{
    using Seconds = std::chrono::duration<double>;
    if (std::chrono::nanoseconds time{}; parseTimeWithFormat(cell, "%T", time))
        return Seconds(time).count();
    if (cell.find('-') != 4)
        return std::nullopt;
    for (const char* format :
         {"%F %T", "%FT%T", "%F", "%FT%TZ", "%FT%T%Ez", "%F %T%Ez", "%F %R", "%FT%R"})
        if (std::chrono::sys_time<std::chrono::microseconds> time;
            parseTimeWithFormat(cell, format, time))
            return Seconds(time.time_since_epoch()).count();
    return std::nullopt;
}

std::optional<std::int64_t> parsePlainInteger(std::string_view cell)
{
    std::int64_t value = 0;
    const auto [end, errorCode] = std::from_chars(cell.begin(), cell.end(), value);
    return errorCode == std::errc() && end == cell.end() ? std::optional(value) : std::nullopt;
}

bool startsWithWord(std::string_view cell)
{
    consumePrefix(cell, {"[", "(", "% ", "%", "// ", "* "});
    return cell.size() >= 3 &&
           std::ranges::all_of(cell.substr(0, 3),
                               [](unsigned char c) {
                                   return c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
                               }) &&
           classifyCell(cell) == CellKind::Text;
}

} // namespace oscilab
