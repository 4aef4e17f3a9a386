#include "core/plot/export_request.h"

#include "core/base/error.h"

namespace oscilab {

Settings describeSettings(ExportRequest& request)
{
    return concatSettings({{{{"figure-format", "", "", "The file format of the exported figures."},
                             request.format,
                             {"pdf", "png", "svg"}}},
                           describeSettings(request.size)});
}

std::vector<std::string> toArguments(ExportRequest request)
{
    std::vector<std::string> arguments;
    for (const Setting& setting : describeSettings(request))
        arguments.push_back(setting.formatValue());
    arguments.insert(arguments.end(), {request.reportPath, request.figureDirectory});
    arguments.insert(arguments.end(), request.runPaths.begin(), request.runPaths.end());
    return arguments;
}

ExportRequest parseExportRequest(const std::vector<std::string>& arguments)
{
    ExportRequest request;
    const Settings settings = describeSettings(request);
    if (arguments.size() < settings.size() + 3)
        throw Error("--export expects at least " + std::to_string(settings.size() + 3) +
                        " arguments, got " + std::to_string(arguments.size()) + ".",
                    "Use oscilab-cli report.");
    auto argument = arguments.begin();
    for (const Setting& setting : settings)
        setting.parseValue(*argument++);
    request.reportPath = *argument++;
    request.figureDirectory = *argument++;
    request.runPaths.assign(argument, arguments.end());
    return request;
}

} // namespace oscilab
