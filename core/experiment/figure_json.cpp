#include "core/experiment/figure_json.h"

#include "core/base/numbers.h"
#include "core/io/document_reader.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

Setting makeStyleSetting(Curve::Style& style)
{
    return {{"style"}, style, {"line", "steps", "markers", "reference"}};
}

/// Writes a float with the fewest digits that identify it, a double with 15, and null for a
/// non-finite value.
Json serialiseNumbers(const auto& values)
{
    Json list = Json::array();
    for (const auto value : values) {
        const auto rounded = parseNumber(std::is_same_v<decltype(value), const float>
                                             ? formatNumber(value)
                                             : std::format("{:.15g}", value));
        list.push_back(rounded ? Json(*rounded) : Json());
    }
    return list;
}

template <class Number>
std::vector<Number> parseNumbersJson(const Json& list, const DocumentReader& reader,
                                     const std::string& key)
{
    std::vector<Number> values;
    for (const Json& value : list) {
        if (!value.is_number() && !value.is_null())
            reader.throwKeyError(key, "must contain only numbers");
        values.push_back(value.is_null() ? NAN : value.get<Number>());
    }
    return values;
}

bool isAscending(const std::vector<double>& values)
{
    return std::ranges::is_sorted(values) &&
           std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

std::vector<double> parsePositionsJson(const DocumentReader& reader, const std::string& key,
                                       Index cellCount)
{
    auto positions = parseNumbersJson<double>(reader.getArray(key), reader, key);
    if (!positions.empty() && (std::ssize(positions) != cellCount || !isAscending(positions)))
        reader.throwKeyError(key,
                             "must be in ascending order, with one number per cell of \"map\"");
    return positions;
}

Curve parseCurveJson(const Json& object)
{
    const DocumentReader reader(object, "curve", {"name", "style", "x", "y", "errors"});
    Curve curve{reader.getValue<std::string>("name"),
                parseNumbersJson<double>(reader.getArray("x"), reader, "x"),
                parseNumbersJson<float>(reader.getArray("y"), reader, "y")};
    curve.errorBars = parseNumbersJson<float>(reader.getArray("errors"), reader, "errors");
    makeStyleSetting(curve.style).parseValue(reader.getValue<std::string>("style"));
    if (curve.x.size() != curve.y.size() || !isAscending(curve.x) ||
        (!curve.errorBars.empty() && curve.errorBars.size() != curve.y.size()))
        reader.throwKeyError(
            "x", "must be in ascending order, with the same length as \"y\" and \"errors\"");
    return curve;
}

} // namespace

Json serialiseFigure(const Figure& figure)
{
    Json object{{"title", figure.title}, {"x", figure.xTitle}, {"y", figure.yTitle}};
    for (Curve curve : figure.curves) {
        object["curves"].push_back({{"name", curve.name},
                                    {"style", makeStyleSetting(curve.style).formatValue()},
                                    {"x", serialiseNumbers(curve.x)},
                                    {"y", serialiseNumbers(curve.y)},
                                    {"errors", serialiseNumbers(curve.errorBars)}});
    }
    for (const auto row : figure.heatMap.rowwise())
        object["map"].push_back(serialiseNumbers(row));
    object.update({{"map-title", figure.heatMapTitle},
                   {"x-names", figure.xTickLabels},
                   {"y-names", figure.yTickLabels},
                   {"x-positions", serialiseNumbers(figure.xPositions)},
                   {"y-positions", serialiseNumbers(figure.yPositions)},
                   {"x-log", figure.isXLogarithmic},
                   {"y-log", figure.isYLogarithmic},
                   {"fraction", figure.isFraction},
                   {"legend-title", figure.legendTitle}});
    return object;
}

Figure parseFigureJson(const Json& object)
{
    const DocumentReader reader(object, "figure",
                                {"title", "x", "y", "curves", "map", "map-title", "x-names",
                                 "y-names", "x-positions", "y-positions", "x-log", "y-log",
                                 "fraction", "legend-title"});
    Figure figure{reader.getValue<std::string>("title"), reader.getValue<std::string>("x"),
                  reader.getValue<std::string>("y")};
    figure.heatMapTitle = reader.getValue("map-title", figure.heatMapTitle);
    figure.xTickLabels = reader.getValue("x-names", figure.xTickLabels);
    figure.yTickLabels = reader.getValue("y-names", figure.yTickLabels);
    std::ranges::transform(reader.getArray("curves"), std::back_inserter(figure.curves),
                           parseCurveJson);
    const Json& rows = reader.getArray("map");
    if (std::ranges::any_of(rows, [&](const Json& row) { return row.size() != rows[0].size(); }))
        reader.throwKeyError("map", "must contain rows of equal length");
    figure.heatMap.resize(std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0]));
    for (Index i = 0; i < figure.heatMap.rows(); ++i)
        figure.heatMap.row(i) = asRowVector(parseNumbersJson<float>(rows[i], reader, "map"));
    figure.xPositions = parsePositionsJson(reader, "x-positions", figure.heatMap.rows());
    figure.yPositions = parsePositionsJson(reader, "y-positions", figure.heatMap.cols());
    figure.isXLogarithmic = reader.getValue("x-log", false);
    figure.isYLogarithmic = reader.getValue("y-log", false);
    // Versions 1 and 2 lack "fraction"; their accuracies are recognised by the title.
    figure.isFraction = reader.getValue(
        "fraction", (rows.empty() ? figure.yTitle : figure.heatMapTitle).starts_with("Accuracy"));
    figure.legendTitle = reader.getValue("legend-title", figure.legendTitle);
    return figure;
}

} // namespace oscilab
