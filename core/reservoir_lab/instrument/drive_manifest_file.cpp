#include "core/experiment/migrations.h"
#include "core/io/json_file.h"
#include "core/io/safetensors.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "core/settings/resolver.h"

#include <format>

namespace oscilab {
namespace {

constexpr auto datasetFileName = "problem.safetensors";

Matrix toRowMatrix(const auto& numbers)
{
    Matrix row(1, numbers.size());
    std::ranges::transform(numbers, row.data(), [](auto n) { return static_cast<float>(n); });
    return row;
}

TensorFile toTensorFile(const DriveManifest& manifest)
{
    const tasks::TaskDataset& dataset = manifest.dataset;
    std::vector<Index> lengths(dataset.inputs.getSequenceCount());
    for (Index s = 0; s < dataset.inputs.getSequenceCount(); ++s)
        lengths[s] = dataset.inputs.getSequenceLength(s);
    TensorFile file{{},
                    {{"inputs", dataset.inputs.values},
                     {"lengths", toRowMatrix(lengths)},
                     {"loudness", toRowMatrix(dataset.inputs.loudness)},
                     {"mask", dataset.mask.weights},
                     {"mask-bias", dataset.mask.bias},
                     {"targets", dataset.targets},
                     {"folds", toRowMatrix(dataset.folds)},
                     {"groups", toRowMatrix(dataset.groups)}}};
    if (!manifest.device.curve.inputMv.empty())
        file.tensors["curve"] = encodeCurve(manifest.device.curve);
    return file;
}

std::vector<int> toIntegers(const Matrix& values)
{
    std::vector<int> numbers;
    for (const float value : asSpan(values))
        numbers.push_back(static_cast<int>(std::clamp(value, 0.0F, 1e7F)));
    return numbers;
}

void readDataset(TensorFile file, DriveManifest& manifest)
{
    tasks::TaskDataset& dataset = manifest.dataset;
    auto& tensors = file.tensors;
    const auto loudness = asSpan(tensors["loudness"]);
    dataset.inputs = {std::move(tensors["inputs"]), {0}, {loudness.begin(), loudness.end()}};
    for (const int length : toIntegers(tensors["lengths"]))
        dataset.inputs.sequenceOffsets.push_back(dataset.inputs.sequenceOffsets.back() +
                                                 std::max(length, 1));
    dataset.mask = {std::move(tensors["mask"]), std::move(tensors["mask-bias"])};
    dataset.targets = std::move(tensors["targets"]);
    dataset.folds = toIntegers(tensors["folds"]);
    dataset.groups = toIntegers(tensors["groups"]);
    if (tensors.contains("curve"))
        manifest.device.curve = decodeCurve(tensors["curve"]);
    if (!dataset.isConsistent())
        throw Error(std::format("The tensors in \"{}\" are inconsistent.", datasetFileName),
                    "Export the drive again.");
}

Json toManifestJson(const DriveManifest& manifest, const Path& directory)
{
    const tasks::WaveformLayout& layout = manifest.layout;
    const double samplesPerNode = manifest.rateMsps * manifest.device.stno.getNodeLengthNs() / 1e3;
    Json manifestJson = makeVersionedJson(formats::benchManifest);
    manifestJson.update({{"rate-msps", manifest.rateMsps},
                         {"peak-volts", manifest.peakVolts},
                         {"chip-nodes", layout.chipLength},
                         {"code-level", layout.codeLevel},
                         {"code-seed", layout.codeSeed},
                         {"segments", manifest.dataset.poolSegmentCount},
                         {"labels", manifest.dataset.labels}});
    for (std::size_t i = 0; i < layout.segments.size(); ++i) {
        const tasks::WaveformSegment& segment = layout.segments[i];
        manifestJson["parts"].push_back(
            {{"file", manifest.files[i]},
             {"samples", static_cast<Index>(layout.getSegmentLength(segment) * samplesPerNode)},
             {"first-frame", segment.firstFrame},
             {"lead", segment.warmUpFrameCount},
             {"frames", segment.frameCount}});
    }
    if (manifest.purpose == DrivePurpose::Characterisation)
        manifestJson["characterises"] = true;
    GeneratorSettings generator = manifest.generator;
    manifestJson["generator"] = toJson(describeSettings(generator));
    if (manifest.purpose == DrivePurpose::ModelPass)
        manifestJson.update(
            {{"pass", manifest.passIndex + 1}, {"simulated-accuracy", manifest.simulatedAccuracy}});
    manifestJson["experiment"] = toJson(manifest.experiment, directory);
    return manifestJson;
}

void readSegments(const DocumentReader& reader, DriveManifest& manifest)
{
    const auto frameCount = static_cast<int>(manifest.dataset.inputs.values.rows());
    Index coveredFrameCount = 0;
    for (const Json& item : reader.getArray("parts")) {
        const DocumentReader segmentReader(item, "part",
                                           {"file", "samples", "first-frame", "lead", "frames"});
        manifest.files.push_back(segmentReader.getValue<std::string>("file"));
        const tasks::WaveformSegment segment{segmentReader["first-frame"].getInteger(0, frameCount),
                                             segmentReader["lead"].getInteger(0, frameCount),
                                             segmentReader["frames"].getInteger(1, frameCount)};
        if (segment.firstFrame + segment.warmUpFrameCount != coveredFrameCount ||
            segment.frameCount <= segment.warmUpFrameCount)
            reader.throwKeyError("parts", "must cover every frame exactly once");
        coveredFrameCount += segment.frameCount - segment.warmUpFrameCount;
        manifest.layout.segments.push_back(segment);
    }
    if (coveredFrameCount != frameCount)
        reader.throwKeyError("parts", "must cover every frame exactly once");
}

} // namespace

void saveDriveManifest(const Path& directory, const DriveManifest& manifest,
                       const Path& finalDirectory)
{
    writeFile(directory / datasetFileName,
              formatSafetensors(toTensorFile(manifest), formats::benchDataset));
    writeFile(
        directory / driveManifestFileName,
        formatIndentedJson(toManifestJson(manifest, std::filesystem::absolute(finalDirectory))));
}

DriveManifest loadDriveManifest(const Path& path)
{
    const Path file = is_directory(path) ? path / driveManifestFileName : path;
    const Json manifestJson = parseJson(readFile(file, 16 << 20), file.string());
    return withFileContext(file.string(), [&] {
        checkJsonFormat(manifestJson, formats::benchManifest);
        const DocumentReader reader(manifestJson, "manifest",
                                    {"format", "version", "rate-msps", "peak-volts", "chip-nodes",
                                     "code-level", "code-seed", "segments", "labels", "parts",
                                     "experiment", "characterises", "pass", "simulated-accuracy",
                                     "generator"});
        DriveManifest manifest{migrateDriveExperiment(
            parseExperimentJson(reader.getRequiredJson("experiment"), file.parent_path()),
            manifestJson["version"].get<int>())};
        // The dataset file replaces the data set and the curve file, which may be unavailable here.
        Experiment experimentWithoutFiles = manifest.experiment;
        experimentWithoutFiles.files.clear();
        const auto runner = loadConfig<ReservoirConfig>(experimentWithoutFiles);
        manifest.device = runner.task.makeTimedDevice();
        manifest.readout = runner.getReadoutSettings();
        manifest.dataset.metric = tasks::getMetric(runner.task.task);
        manifest.dataset.poolSegmentCount = reader["segments"].getInteger(0, 8);
        manifest.dataset.labels = reader.getValue<std::vector<std::string>>("labels");
        const Path datasetFile = file.parent_path() / datasetFileName;
        readDataset(
            parseSafetensors(readFile(datasetFile), datasetFile.string(), formats::benchDataset),
            manifest);
        manifest.rateMsps = reader.getValue<double>("rate-msps");
        manifest.peakVolts = reader.getValue<double>("peak-volts");
        manifest.layout = {manifest.dataset.getNodeCount(), reader["chip-nodes"].getInteger(4, 256),
                           reader.getValue<float>("code-level")};
        manifest.layout.codeSeed = reader.getValue("code-seed", 0);
        readSegments(reader, manifest);
        if (reader.getValue("characterises", false))
            manifest.purpose = DrivePurpose::Characterisation;
        if (reader.hasKey("pass")) {
            manifest.purpose = DrivePurpose::ModelPass;
            manifest.passIndex = reader["pass"].getInteger(1, 1000) - 1;
            manifest.simulatedAccuracy = reader["simulated-accuracy"].getNumber();
        }
        resolveSettings(describeSettings(manifest.generator), reader.getObject("generator"));
        manifest.sourcePaths = {file, datasetFile};
        for (const std::string& name : manifest.files)
            manifest.sourcePaths.push_back(file.parent_path() / name);
        return manifest;
    });
}

} // namespace oscilab
