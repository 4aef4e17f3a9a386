// Files from before the oscillator had a threshold keep the device that they meant.
#include "core/catalog/catalog.h"
#include "core/lesson/lesson.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "core/speech/training_experiment.h"
#include "tests/support/testing.h"

#include <format>

namespace oscilab::testing {
namespace {

bool isIdealDevice(const Device& device)
{
    return device.stno.belowThreshold == BelowThreshold::Mirror && device.driveLimitMv == 0;
}

} // namespace

class IdealDeviceTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

    Experiment loadExperimentText(int version, std::string_view members) const
    {
        writeFile(directory_ / "experiment.json",
                  std::format(R"({{"format": "oscilab-experiment", "version": {}, {}}})", version,
                              members));
        return loadExperiment(directory_ / "experiment.json");
    }

private slots:
    void migratesSpeechModelsAndDrives()
    {
        for (const char* name : {"speech-model-1.safetensors", "speech-model-2.safetensors"}) {
            speech::saveModel(directory_ / name,
                              speech::loadModel(getSourcePath("tests/formats/stored") / name));
            QVERIFY(isIdealDevice(speech::loadModel(directory_ / name).settings.device));
        }
        QVERIFY(
            isIdealDevice(loadDriveManifest(getSourcePath("tests/formats/stored/bench-1")).device));
    }

    void migratesOnlyEarlierExperiments()
    {
        constexpr auto members = R"("kind": "training", "settings": {"preset": "best"})";
        for (const int version : {1, 2, 3}) {
            const speech::TrainingSettings settings =
                loadConfig<SpeechTrainingConfig>(loadExperimentText(version, members)).training;
            QCOMPARE(isIdealDevice(settings.device), version < 3);
            QCOMPARE(settings.trainingSnrDb == noiselessSnrDb, version < 3);
        }
    }

    void keepsEarlierDefaultDriveAtEverySweepPoint()
    {
        const SweepPlan plan =
            makeSweepPlan(loadExperimentText(1, R"("kind": "reservoir", "sweep": {"axes": [
                {"setting": "task", "values": ["parity", "sine-square"]},
                {"setting": "device", "values": ["stno", "tanh"]}]})"),
                          Backend::softwareName);
        for (int point = 0; point < 4; ++point) {
            const Device device =
                loadConfig<ReservoirConfig>(plan.makePointExperiment(point)).task.device;
            QCOMPARE(device.stno.amplitudeMv, point < 2 ? 60.0 : 250.0);
            QCOMPARE(device.driveLimitMv, 0.0);
        }
    }

    void migratesLessons()
    {
        const lesson::Lesson lesson =
            lesson::loadLesson(getSourcePath("tests/formats/released/lesson.toml"));
        QVERIFY(isIdealDevice(
            loadConfig<ReservoirConfig>(lesson.steps[0].makeExperiment(1)).task.device));
    }

    void reportsThatStarterModelChanged()
    {
        for (const int version : {1, 3})
            QCOMPARE(runExperiment(loadExperimentText(version, R"("kind": "speech")"), {}, {})
                         .result.summary.contains("starter model has been retrained"),
                     version == 1);
    }
};

OSCILAB_TEST(IdealDeviceTest)

} // namespace oscilab::testing

#include "ideal_device_test.moc"
