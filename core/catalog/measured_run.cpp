#include "core/catalog/measured_run.h"

#include "core/base/error.h"

#include <format>

namespace oscilab {
namespace {

std::vector<Path> listRecordedPaths(const SavedRun& run, std::string_view role)
{
    std::vector<Path> paths;
    for (const InputRecord& input : run.inputs)
        if (input.role == role)
            paths.push_back(input.path);
    return paths;
}

} // namespace

bool isMeasuredRun(const SavedRun& run)
{
    return run.engine == "Bench";
}

void recordMeasurement(SavedRun& run, const MeasurementSource& source, const Job& job)
{
    ScopeSettings scope = source.scope;
    run.traceSettings = toJson(describeSettings(scope));
    run.inputs = {recordInputFile("drive", source.manifest.sourcePaths.at(0), job),
                  recordInputFile("drive-dataset", source.manifest.sourcePaths.at(1), job)};
    for (const Path& trace : source.traces)
        run.inputs.push_back(recordInputFile("trace", trace, job));
    for (const Path& control : source.controls)
        run.inputs.push_back(recordInputFile("control", control, job));
}

SavedRun repeatMeasurement(const SavedRun& run, const Job& job)
{
    const std::vector<Path> manifestPaths = listRecordedPaths(run, "drive");
    const std::vector<Path> traces = listRecordedPaths(run, "trace");
    if (manifestPaths.empty() || traces.empty())
        throw Error("This run is a bench measurement, and its traces are not recorded in the file.",
                    "Repeat it with reservoir import-trace, or use run --simulate to simulate its "
                    "settings.");
    for (const InputRecord& input : run.inputs)
        if (std::error_code ignored; !is_regular_file(input.path, ignored))
            throw Error(
                std::format("This run is a bench measurement, and its {} \"{}\" is missing.",
                            input.role, input.path.string()),
                "Restore the file, or correct its path under \"inputs\" in the saved run.");

    MeasurementSource source{loadDriveManifest(manifestPaths[0]), traces,
                             listRecordedPaths(run, "control")};
    resolveSettings(describeSettings(source.scope), run.traceSettings);
    SavedRun repeated =
        importTraces(source.manifest, source.traces, source.controls, source.scope, job).run;
    recordMeasurement(repeated, source, job);
    repeated.experiment.title = run.experiment.title;
    repeated.experiment.figureStyles = run.experiment.figureStyles;
    return repeated;
}

} // namespace oscilab
