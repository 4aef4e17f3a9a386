#pragma once

#include "core/math/matrix.h"
#include "core/plot/figure_style.h"
#include "widgets/colour_map.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace oscilab {

struct Interval {
    double low = 0;
    double high = 1;
};

/// A curve. Non-finite values are skipped.
struct Trace {
    /// Markers are joined by a line; Points are not.
    enum class Style { Line, Dashed, Steps, Markers, Points };
    static constexpr int muted = -1;

    QString name;
    std::vector<float> values;
    double start = 0; ///< x of the first value
    double step = 1;
    int colour = 0; ///< an index into Theme::series, or `muted`
    Style style = Style::Line;
    std::vector<double> positions; ///< ascending x of each value, for non-uniform spacing
    /// Values are drawn at baseline + gain * value, to stack traces; readout and export use the raw
    /// value.
    double baseline = 0;
    double gain = 1;
    bool inLegend = true;
    std::vector<float> errors; ///< error bar half-length per value, or empty

    double getX(std::size_t index) const;
    /// Returns the index of the first value at or after `x`, or values.size() if there is none.
    std::size_t findLowerBound(double x) const;
};

/// An image of values(i, j), with i along x and j along y, scaled to the intervals `x` and `y`. NaN
/// cells are transparent.
struct HeatMap {
    QString name;
    Matrix values;
    Interval x;
    Interval y;
    Interval range; ///< the values at the ends of the colour map
    ColourMap colours = ColourMap::Sequential;
    std::vector<double> xPositions; ///< ascending cell centres, which replace `x`; optional
    std::vector<double> yPositions;
};

/// The index of the cell that contains `position`, or -1 if none does.
Index findCellIndex(const std::vector<double>& edges, double position);

/// Like std::lerp() between the ends of `interval`, on a linear or a logarithmic scale.
double interpolateOnScale(Interval interval, double fraction, bool isLogarithmic);

/// A shaded interval of the x axis.
struct ShadedSpan {
    Interval x;
    QString label;
};

/// All data that a Plot displays. Plain data, so a worker thread can build it.
struct PlotContent {
    std::vector<Trace> traces;
    std::vector<HeatMap> maps;
    std::vector<ShadedSpan> spans;
    std::optional<Interval> xRange; ///< fitted to the data if absent
    std::optional<Interval> yRange;
    QStringList xNames; ///< tick labels for 0, 1, 2 ... instead of numbers
    QStringList yNames;
    bool legend = false;
    QString note;           ///< centred text, such as "No speech"
    bool colourBar = false; ///< for the first map

    bool isXLogarithmic = false;
    bool isYLogarithmic = false;
    bool hasXMargin = false;      ///< pads the fitted x range, for the first and last marker
    bool hasLegendMargin = false; ///< pads the top of the fitted y range
    QString legendTitle;
    std::string figureName; ///< the key of its style; if empty, Plot derives one
    FigureStyle style;      ///< overrides the ranges and scales above; Plot assigns it

    bool usesLogX() const;
    bool usesLogY() const;
    bool usesLogColour() const { return style.colour.isLogarithmic.value_or(false); }

    // On a logarithmic scale, these ignore values that are not positive.
    Interval getXExtent() const;
    Interval getYExtent() const;
    Interval getColourRange(const HeatMap& map) const;

    /// The ascending cell boundaries of `map`.
    std::vector<double> computeXEdges(const HeatMap& map) const;
    std::vector<double> computeYEdges(const HeatMap& map) const;

    /// Formats the values at (`x`, `y`) for the cursor tooltip.
    QStringList formatReadout(double x, double y) const;

    /// Returns CSV with one row per point: series, x, y and, for heat maps, the value.
    std::string toCsv(const QString& xTitle, const QString& yTitle) const;
};

} // namespace oscilab
