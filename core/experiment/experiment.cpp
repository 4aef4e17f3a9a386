#include "core/experiment/experiment.h"

#include "core/base/numbers.h"
#include "core/io/json_file.h"

#include <format>
#include <ranges>

namespace oscilab {
namespace {

constexpr int maxAxisValueCount = 1000;

SweepAxis parseAxisJson(const Json& object)
{
    const DocumentReader reader(object, "sweep's axis",
                                {"setting", "values", "from", "to", "steps", "log"});
    SweepAxis axis{reader.getValue<std::string>("setting")};
    if (!reader.hasKey("values")) {
        axis.values = generateAxisValues(reader["from"].getNumber(), reader["to"].getNumber(),
                                         reader["steps"].getInteger(2, maxAxisValueCount),
                                         reader.getValue("log", false));
        return axis;
    }
    if (object.size() > 2)
        reader.throwKeyError("values", "cannot be combined with a range");
    std::ranges::transform(reader.getArray("values"), std::back_inserter(axis.values),
                           formatJsonValue);
    if (axis.values.empty() || axis.values.size() > maxAxisValueCount)
        reader.throwKeyError("values",
                             std::format("must contain 1 to {} values", maxAxisValueCount));
    return axis;
}

SweepSpec parseSweepJson(const Json& object)
{
    const DocumentReader reader(object, "sweep", {"axes", "seeds", "measure"});
    SweepSpec sweep{.seedCount = reader.hasKey("seeds") ? reader["seeds"].getInteger(1, 1000) : 1,
                    .metricKey = reader.getValue<std::string>("measure", "")};
    std::ranges::transform(reader.getArray("axes"), std::back_inserter(sweep.axes), parseAxisJson);
    if (sweep.axes.empty() || sweep.axes.size() > 2)
        reader.throwKeyError("axes", "must contain 1 or 2 axes");
    return sweep;
}

Json serialiseSweep(const SweepSpec& sweep)
{
    Json object{{"axes", Json::array()}, {"seeds", sweep.seedCount}};
    for (const SweepAxis& axis : sweep.axes) {
        Json values = Json::array();
        for (const std::string& value : axis.values)
            values.push_back(parseNumber(value) && Json::accept(value) ? parseJson(value, axis.key)
                                                                       : Json(value));
        object["axes"].push_back({{"setting", axis.key}, {"values", values}});
    }
    if (!sweep.metricKey.empty())
        object["measure"] = sweep.metricKey;
    return object;
}

FigureStyles parseFigureStylesJson(const DocumentReader& reader)
{
    FigureStyles styles;
    for (const std::string& figureName : reader.getKeys()) {
        const DocumentReader styleReader = reader[figureName];
        FigureStyle& style = styles[figureName];
        for (const std::string& key : styleReader.getKeys())
            setStyleValue(style, key, formatJsonValue(styleReader[key].getScalar()));
        checkFigureStyle(style);
    }
    return styles;
}

} // namespace

Path toPortablePath(const Path& directory, const Path& file)
{
    Path absolutePath = std::filesystem::weakly_canonical(std::filesystem::absolute(file));
    if (directory.empty())
        return absolutePath;
    const Path relative =
        absolutePath.lexically_relative(std::filesystem::weakly_canonical(directory));
    return std::ranges::count(relative, Path("..")) <= 1 ? relative : absolutePath;
}

std::vector<Path> Experiment::getInputPaths() const
{
    return files | std::views::values | std::views::join | std::ranges::to<std::vector>();
}

Experiment parseExperimentJson(const Json& object, const Path& directory)
{
    const DocumentReader reader(object, "experiment",
                                {"format", "version", "kind", "title", "files", "settings",
                                 "overrides", "content", "sweep", "figures", "results"});
    Experiment experiment{.kind = reader.getValue<std::string>("kind"),
                          .title = reader.getValue<std::string>("title", ""),
                          .settings = reader.getObject("settings"),
                          .content = reader.getObject("content")};
    for (const auto& item : reader.getObject("files").items()) {
        for (const Json& name :
             item.value().is_array() ? item.value() : Json::array({item.value()})) {
            if (!name.is_string() || name.get<std::string>().empty())
                reader.throwKeyError(item.key(), "must be a file path");
            experiment.files[item.key()].push_back(directory / name.get<std::string>());
        }
    }
    if (reader.hasKey("overrides"))
        experiment.overriddenKeys = reader.getValue<std::set<std::string>>("overrides");
    if (reader.hasKey("sweep"))
        experiment.sweep = parseSweepJson(reader.getRequiredJson("sweep"));
    experiment.figureStyles = parseFigureStylesJson(reader["figures"]);
    return experiment;
}

Json toJson(const Experiment& experiment, const Path& directory)
{
    Json object{{"kind", experiment.kind}};
    if (!experiment.title.empty())
        object["title"] = experiment.title;
    for (const auto& [role, paths] : experiment.files) {
        Json names = Json::array();
        for (const Path& path : paths)
            names.push_back(toPortablePath(directory, path).generic_string());
        object["files"][role] = names.size() == 1 ? names[0] : names;
    }
    object["settings"] = experiment.settings;
    if (experiment.overriddenKeys)
        object["overrides"] = *experiment.overriddenKeys;
    if (!experiment.sweep.axes.empty())
        object["sweep"] = serialiseSweep(experiment.sweep);
    for (const auto& [figureName, style] : experiment.figureStyles)
        for (const auto& [key, text] : listStyleValues(style))
            object["figures"][figureName][key] =
                key.ends_with("-min") || key.ends_with("-max") ? parseJson(text, key) : Json(text);
    if (!experiment.content.empty())
        object["content"] = experiment.content;
    return object;
}

std::vector<std::string> generateAxisValues(double first, double last, int count,
                                            bool isLogarithmic)
{
    if (isLogarithmic && (first == 0 || last == 0 || (first < 0) != (last < 0)))
        throw Error("The range of a \"log\" axis must not include zero.",
                    "Change \"from\" or \"to\", or use a linear axis.");
    std::vector<std::string> values(count);
    for (int i = 0; i < count; ++i) {
        const double fraction = i / std::max(count - 1.0, 1.0);
        const double value = isLogarithmic ? first * std::pow(std::abs(first), -fraction) *
                                                 std::pow(std::abs(last), fraction)
                                           : std::lerp(first, last, fraction);
        const bool roundsToZero =
            !isLogarithmic && std::abs(value) < 1e-12 * std::abs(last - first);
        values[i] = formatNumber(
            parseNumber(std::format("{:.7g}", roundsToZero ? 0 : value)).value_or(value));
    }
    return values;
}

SweepAxis parseAxis(std::string_view text)
{
    const auto equals = text.find('=');
    const char separator = text.find(':') == text.npos ? ',' : ':';
    Json fields = Json::array();
    for (std::size_t offset = equals; offset != text.npos;
         offset = text.find(separator, offset + 1))
        fields.push_back(text.substr(offset + 1, text.find(separator, offset + 1) - offset - 1));
    const bool isLogarithmic = fields.size() == 4 && fields[3] == "log";
    if (fields.empty() || (separator == ':' && fields.size() != 3 && !isLogarithmic))
        throw Error(
            std::format("\"{}\" is not a valid axis specification.", text),
            "Write key=first:last:count, append :log for logarithmic spacing, or write key=a,b,c.");
    const std::string_view key = text.substr(0, equals);
    return parseAxisJson(separator == ',' ? Json{{"setting", key}, {"values", fields}}
                                          : Json{{"setting", key},
                                                 {"from", fields[0]},
                                                 {"to", fields[1]},
                                                 {"steps", fields[2]},
                                                 {"log", isLogarithmic}});
}

} // namespace oscilab
