#include "core/plot/figure.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace oscilab {

Curve Curve::fromUniformSamples(std::string name, std::vector<float> y, double first, double step,
                                Style style)
{
    std::vector<double> x(y.size());
    for (std::size_t i = 0; i < x.size(); ++i)
        x[i] = first + step * static_cast<double>(i);
    return {std::move(name), std::move(x), std::move(y), style};
}

std::string makeSlug(std::string_view title)
{
    constexpr std::size_t maxLength = 60;
    std::string slug;
    for (const char c : toLowerCase(std::string(title))) {
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
            slug += c;
        else if (!slug.empty() && slug.back() != '-')
            slug += '-';
    }
    if (slug.ends_with('-'))
        slug.pop_back();
    return slug.substr(0, maxLength);
}

std::string getFigureName(const Figure& figure)
{
    return figure.name.empty() ? makeSlug(figure.title) : figure.name;
}

std::vector<double> computeCellEdges(const std::vector<double>& positions, bool isLogarithmic)
{
    if (positions.empty())
        return {};
    // A cell at a non-positive position has no extent on a logarithmic axis.
    const auto first = isLogarithmic ? std::ranges::upper_bound(positions, 0.0) : positions.begin();
    std::vector<double> centres(first, positions.end());
    if (centres.empty())
        return std::vector<double>(positions.size() + 1);
    if (isLogarithmic)
        std::ranges::transform(centres, centres.begin(), [](double x) { return std::log(x); });
    const std::size_t lastIndex = centres.size() - 1;
    std::vector<double> edges(first - positions.begin() + 1,
                              lastIndex == 0 ? centres[0] - 0.5
                                             : std::lerp(centres[0], centres[1], -0.5));
    for (std::size_t i = 0; i < lastIndex; ++i)
        edges.push_back(std::midpoint(centres[i], centres[i + 1]));
    edges.push_back(2 * centres[lastIndex] - edges.back());
    if (isLogarithmic)
        std::ranges::transform(edges, edges.begin(), [](double x) { return std::exp(x); });
    return edges;
}

Settings describeSettings(FigureSize& size)
{
    return {
        {{"figure-width", "Width", "mm", "The printed width of a figure."}, size.widthMm, 40, 300},
        {{"figure-height", "Height", "mm", "The printed height of a figure."},
         size.heightMm,
         30,
         300},
        {{"font-size", "Font size", "pt", "The printed font size of a figure's labels."},
         size.fontPt,
         5,
         24}};
}

} // namespace oscilab
