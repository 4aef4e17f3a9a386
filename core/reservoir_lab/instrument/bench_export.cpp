#include "core/audio/wav_writer.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/io/numeric_table.h"
#include "core/io/output_directory.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/node_kernels.h"
#include "core/reservoir_lab/instrument/bench.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace oscilab {
namespace {

/// Adds the format's extension to `path`, and returns the file's name.
std::string writeWaveform(Path path, const std::vector<float>& volts, const DriveManifest& manifest)
{
    using enum GeneratorSettings::FileType;
    const auto format = manifest.generator.format;
    path += format == Npy ? ".npy" : format == Wav ? ".wav" : ".csv";
    const double rateHz = manifest.rateMsps * 1e6;
    Matrix samples = asRowVector(volts).transpose();
    if (format == Normalised || format == Wav)
        samples = (samples / static_cast<float>(manifest.peakVolts)).cwiseMin(1).cwiseMax(-1);
    if (format == Wav) {
        if (rateHz < 1 || rateHz > 1e9)
            throw Error(
                std::format("A WAV file cannot state a rate of {:g} MS/s.", manifest.rateMsps),
                "Use the format normalised.");
        writeWav(path, {{samples.data(), samples.data() + samples.size()},
                        static_cast<int>(std::lround(rateHz))});
    } else if (format == TimeAndVolts) {
        std::string text = "time (s),voltage (V)\n";
        for (std::size_t index = 0; index < volts.size(); ++index)
            std::format_to(std::back_inserter(text), "{:.12g},{}\n",
                           static_cast<double>(index) / rateHz, volts[index]);
        writeFile(path, text);
    } else {
        writeNumericTable(path, samples);
    }
    return path.filename().string();
}

} // namespace

Settings describeSettings(GeneratorSettings& settings)
{
    return {
        {{"rate", "Sample rate", "MS/s",
          "The generator's sample rate; 0 selects ten samples per node."},
         settings.rateMsps,
         0,
         1e6},
        {{"volts", "Peak", "V",
          "The peak voltage in the files, which sets the amplitude and replaces the drive "
          "limit; 0 leaves both unchanged."},
         settings.peakVolts,
         0,
         100},
        {{"memory", "Memory", "samples", "The maximum number of samples in one file."},
         settings.maxSampleCount,
         1000,
         256'000'000},
        {{"format", "Format", "",
          "One column of volts, as text (csv) or as NumPy's float32 (npy); one column from -1 to 1 "
          "(normalised); seconds and volts (time-volts); or from -1 to 1 as float WAV (wav)."},
         settings.format,
         {"csv", "npy", "normalised", "time-volts", "wav"}}};
}

DriveManifest exportDrive(ReservoirConfig config, const GeneratorSettings& generator,
                          const Path& directory, const Job& job)
{
    checkOutputDirectory(directory);
    StageCache cache;
    DriveManifest manifest{.dataset = config.prepareTask(cache, job)->dataset,
                           .generator = generator};
    return exportDataset(std::move(config), std::move(manifest), directory, job);
}

Experiment makeCharacterisationExperiment()
{
    return {.kind = ReservoirConfig::kind,
            .settings = {{"amplitude", thesisPeakDriveMv}, {"feedback", 0}, {"nodes", 100}}};
}

DriveManifest exportCharacterisation(ReservoirConfig config, const GeneratorSettings& generator,
                                     const Path& directory, const Job& job)
{
    constexpr Index frameCount = 240;
    constexpr double maxHoldNodeCount = 40;
    if (config.task.device.feedback != 0)
        throw Error("A device is characterised with no feedback loop.", "Remove \"feedback\".");
    const Index nodeCount = std::min(config.task.nodeCount, 1000);
    RandomGenerator random(config.task.seed);
    Matrix levels(frameCount, nodeCount);
    for (Index node = 0; node < levels.size();) {
        const double holdCount =
            random.sampleBernoulli(0.85) ? 1 : std::pow(maxHoldNodeCount, random.sampleUniform());
        const Index end = std::min<Index>(node + std::lround(holdCount), levels.size());
        std::fill(levels.data() + node, levels.data() + end,
                  static_cast<float>(std::clamp(random.sampleUniform(-1.02, 1.02), -1.0, 1.0)));
        node = end;
    }
    DriveManifest manifest{
        .dataset = {.inputs = nn::Batch::fromSequence(std::move(levels)),
                    .mask = {Matrix::Identity(nodeCount, nodeCount), Matrix::Zero(1, nodeCount)},
                    .targets = Matrix::Zero(3, 1),
                    .folds = {0, 1, 2},
                    .groups = {0, 1, 2}},
        .purpose = DrivePurpose::Characterisation,
        .generator = generator};
    config.task.device.driveLimitMv = 0;
    return exportDataset(std::move(config), std::move(manifest), directory, job);
}

std::string describeDrive(const DriveManifest& manifest)
{
    using enum GeneratorSettings::FileType;
    const Device& device = manifest.device;
    std::string text =
        std::format("Play {} at {:.6g} MS/s. ",
                    manifest.files.size() == 1 ? manifest.files[0]
                                               : std::format("the {} files", manifest.files.size()),
                    manifest.rateMsps);
    text += manifest.generator.format == Normalised || manifest.generator.format == Wav
                ? std::format("Set the generator so that a sample of 1 is {:.4g} V.",
                              manifest.peakVolts)
                : std::format("The samples are volts, up to {:.4g} V.", manifest.peakVolts);
    text += std::format("\nThe drive assumes an amplitude of {:.4g} mV at the device's terminals",
                        device.stno.amplitudeMv);
    text += device.getModel().isSpinTorque
                ? std::format(", a load of {:.4g} ohm and a bias current of {:.4g} mA.",
                              device.stno.resistanceOhm, device.stno.biasCurrentMa)
                : ", whatever their load.";
    if (device.feedback == 0)
        return text + " It assumes no feedback loop.";
    const Index delayNodeCount = manifest.dataset.getNodeCount() + device.feedbackOffset;
    return text +
           std::format(
               "\nThe task assumes a feedback loop with a small-signal gain of {:g} and a delay of "
               "{:.6g} us ({} nodes), which the files do not contain. For a bare device, add --set "
               "feedback=0.",
               device.feedback,
               device.stno.getNodeLengthNs() * static_cast<double>(delayNodeCount) / 1e3,
               delayNodeCount);
}

DriveManifest exportDataset(ReservoirConfig config, DriveManifest manifest, const Path& directory,
                            const Job& job, const std::function<void(const Path&)>& writeExtraFiles)
{
    StagingDirectory staging(
        directory,
        "Specify a new directory: importing a trace requires the manifest of its own drive.");
    const GeneratorSettings& generator = manifest.generator;
    const double nodeUs = config.task.nodeLengthNs / 1e3;
    const double rate = generator.rateMsps > 0 ? generator.rateMsps : 10 / nodeUs;
    if (rate * nodeUs < 1 - 1e-9)
        throw Error(
            std::format("A \"rate\" of {} MS/s gives less than one sample per node.",
                        formatNumber(rate)),
            std::format("Set \"rate\" to at least {:.4g} MS/s, or increase \"node-length\".",
                        1 / nodeUs));

    manifest.rateMsps = rate;
    double peak = tasks::computePeakDrive(manifest.dataset);
    if (generator.peakVolts > 0) {
        config.task.device.driveLimitMv = 0;
        getSetting(config.getSettings(), "amplitude").setValue(1e3 * generator.peakVolts / peak);
    }
    const float limit = config.task.device.getDriveLimit();
    peak = std::min<double>(peak, limit);
    manifest.experiment = toExperiment(config);
    manifest.experiment.overriddenKeys.reset(); // a drive fixes every setting
    manifest.device = config.task.makeTimedDevice();
    manifest.readout = config.getReadoutSettings();
    const double voltsPerDrive = manifest.device.stno.amplitudeMv / 1e3;
    manifest.peakVolts = peak * voltsPerDrive;
    manifest.layout =
        tasks::makeWaveformLayout(manifest.dataset, manifest.device,
                                  static_cast<Index>(generator.maxSampleCount / (rate * nodeUs)));

    for (std::size_t segmentIndex = 0; segmentIndex < manifest.layout.segments.size();
         ++segmentIndex) {
        job.reportProgress("Writing the drive",
                           static_cast<double>(segmentIndex) / manifest.layout.segments.size());
        std::vector<float> drive =
            tasks::makeSegmentDrive(manifest.dataset, manifest.layout, segmentIndex);
        limitDrive(drive, limit, 0, drive.data());
        const std::vector<float> volts =
            tasks::interpolateDrive(drive, rate * nodeUs, voltsPerDrive);
        manifest.files.push_back(writeWaveform(
            staging.getPath() / std::format("drive-{:03}", segmentIndex + 1), volts, manifest));
    }
    if (writeExtraFiles)
        writeExtraFiles(staging.getPath());
    saveDriveManifest(staging.getPath(), manifest, directory);
    staging.commitFiles(driveManifestFileName);
    return manifest;
}

} // namespace oscilab
