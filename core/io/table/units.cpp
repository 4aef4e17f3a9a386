#include "core/io/table/units.h"

#include "core/base/text.h"
#include "core/io/table/cell_parser.h"
#include "core/io/table/row_scanner.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <utility>

namespace oscilab {
namespace {

std::string normaliseBrackets(std::string_view header)
{
    std::string text(header);
    for (const auto& [bracket, replacement] : {std::pair<std::string_view, const char*>{"[", "("},
                                               {"]", ")"},
                                               {"\uFF08", "("},
                                               {"\uFF09", ")"}})
        for (std::size_t offset = 0; (offset = text.find(bracket, offset)) != text.npos;)
            text.replace(offset, bracket.size(), replacement);
    return text;
}

/// A final "A" is more often a channel, as in "Input A", than amperes.
bool isUnitSuffix(std::string_view name, std::string_view suffix)
{
    if (suffix != "A" && suffix != "a")
        return parseUnit(suffix).has_value();
    const std::vector<std::string> words = splitIntoWords(name);
    return std::ranges::contains(words, "i") || std::ranges::contains(words, "current");
}

/// Returns the name and the unit.
std::pair<std::string, std::string> splitHeader(std::string_view header)
{
    const std::string normalised = normaliseBrackets(header);
    const std::string_view text = normalised;
    if (const std::size_t open = text.rfind('('); open != text.npos && text.ends_with(')')) {
        const std::string name(trimSpaces(text.substr(0, open)));
        const std::string unit(trimSpaces(text.substr(open + 1, text.size() - open - 2)));
        if (open == 1 && (name == "V" || name == "I") && !parseUnit(unit)) // SPICE: V(out)
            return {normalised, name == "V" ? "V" : "A"};
        return {name, unit};
    }
    if (const std::size_t separator = text.find_last_of(" _/,"); separator != text.npos) {
        std::string_view name = text.substr(0, separator);
        const std::string_view suffix = text.substr(separator + 1);
        const bool hasPreposition = name.ends_with(" in") && parseUnit(suffix);
        if (hasPreposition || isUnitSuffix(name, suffix)) {
            name = name.substr(0, name.size() - (hasPreposition ? 3 : 0));
            return {std::string(name.substr(0, name.find_last_not_of(" /,") + 1)),
                    std::string(suffix)};
        }
    }
    // A header that is only a unit. Other single letters are names of variables.
    const bool isUnit = (text.size() > 1 || text == "V") && parseUnit(text);
    return {std::string(header), isUnit ? normalised : ""};
}

} // namespace

std::optional<Unit> parseUnit(std::string_view text)
{
    using enum Quantity;
    static constexpr auto baseUnits =
        std::to_array<std::pair<std::string_view, Quantity>>({{"s", Time},
                                                              {"sec", Time},
                                                              {"second", Time},
                                                              {"seconds", Time},
                                                              {"hz", Frequency},
                                                              {"sa/s", Frequency},
                                                              {"s/s", Frequency},
                                                              {"sps", Frequency},
                                                              {"v", Voltage},
                                                              {"volt", Voltage},
                                                              {"volts", Voltage},
                                                              {"a", Current},
                                                              {"amp", Current},
                                                              {"amps", Current},
                                                              {"ampere", Current},
                                                              {"amperes", Current},
                                                              {"w", Power},
                                                              {"watt", Power},
                                                              {"watts", Power}});
    static constexpr auto prefixes =
        std::to_array<std::pair<std::string_view, double>>({{"", 1},
                                                            {"g", 1e9},
                                                            {"k", 1e3},
                                                            {"m", 1e-3},
                                                            {"milli", 1e-3},
                                                            {"u", 1e-6},
                                                            {"\u00B5", 1e-6},
                                                            {"\u03BC", 1e-6},
                                                            {"\u039C", 1e-6},
                                                            {"micro", 1e-6},
                                                            {"n", 1e-9},
                                                            {"nano", 1e-9},
                                                            {"p", 1e-12},
                                                            {"pico", 1e-12}});
    text = trimSpaces(text);
    if (text == "Pa") // pascals
        return std::nullopt;
    std::string symbol = toLowerCase(std::string(text));
    for (const std::string_view qualifier : {"rms", "pp", "pk", "dc", "ac", " ", "_"})
        if (symbol.ends_with(qualifier))
            symbol.resize(symbol.size() - qualifier.size());
    if (symbol == "dbm" || symbol == "dbw")
        return Unit{PowerLevel, symbol == "dbm" ? 1e-3 : 1};
    for (const auto& [base, quantity] : baseUnits) {
        if (!symbol.ends_with(base))
            continue;
        for (const auto& [prefix, scale] : prefixes)
            if (symbol.size() == prefix.size() + base.size() && symbol.starts_with(prefix))
                // Headers are often in one letter case, so "m" is mega only for a frequency.
                return Unit{quantity, prefix == "m" && quantity == Frequency ? 1e6 : scale};
    }
    return std::nullopt;
}

bool isUnitCell(std::string_view cell)
{
    static constexpr auto otherUnits = std::to_array<std::string_view>(
        {"-",   "%", "1",  "a.u.", "arb.", "sequence", "k",   "\u00B0c", "c",  "degc", "deg",
         "rad", "t", "mt", "oe",   "ohm",  "\u03A9",   "db",  "m",       "cm", "mm",   "nm",
         "km",  "g", "kg", "pa",   "kpa",  "hpa",      "bar", "min",     "h"});
    const std::string text = normaliseBrackets(cell);
    return (text.starts_with('(') && text.ends_with(')')) || parseUnit(cell) ||
           std::ranges::contains(otherUnits, toLowerCase(text));
}

TableColumn parseColumnHeader(std::size_t index, std::string_view header, std::string_view unitCell)
{
    auto [name, unit] = splitHeader(header);
    TableColumn column{index, std::string(header), std::move(name), std::move(unit)};
    if (column.unit.empty() && !unitCell.empty() && unitCell != "-") {
        const std::string text = normaliseBrackets(unitCell);
        const bool hasBrackets = text.starts_with('(') && text.ends_with(')');
        column.unit = hasBrackets ? text.substr(1, text.size() - 2) : text;
    }
    return column;
}

std::vector<std::string> splitIntoWords(std::string_view text)
{
    std::vector<std::string> words;
    const auto isLower = [](unsigned char c) { return c >= 0x80 || (c >= 'a' && c <= 'z'); };
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    char previous = ' ';
    constexpr std::string_view noBreakSpace = "\u00A0";
    for (const char c : text | std::views::split(noBreakSpace) | std::views::join_with(' ')) {
        if (isLower(c) || isUpper(c)) {
            if (isLower(previous) ? isUpper(c) : !isUpper(previous))
                words.emplace_back();
            words.back() += toLowerCase({c});
        }
        previous = c;
    }
    return words;
}

std::vector<NamedValue> parseNamedValues(std::span<const TextRow> rows)
{
    std::vector<NamedValue> values;
    for (const TextRow& row : rows) {
        const std::string joined = joinText(row, " ");
        const std::string_view text = joined;
        std::size_t start = text.find_first_of("0123456789");
        if (start == text.npos)
            continue;
        while (start > 0 && std::string_view("+-.").contains(text[start - 1]))
            --start;
        const std::size_t end = text.find_last_of("0123456789") + 1;
        // A space is a cell boundary here, and 1,250 has two readings.
        const std::string_view number = text.substr(start, end - start);
        const auto withPoint = parseDecimal(number, '.');
        const auto withComma = parseDecimal(number, ',');
        if (number.contains(' ') || (!withPoint && !withComma) ||
            (withPoint && withComma && number.contains(',')))
            continue;
        const std::string_view label = text.substr(0, start);
        auto [name, unit] = splitHeader(label.substr(0, label.find_last_not_of(" =:,;\t") + 1));
        if (const std::size_t offset = text.find_first_not_of(" ,;\t", end); offset != text.npos)
            unit = parseColumnHeader(0, "", text.substr(offset)).unit;
        values.push_back({joinText(splitIntoWords(name), " "),
                          withPoint.value_or(withComma.value_or(0)), std::move(unit)});
    }
    return values;
}

} // namespace oscilab
