#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A user's choices of how a figure is drawn. They never change its data.
namespace oscilab {

/// Whatever is unset follows the figure.
struct AxisStyle {
    std::optional<double> minimum; ///< in the displayed unit
    std::optional<double> maximum;
    std::optional<bool> isLogarithmic;
    std::string label;

    bool operator==(const AxisStyle&) const = default;
};

struct FigureStyle {
    AxisStyle x;
    AxisStyle y;
    AxisStyle colour;

    bool operator==(const FigureStyle&) const = default;
};

using FigureStyles = std::map<std::string, FigureStyle>; ///< by getFigureName()

/// `key` is x, y or colour, followed by -min, -max, -scale or -label. An empty `text` unsets it.
/// Throws a UsageError for an unknown key or an invalid value.
void setStyleValue(FigureStyle& style, std::string_view key, std::string_view text);

/// The keys that are set, with their values as setStyleValue() takes them.
std::vector<std::pair<std::string, std::string>> listStyleValues(const FigureStyle& style);

/// Throws a UsageError if a minimum is not below its maximum, or a limit of a logarithmic scale is
/// not positive.
void checkFigureStyle(const FigureStyle& style);

/// The default style if `styles` has none for `figureName`.
FigureStyle findFigureStyle(const FigureStyles& styles, const std::string& figureName);

} // namespace oscilab
