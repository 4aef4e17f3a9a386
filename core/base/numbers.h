#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace oscilab {

/// Parses all of `text` as a finite number with a decimal point, independently of the locale.
/// Returns nullopt on failure.
std::optional<double> parseNumber(std::string_view text);

/// Like parseNumber(), but accepts only integers in [`minimum`, `maximum`].
std::optional<int> parseInteger(std::string_view text, int minimum, int maximum);

/// The shortest text that parses back to `value`, with an exponent only below 1e-4 and from 1e16.
/// std::format's "{}" would write 100000 as 1e+05.
template <std::floating_point Real>
std::string formatNumber(Real value)
{
    const Real magnitude = std::abs(value);
    const bool isFixed = value == 0 || (magnitude >= Real(1e-4) && magnitude < Real(1e16));
    char text[32];
    return {text, std::to_chars(text, std::end(text), value,
                                isFixed ? std::chars_format::fixed : std::chars_format::scientific)
                      .ptr};
}

/// Returns ceil(`count` / `divisor`) for positive arguments.
template <class Integer>
constexpr Integer computeCeilDiv(Integer count, Integer divisor)
{
    return (count + divisor - 1) / divisor;
}

} // namespace oscilab
