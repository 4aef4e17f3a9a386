// stored/ contains a file for each version of each format. All must remain readable: add files, but
// never regenerate them. The expected values come from the program version that wrote each file.
#include "core/catalog/catalog.h"
#include "core/experiment/sweep/sweep_table.h"
#include "core/io/safetensors.h"
#include "core/lesson/workbook.h"
#include "core/mlp/learner.h"
#include "core/mlp/perceptron_file.h"
#include "core/onn/network_file.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "core/speech/recogniser.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class StoredFilesTest : public QObject {
    Q_OBJECT

    const Path storedDirectory_ = getSourcePath("tests/formats/stored");

private slots:
    void reproducesSpeechModelPredictions()
    {
        for (const auto& [name, confidence] : {std::pair{"speech-model-1.safetensors", 0.8701},
                                               {"speech-model-2.safetensors", 0.9200}}) {
            const auto words =
                speech::recogniseFile(speech::loadModel(storedDirectory_ / name),
                                      AudioReader(getSourcePath("resources/examples/seven.flac")));
            QCOMPARE(words.size(), 1);
            QCOMPARE(words[0].label, "seven");
            QCOMPARE_LT(std::abs(words[0].confidence - confidence), 2e-3);
        }
    }

    void rejectsDeeplyNestedMetadata()
    {
        const FileFormat format{"oscilab-speech-model", "speech model", 2};
        TensorFile file = parseSafetensors(
            readFile(storedDirectory_ / "speech-model-2.safetensors"), "f", format);
        file.metadata["settings"] =
            R"({"a":)" + std::string(200000, '[') + std::string(200000, ']') + R"(,"b":1})";
        const TemporaryDirectory temporaryDirectory;
        writeFile(temporaryDirectory / "deep.safetensors", formatSafetensors(file, format));
        OSCILAB_VERIFY_THROWS("corrupt",
                              speech::loadModel(temporaryDirectory / "deep.safetensors"));
    }

    void recallsPatternsOfStoredNetwork()
    {
        const onn::Network network =
            onn::loadNetwork(storedDirectory_ / "onn-network-1.safetensors");
        QVERIFY(network.storedPatterns == toStoredPatterns(onn::loadPatternSet("digits-5x3")));
        const auto engine = Backend().makeOnnEngine();
        engine->setWeights(network.weights);
        for (const onn::NamedImage& image : onn::loadPatternSet("digits-5x3").images)
            QVERIFY(engine->recallCue(image.phases, {}).phases == image.phases);
    }

    void reproducesPerceptronOutputs()
    {
        const Matrix outputs =
            mlp::runInference(mlp::loadPerceptron(storedDirectory_ / "perceptron-1.safetensors"),
                              Matrix{{1, 2}, {0.5, 0.5}});
        QCOMPARE_LT(computeRelativeError(outputs, Matrix{{4.1268554F}, {1.4409022F}}), 1e-5);
    }

    void reproducesSavedRunAndSweepTable()
    {
        const SavedRun run = loadRun(storedDirectory_ / "saved-run-1.json");
        const SweepPlan plan =
            makeSweepPlan(loadExperiment(storedDirectory_ / "experiment-1.json"));
        const SweepResults table = readSweepTable(storedDirectory_ / "sweep-table-1.csv", plan);
        QCOMPARE(table.size(), 3);
        for (const auto& [point, result] : table) {
            const SavedRun rerun = runExperiment(plan.makePointExperiment(point), {}, {});
            QCOMPARE_LT(std::abs(rerun.result.values.at("score") - result.values[0]), 2e-3);
            QCOMPARE_LT(
                std::abs(run.result.figures.at(0).curves.at(0).y.at(point) - result.values[0]),
                1e-5);
        }
    }

    void extendsVersion1SweepTable()
    {
        Experiment experiment = loadExperiment(storedDirectory_ / "experiment-1.json");
        experiment.sweep.seedCount = 2;
        std::vector<std::string>& values = experiment.sweep.axes.at(0).values;
        values.insert(values.begin(), "5.5");
        const SweepPlan plan = makeSweepPlan(experiment);
        const SweepResults table = readSweepTable(storedDirectory_ / "sweep-table-1.csv", plan);
        QCOMPARE(table.size(), 3);
        QCOMPARE_LT(std::abs(table.at(plan.getPointIndex(1, 0, 0)).values[0] - 0.72426), 1e-4);
    }

    void loadsLessonAndWorkbookAnswers()
    {
        const lesson::Lesson storedLesson = lesson::loadLesson(storedDirectory_ / "lesson-1.toml");
        const lesson::Workbook workbook =
            lesson::loadWorkbook(storedDirectory_ / "workbook-1.json");
        QCOMPARE(workbook.lessonTitle, storedLesson.title);
        QCOMPARE(workbook.steps.at(0).prediction.value_or(-1), 1);
        QVERIFY(workbook.steps[0].isPassed(storedLesson.steps.at(0)));
    }

    void loadsDriveManifest()
    {
        const DriveManifest manifest = loadDriveManifest(storedDirectory_ / "bench-1");
        QCOMPARE(manifest.files, std::vector<std::string>{"drive-001.npy"});
        QCOMPARE(manifest.rateMsps, 0.5);
        QCOMPARE(manifest.dataset.getNodeCount(), 8);
        QCOMPARE(manifest.dataset.targets.rows(), 200);
    }
};

OSCILAB_TEST(StoredFilesTest)

} // namespace oscilab::testing

#include "stored_files_test.moc"
