#include "core/experiment/saved_run.h"

#include "core/base/text.h"
#include "core/experiment/figure_json.h"
#include "core/experiment/migrations.h"
#include "core/io/json_file.h"
#include "core/io/numeric_table.h"
#include "core/io/output_directory.h"

#include <array>
#include <format>

namespace oscilab {
namespace {

constexpr std::uintmax_t maxExperimentBytes = 64 << 20;

Json serialiseInput(const InputRecord& input, const Path& directory)
{
    Json object{{"role", input.role},
                {"path", toPortablePath(directory, input.path).generic_string()},
                {"sha256", input.hash}};
    for (const ClipRecord& clip : input.clips)
        object["clips"].push_back(Json::array({clip.name, clip.annotation, clip.hash}));
    return object;
}

InputRecord parseInputJson(const Json& object, const Path& directory)
{
    const DocumentReader reader(object, "input", {"role", "path", "sha256", "clips"});
    InputRecord input{reader.getValue<std::string>("role"),
                      directory / reader.getValue<std::string>("path"),
                      reader.getValue<std::string>("sha256")};
    for (const auto& [name, annotation, hash] :
         reader.getValue("clips", std::vector<std::array<std::string, 3>>()))
        input.clips.push_back({name, annotation, hash});
    return input;
}

Path getParentDirectory(const Path& file)
{
    return std::filesystem::absolute(file).parent_path();
}

Json readExperimentFile(const Path& path)
{
    Json object = parseJson(readFile(path, maxExperimentBytes), path.string());
    withFileContext(path.string(), [&] { checkJsonFormat(object, formats::experiment); });
    return object;
}

Experiment parseExperimentFile(const Json& object, const Path& path)
{
    return migrateExperiment(parseExperimentJson(object, getParentDirectory(path)),
                             object["version"].get<int>());
}

void writeExperimentFile(const Path& path, const Experiment& experiment, const Json& results)
{
    checkOutputPath(path, experiment.getInputPaths());
    Json object = makeVersionedJson(formats::experiment);
    object.update(toJson(experiment, getParentDirectory(path)));
    if (!results.is_null())
        object["results"] = results;
    const std::string text = formatIndentedJson(object);
    if (text.size() > maxExperimentBytes)
        throw Error(std::format("\"{}\" would exceed the limit of {} MiB.", path.string(),
                                maxExperimentBytes >> 20),
                    "Export the run's arrays instead.");
    writeFile(path, text);
}

} // namespace

Experiment readExperiment(const Path& path)
{
    const Json object = readExperimentFile(path);
    return withFileContext(path.string(), [&] { return parseExperimentFile(object, path); });
}

void saveExperiment(const Path& path, const Experiment& experiment)
{
    writeExperimentFile(path, experiment, {});
}

SavedRun loadRun(const Path& path)
{
    std::optional<SavedRun> run = loadRunIfPresent(path);
    if (!run)
        throw Error(std::format("\"{}\" contains settings, but no \"results\".", path.string()),
                    "Run the experiment, and save the run.");
    if (run->experiment.title.empty())
        run->experiment.title = path.stem().string();
    return std::move(*run);
}

std::optional<SavedRun> loadRunIfPresent(const Path& path)
{
    const Json object = readExperimentFile(path);
    if (!object.contains("results"))
        return std::nullopt;
    return withFileContext(path.string(), [&] {
        SavedRun run{parseExperimentFile(object, path)};
        const DocumentReader reader(
            object["results"], "results",
            {"oscilab", "engine", "summary", "measures", "figures", "inputs", "trace-settings"});
        run.version = reader.getValue<std::string>("oscilab");
        run.engine = reader.getValue<std::string>("engine");
        run.result.summary = reader.getValue<std::string>("summary");
        for (const Json& item : reader.getArray("measures")) {
            const DocumentReader metricReader(item, "measure",
                                              {"key", "label", "value", "fraction"});
            run.metrics.push_back({metricReader.getValue<std::string>("key"),
                                   metricReader.getValue<std::string>("label"),
                                   metricReader.getValue("fraction", false)});
            if (!metricReader.getRequiredJson("value").is_null())
                run.result.values[run.metrics.back().key] = metricReader.getValue<double>("value");
        }
        std::ranges::transform(reader.getArray("figures"), std::back_inserter(run.result.figures),
                               parseFigureJson);
        for (const Json& item : reader.getArray("inputs"))
            run.inputs.push_back(parseInputJson(item, getParentDirectory(path)));
        run.traceSettings = reader.getObject("trace-settings");
        return run;
    });
}

void saveRun(const Path& path, const SavedRun& run)
{
    Json results{{"oscilab", run.version}, {"engine", run.engine}, {"summary", run.result.summary}};
    for (const MetricDescriptor& metric : run.metrics)
        if (const auto value = run.result.values.find(metric.key); value != run.result.values.end())
            results["measures"].push_back({{"key", metric.key},
                                           {"label", metric.label},
                                           {"value", value->second},
                                           {"fraction", metric.isFraction}});
    if (!run.traceSettings.empty())
        results["trace-settings"] = run.traceSettings;
    for (const InputRecord& input : run.inputs)
        results["inputs"].push_back(serialiseInput(input, getParentDirectory(path)));
    for (const Figure& figure : run.result.figures)
        results["figures"].push_back(serialiseFigure(figure));
    writeExperimentFile(path, run.experiment, results);
}

SavedRun copyWithoutArrays(const SavedRun& run)
{
    return {
        run.experiment,   run.metrics, {run.result.values, run.result.summary, run.result.figures},
        run.engine,       run.version, run.inputs,
        run.traceSettings};
}

void saveArrays(const Path& directory, const SavedRun& run, std::string_view extension,
                std::vector<Path> inputs)
{
    const OutputDirectory outputDirectory(directory);
    std::ranges::copy(run.experiment.getInputPaths(), std::back_inserter(inputs));
    for (const auto& [name, values] : run.result.arrays)
        checkOutputFile(directory / (name + std::string(extension)),
                        extension == ".npy" ? formats::npy : formats::csv, inputs);
    for (const auto& [name, labels] : run.result.labelLists)
        checkOutputPath(directory / (name + ".txt"), inputs);
    for (const auto& [name, labels] : run.result.labelLists)
        writeFile(directory / (name + ".txt"), joinText(labels, "\n") + '\n');
    for (const auto& [name, values] : run.result.arrays)
        writeNumericTable(directory / (name + std::string(extension)), values);
}

std::vector<Figure> overlayFigures(std::span<const SavedRun> runs)
{
    if (runs.size() == 1)
        return runs[0].result.figures;
    std::vector<Figure> figures;
    for (const SavedRun& run : runs) {
        for (Figure figure : run.result.figures) {
            if (figure.heatMap.size() > 0) {
                figure.name = getFigureName(figure);
                figure.title += ": " + run.experiment.title;
                figures.push_back(std::move(figure));
                continue;
            }
            auto mergedFigure = std::ranges::find_if(figures, [&](const Figure& other) {
                return std::tie(other.title, other.xTitle, other.yTitle, other.xTickLabels,
                                other.isFraction) == std::tie(figure.title, figure.xTitle,
                                                              figure.yTitle, figure.xTickLabels,
                                                              figure.isFraction);
            });
            std::vector<Curve> curves = std::exchange(figure.curves, {});
            if (mergedFigure == figures.end())
                mergedFigure = figures.insert(mergedFigure, figure);
            mergedFigure->isXLogarithmic &= figure.isXLogarithmic;
            for (Curve& curve : curves) {
                // A target or baseline curve that is identical across runs is drawn once.
                if (std::ranges::any_of(mergedFigure->curves, [&](const Curve& other) {
                        return other.x == curve.x && other.y == curve.y &&
                               other.name.ends_with(": " + curve.name);
                    }))
                    continue;
                curve.name = run.experiment.title + ": " + curve.name;
                mergedFigure->curves.push_back(std::move(curve));
            }
        }
    }
    return figures;
}

FigureStyles mergeFigureStyles(std::span<const SavedRun> runs)
{
    FigureStyles styles;
    for (const SavedRun& run : runs)
        styles.insert(run.experiment.figureStyles.begin(), run.experiment.figureStyles.end());
    return styles;
}

std::string formatMetricValue(const MetricDescriptor& metric, double value, int digitCount)
{
    return metric.isFraction ? std::format("{:.{}g} %", 100 * value, digitCount)
                             : std::format("{:.{}g}", value, digitCount);
}

} // namespace oscilab
