#include "core/plot/figure_style.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <algorithm>
#include <array>
#include <format>

namespace oscilab {
namespace {

struct StyledAxis {
    std::string_view name;
    AxisStyle FigureStyle::* member;
};

constexpr std::array styledAxes{StyledAxis{"x", &FigureStyle::x}, StyledAxis{"y", &FigureStyle::y},
                                StyledAxis{"colour", &FigureStyle::colour}};

std::optional<double> parseAxisLimit(std::string_view key, std::string_view text)
{
    constexpr double maxMagnitude = 1e100;
    const std::optional<double> limit = parseNumber(text);
    if (!text.empty() && (!limit || std::abs(*limit) > maxMagnitude))
        throw UsageError(std::format("Invalid value {} for \"{}\".", text, key),
                         std::format("Expected a number from {} to {}, or nothing to fit the data.",
                                     -maxMagnitude, maxMagnitude));
    return limit;
}

std::optional<bool> parseAxisScale(std::string_view key, std::string_view text)
{
    if (text.empty())
        return std::nullopt;
    if (text != "linear" && text != "log")
        throw UsageError(std::format("Invalid value {} for \"{}\".", text, key),
                         "Expected linear or log.");
    return text == "log";
}

} // namespace

void setStyleValue(FigureStyle& style, std::string_view key, std::string_view text)
{
    const std::string_view axisName = key.substr(0, key.find('-'));
    const std::string_view suffix = key.substr(axisName.size());
    const auto* styledAxis = std::ranges::find(styledAxes, axisName, &StyledAxis::name);
    AxisStyle* axis = styledAxis == styledAxes.end() ? nullptr : &(style.*styledAxis->member);
    if (axis && suffix == "-min")
        axis->minimum = parseAxisLimit(key, text);
    else if (axis && suffix == "-max")
        axis->maximum = parseAxisLimit(key, text);
    else if (axis && suffix == "-scale")
        axis->isLogarithmic = parseAxisScale(key, text);
    else if (axis && suffix == "-label")
        axis->label = text;
    else
        throw UsageError(std::format("Unknown figure style \"{}\".", key),
                         "Expected x, y or colour, followed by -min, -max, -scale or -label.");
}

std::vector<std::pair<std::string, std::string>> listStyleValues(const FigureStyle& style)
{
    std::vector<std::pair<std::string, std::string>> values;
    for (const auto& [name, member] : styledAxes) {
        const AxisStyle& axis = style.*member;
        if (axis.minimum)
            values.emplace_back(std::format("{}-min", name), formatNumber(*axis.minimum));
        if (axis.maximum)
            values.emplace_back(std::format("{}-max", name), formatNumber(*axis.maximum));
        if (axis.isLogarithmic)
            values.emplace_back(std::format("{}-scale", name),
                                *axis.isLogarithmic ? "log" : "linear");
        if (!axis.label.empty())
            values.emplace_back(std::format("{}-label", name), axis.label);
    }
    return values;
}

void checkFigureStyle(const FigureStyle& style)
{
    for (const auto& [name, member] : styledAxes) {
        const AxisStyle& axis = style.*member;
        if (axis.minimum && axis.maximum && *axis.minimum >= *axis.maximum)
            throw UsageError(std::format("\"{0}-min\" is {1}, which is not below \"{0}-max\", {2}.",
                                         name, *axis.minimum, *axis.maximum),
                             "Change either limit.");
        const double lowestLimit = axis.minimum.value_or(axis.maximum.value_or(1));
        if (axis.isLogarithmic.value_or(false) && lowestLimit <= 0)
            throw UsageError(std::format("\"{}-scale\" is log, but the axis has the limit {}.",
                                         name, lowestLimit),
                             "Use positive limits, or a linear scale.");
    }
}

FigureStyle findFigureStyle(const FigureStyles& styles, const std::string& figureName)
{
    const auto entry = styles.find(figureName);
    return entry == styles.end() ? FigureStyle() : entry->second;
}

} // namespace oscilab
