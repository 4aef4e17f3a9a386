#include "core/reservoir/device_file.h"
#include "core/reservoir_lab/instrument/device_fit.h"
#include "core/reservoir_lab/instrument/model_passes.h"
#include "core/speech/training.h"
#include "tests/support/hidden_device.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class DeviceFitTest : public QObject {
    Q_OBJECT

    Path recordDrive(const Path& driveDirectory, int seed)
    {
        HiddenDevice::recordTrace(driveDirectory / "drive-001.npy", directory_ / "trace.npy", seed);
        return directory_ / "trace.npy";
    }

    /// The oscilloscope's noise, averaged over the five samples of a node's window.
    const double noiseFloor_ = HiddenDevice::noiseRms / std::sqrt(5);
    const GeneratorSettings generator_{.format = GeneratorSettings::FileType::Npy};
    const ScopeSettings scope_{.rateMsps = 100};
    TemporaryDirectory directory_;
    Device device_;

private slots:
    void initTestCase()
    {
        const Path drive = directory_ / "characterise";
        exportCharacterisation(loadConfig<ReservoirConfig>(makeCharacterisationExperiment()),
                               generator_, drive, {});
        const DeviceFitResult result =
            run(DeviceFitConfig{drive, {recordDrive(drive, 1)}, scope_}, {}, {});
        const double error =
            std::sqrt((result.fit.measured - result.fit.predicted).array().square().mean());
        qInfo("held-out error %.3g times the noise floor, delay %.5g s", error / noiseFloor_,
              result.delaySeconds);
        QCOMPARE_LT(error, 1.2 * noiseFloor_);
        QCOMPARE_LT(std::abs(result.delaySeconds - 12.37e-6), 20e-9);
        saveDeviceFile(directory_ / "device.json", result.fit.device);
        applyDeviceFile(directory_ / "device.json", device_);
        QVERIFY(device_.curve == result.fit.device.curve);
        QCOMPARE_LT(std::abs(device_.getRelaxationTimeNs() - 400), 40);
        OSCILAB_VERIFY_THROWS("use reservoir fit-device",
                              importTraces(loadDriveManifest(drive), {}, {}, {}, {}));
    }

    void predictsTraceOfAnotherDrive()
    {
        Experiment task{.kind = "reservoir",
                        .files = {{"device-file", {directory_ / "device.json"}}},
                        .settings = {{"task", "narma10"},
                                     {"feedback", 0},
                                     {"node-length", 100},
                                     {"nodes", 20},
                                     {"amplitude", 120},
                                     {"mask-bias", 1},
                                     {"steps", 600},
                                     {"readout-snr", 200}}};
        const DriveManifest manifest =
            exportDrive(loadConfig<ReservoirConfig>(task), generator_, directory_ / "task", {});
        auto arrays = importTraces(loadDriveManifest(directory_ / "task"),
                                   std::array{recordDrive(directory_ / "task", 2)}, {}, scope_, {})
                          .run.result.arrays;
        const double error =
            std::sqrt((arrays["measured"] - arrays["simulated"]).array().square().mean());
        qInfo("error on a new trace %.3g times the noise floor", error / noiseFloor_);
        QCOMPARE_LT(error, 1.5 * noiseFloor_);
    }

    void runsTrainedModelOnHiddenDevice()
    {
        const std::vector<speech::Clip> clips =
            speech::findClips(std::array{getSourcePath("resources/examples/digits")});
        speech::TrainingSettings settings;
        getSetting(describeSettings(settings), "preset").parseValue("best");
        settings.device = device_;
        settings.nodeCount = 32;
        settings.passCount = 2;
        settings.epochCount = 12;
        const speech::TrainingData data = speech::loadTrainingData({clips}, settings, {});
        const speech::Model model =
            speech::trainModel(data, data.corpus.getExampleRefs(), {}).model;

        exportFirstPass(model, clips, generator_, directory_ / "pass-1", {});
        const auto importPassFrom = [&](const char* name, const Path& next) {
            return importPass(loadDriveManifest(directory_ / name),
                              std::array{recordDrive(directory_ / name, 3)}, scope_, next, {});
        };
        OSCILAB_VERIFY_THROWS("pass 1 of 2", importPassFrom("pass-1", {}));
        const double expected =
            importPassFrom("pass-1", directory_ / "pass-2").nextDrive.value().simulatedAccuracy;
        const double actual = importPassFrom("pass-2", {}).accuracy.value();
        qInfo("accuracy %.3f on the fit and %.3f on the hidden device", expected, actual);
        QCOMPARE_GT(expected, 0.7);
        QCOMPARE_LE(std::abs(actual - expected), 0.0401); // four clips
    }

    void recoversAutoOscillatorsParameters()
    {
        const Device device = run(DeviceFitConfig(), {}, {}).fit.device;
        const Json parameters = describeDeviceParameters(device);
        QVERIFY(parameters["device"].get<std::string>() == "auto-oscillator");
        QCOMPARE_LT(std::abs(parameters["bias-current"].get<double>() - 6.5), 0.4);
        QCOMPARE_LT(std::abs(parameters["ao-damping"].get<double>() - 5.43), 1);
    }

    void writesEachGeneratorFormat()
    {
        using enum GeneratorSettings::FileType;
        const auto exportAs = [&](GeneratorSettings::FileType format) {
            const Path drive = directory_ / std::to_string(std::to_underlying(format));
            ReservoirConfig config;
            config.task.stepCount = 200;
            config.task.nodeCount = 4;
            const DriveManifest manifest =
                exportDrive(config, {.peakVolts = 0.5, .format = format}, drive, {});
            return drive / manifest.files[0];
        };
        const Matrix volts = readNumericTable(exportAs(Csv));
        QCOMPARE_LT(computeRelativeError(readNumericTable(exportAs(Normalised)), 2 * volts), 1e-6);
        const Matrix timed = readNumericTable(exportAs(TimeAndVolts));
        QVERIFY(timed.col(1) == volts && timed(100, 0) == 1e-6F);
        const std::string wav = readFile(exportAs(Wav));
        const Matrix normalised = 2 * volts;
        QVERIFY(wav.starts_with("RIFF") && wav.ends_with(asBytes(asSpan(normalised))));
    }
};

OSCILAB_TEST(DeviceFitTest)

} // namespace oscilab::testing

#include "device_fit_test.moc"

#include <array>
#include <utility>
