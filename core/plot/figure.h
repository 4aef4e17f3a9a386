#pragma once

#include "core/math/matrix.h"
#include "core/settings/setting.h"

#include <string>
#include <vector>

namespace oscilab {

struct Curve {
    enum class Style { Line, Steps, Markers, Reference };

    std::string name;
    std::vector<double> x; ///< ascending
    std::vector<float> y;  ///< NaN where there is no value
    Style style = Style::Line;
    std::vector<float> errorBars; ///< half-length of each point's error bar; optional

    /// Returns a curve with x[i] = `first` + i * `step`.
    static Curve fromUniformSamples(std::string name, std::vector<float> y, double first,
                                    double step, Style style = Style::Line);
};

/// Plot data without colours or sizes, so that it can be created and stored without a display.
struct Figure {
    std::string title;
    std::string xTitle; ///< including the unit
    std::string yTitle;
    std::vector<Curve> curves;
    Matrix heatMap; ///< cell (i, j) is centred at x = i, y = j, unless it has positions; optional
    std::string heatMapTitle; ///< including the unit
    /// Categories at 0, 1, 2 ...; markers on such an axis are not joined by lines.
    std::vector<std::string> xTickLabels;
    std::vector<std::string> yTickLabels;
    std::vector<double> xPositions; ///< ascending cell centres, one per row of `heatMap`; optional
    std::vector<double> yPositions; ///< likewise, one per column
    bool isXLogarithmic = false;
    bool isYLogarithmic = false;
    /// The values of the heat map, or of the curves if there is none, are fractions. They are
    /// displayed as percentages, and "(%)" is appended to their title.
    bool isFraction = false;
    std::string legendTitle; ///< the quantity and unit, if the curves are named by its values
    std::string name;        ///< see getFigureName()
};

/// `title` in lower-case ASCII with hyphens, such as "output-and-target".
std::string makeSlug(std::string_view title);

/// The key of the figure's style: its `name`, or the slug of its title if that is empty.
std::string getFigureName(const Figure& figure);

/// The edges of the cells that are centred at the ascending `positions`. They are midway between
/// the positions, on a linear or a logarithmic scale.
std::vector<double> computeCellEdges(const std::vector<double>& positions, bool isLogarithmic);

/// The printed dimensions of a figure.
struct FigureSize {
    double widthMm = 120;
    double heightMm = 70;
    double fontPt = 8;
};

Settings describeSettings(FigureSize& size);

} // namespace oscilab
