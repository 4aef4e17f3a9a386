#pragma once

#include "core/base/random.h"
#include "core/io/numeric_table.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "tests/support/testing.h"

#include <format>

namespace oscilab::testing {

/// Writes the simulated response to the drive in <directory>/drive, with Gaussian noise of
/// `noiseRatio` times its standard deviation, to <directory>/trace.csv.
inline void writeNoisyTrace(const Path& directory, double noiseRatio)
{
    const DriveManifest manifest = loadDriveManifest(directory / "drive");
    const Device& device = manifest.device;
    const Matrix volts = readNumericTable(directory / "drive" / manifest.files.at(0));
    const double decay = std::exp(-1e3 / manifest.rateMsps / device.stno.relaxationTimeNs);
    constexpr Index idleCount = 500;
    Eigen::ArrayXd response =
        Eigen::ArrayXd::Constant(volts.size() + 2 * idleCount, device.computeSteadyResponse(0));
    for (Index n = 0; n < volts.size(); ++n)
        response[idleCount + n] =
            std::lerp(device.computeSteadyResponse(1e3 * volts(n) / device.stno.amplitudeMv),
                      response[idleCount + n - 1], decay);
    const double noise = noiseRatio * std::sqrt((response - response.mean()).square().mean());
    RandomGenerator random(1);
    std::string text = "Time (s),Response (V)\n";
    for (Index n = 0; n < response.size(); ++n)
        text += std::format("{},{}\n", 1e-6 * n / manifest.rateMsps,
                            response[n] + noise * random.sampleNormal());
    writeFile(directory / "trace.csv", text);
}

/// Exports a drive, and saves the import of its trace as <directory>/measured.json.
inline ProcessResult saveMeasuredRun(const Path& directory)
{
    runProcess("oscilab-cli",
               {"reservoir", "export-drive", "sine-square", "--set", "nodes=12", "--set",
                "steps=400", "--set", "feedback=0", "-o", directory / "drive"});
    writeNoisyTrace(directory, 0.2);
    return runProcess("oscilab-cli",
                      {"reservoir", "import-trace", directory / "drive", directory / "trace.csv",
                       "--column", "2", "--save", directory / "measured.json"});
}

} // namespace oscilab::testing
