#pragma once

#include "core/io/files.h"
#include "core/plot/figure.h"

namespace oscilab {

/// A rendering request from oscilab-cli, which does not link the widgets, to the GUI executable.
struct ExportRequest {
    enum class FigureFormat { Pdf, Png, Svg };

    std::vector<std::string> runPaths;
    std::string reportPath;      ///< empty for no report
    std::string figureDirectory; ///< empty for no figures
    FigureFormat format = FigureFormat::Pdf;
    FigureSize size;
};

Settings describeSettings(ExportRequest& request);

/// Serialises `request` as command-line arguments.
std::vector<std::string> toArguments(ExportRequest request);
ExportRequest parseExportRequest(const std::vector<std::string>& arguments);

} // namespace oscilab
