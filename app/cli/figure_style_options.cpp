#include "app/cli/figure_style_options.h"

#include "app/cli/console.h"
#include "core/base/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace oscilab::cli {
namespace {

void requireStyleEffect(const Figure& figure, const std::string& key)
{
    const auto throwNoEffect = [&](const char* condition) {
        throw UsageError(std::format("--figure-style {} has no effect on the figure {}.", key,
                                     getFigureName(figure)),
                         std::format("It has an effect only on {}.", condition));
    };
    if (key.starts_with("colour-") && figure.heatMap.size() == 0)
        throwNoEffect("a heat map");
    if ((key == "x-scale" && !figure.xTickLabels.empty()) ||
        (key == "y-scale" && !figure.yTickLabels.empty()))
        throwNoEffect("a numeric axis");
}

} // namespace

void FigureStyleOptions::addOptionTo(Command& command)
{
    command.addOption(
        "--figure-style", "FIGURE.KEY=VALUE",
        "Set a limit, scale or label, which --save stores. KEY is x, y or colour, followed by "
        "-min, "
        "-max, -scale (linear or log) or -label. FIGURE is the name of its file, without the "
        "number; omit it for the first figure.",
        [this](const std::string& argument) {
            const auto equalsOffset = argument.find('=');
            if (equalsOffset == argument.npos)
                throw UsageError(std::format("\"{}\" has no value.", argument),
                                 "Write KEY=VALUE or FIGURE.KEY=VALUE.");
            const std::string target = argument.substr(0, equalsOffset);
            const auto dotOffset = target.find('.');
            overrides_.push_back({dotOffset == target.npos ? "" : target.substr(0, dotOffset),
                                  target.substr(dotOffset + 1), argument.substr(equalsOffset + 1)});
            // Rejects an invalid value before the run starts.
            FigureStyle style;
            for (const auto& [figureName, key, text] : overrides_)
                if (figureName == overrides_.back().figureName)
                    setStyleValue(style, key, text);
            checkFigureStyle(style);
        });
}

FigureStyles FigureStyleOptions::applyOverrides(FigureStyles styles,
                                                std::span<const Figure> figures) const
{
    for (const auto& [figureName, key, text] : overrides_) {
        const auto figure = figureName.empty()
                                ? figures.begin()
                                : std::ranges::find(figures, figureName, getFigureName);
        if (figure == figures.end())
            throw UsageError(
                std::format("--figure-style names the figure \"{}\", which does not exist.",
                            figureName),
                figures.empty()
                    ? "This run has no figures."
                    : std::format("The figures are {}.",
                                  joinText(figures | std::views::transform(getFigureName), ", ")));
        requireStyleEffect(*figure, key);
        setStyleValue(styles[getFigureName(*figure)], key, text);
    }
    std::ranges::for_each(styles | std::views::values, checkFigureStyle);
    return styles;
}

void warnAboutOmittedValues(const FigureStyles& styles, std::span<const Figure> figures)
{
    const auto countOmitted = [](const AxisStyle& axis, const auto& values) {
        return axis.isLogarithmic.value_or(false)
                   ? std::ranges::count_if(values, [](auto value) { return value <= 0; })
                   : 0;
    };
    for (const Figure& figure : figures) {
        const FigureStyle style = findFigureStyle(styles, getFigureName(figure));
        auto count = countOmitted(style.colour, asSpan(figure.heatMap)) +
                     countOmitted(style.x, figure.xPositions) +
                     countOmitted(style.y, figure.yPositions);
        for (const Curve& curve : figure.curves)
            count += countOmitted(style.x, curve.x) + countOmitted(style.y, curve.y);
        if (count > 0)
            printWarning(std::format(
                "The log scale of the figure {} omits values that are not positive: {}.",
                getFigureName(figure), count));
    }
}

} // namespace oscilab::cli
