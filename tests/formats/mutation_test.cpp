// Every reader receives seeded mutations of a valid file. It must parse each or throw an Error, and
// the parsed value must be safe to use. OSCILAB_MUTATIONS sets the mutation count.
#include "app/common/image_file.h"
#include "core/audio/wav_writer.h"
#include "core/catalog/catalog.h"
#include "core/experiment/sweep/sweep.h"
#include "core/io/csv.h"
#include "core/io/document_reader.h"
#include "core/io/numeric_table.h"
#include "core/ising/graph_file.h"
#include "core/lesson/workbook.h"
#include "core/mlp/learner.h"
#include "core/mlp/perceptron_file.h"
#include "core/onn/network_file.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "core/speech/dataset.h"
#include "core/speech/recogniser.h"
#include "tests/support/testing.h"

#include <cstring>
#include <random>

namespace oscilab::testing {
namespace {

class ByteMutator {
public:
    explicit ByteMutator(int seed) : random_(seed) {}

    std::string operator()(std::string bytes)
    {
        for (std::size_t editCount = 1 + sampleIndex(3); editCount > 0 && !bytes.empty();
             --editCount)
            applyRandomEdit(bytes);
        return bytes;
    }

    /// Usually mutates only the header, and updates the length prefix so that the length check
    /// passes.
    std::string mutateSafetensors(const std::string& bytes)
    {
        if (sampleIndex(4) == 0)
            return (*this)(bytes);
        std::uint64_t length = 0;
        std::memcpy(&length, bytes.data(), sizeof length);
        const std::string header = (*this)(bytes.substr(sizeof length, length));
        const std::uint64_t newLength = header.size();
        return std::string(asBytes(std::span(&newLength, 1))) + header +
               bytes.substr(sizeof length + length);
    }

private:
    std::size_t sampleIndex(std::size_t count) { return random_() % count; }

    void applyRandomEdit(std::string& bytes)
    {
        static constexpr std::array boundaryValues{
            "0",     "1",          "2",          "-1",   "0.5",
            "65536", "2147483647", "2147483648", "1e39", "1e-320",
            "nan",   "null",       "true",       "[]",   "{}",
            "\"\"",  "1e308",      "-1e308",     "",     "18446744073709551615"};
        constexpr std::string_view delimiters = ",;\t\n\r\"'#[]{}():=.- ";
        const std::size_t offset = sampleIndex(bytes.size());
        switch (sampleIndex(12)) {
        case 0:
            return bytes.resize(offset);
        case 1:
            bytes[offset] = static_cast<char>(random_());
            return;
        case 2:
            bytes.insert(offset, 1, delimiters[sampleIndex(delimiters.size())]);
            return;
        case 3:
            bytes.erase(offset, 1 + sampleIndex(16));
            return;
        case 4:
            bytes.insert(sampleIndex(bytes.size()), bytes.substr(offset, 1 + sampleIndex(64)));
            return;
        case 5:
            bytes.replace(offset, 4,
                          sampleIndex(2) == 0 ? "\xff\xff\xff\x7f" : std::string(4, '\0'));
            return;
        case 6: // erase a line, which in JSON is one key
            offset < bytes.find_last_of('\n') ? eraseLineAfter(bytes, offset) : bytes.pop_back();
            return;
        default: // replace a number, which keeps the syntax valid
            if (const auto first = bytes.find_first_of("0123456789", offset); first != bytes.npos)
                bytes.replace(first, bytes.find_first_not_of("0123456789.", first) - first,
                              boundaryValues[sampleIndex(boundaryValues.size())]);
        }
    }

    static void eraseLineAfter(std::string& bytes, std::size_t offset)
    {
        if (const auto first = bytes.find('\n', offset); first != bytes.npos)
            bytes.erase(first, bytes.find('\n', first + 1) - first);
    }

    std::mt19937 random_;
};

struct FormatReader {
    const char* file; ///< relative to the temporary directory
    void (*read)(const Path&);
};

void exerciseSpeechModel(const Path& path)
{
    speech::recogniseFile(speech::loadModel(path), AudioReader(path.parent_path() / "seven.flac"));
}

void exerciseOscillatorNetwork(const Path& path)
{
    const onn::Network network = onn::loadNetwork(path);
    const auto engine = Backend().makeOnnEngine();
    engine->setWeights(network.weights);
    onn::classifyRecall(network.storedPatterns,
                        engine->recallCue(onn::Phases(network.grid.getNeuronCount()), {}));
}

void exercisePerceptron(const Path& path)
{
    const mlp::Perceptron network = mlp::loadPerceptron(path);
    mlp::runInference(network, Matrix::Ones(1, network.getShape().front()));
}

void exerciseExperiment(const Path& path)
{
    const Experiment experiment = loadExperiment(path);
    makeRunner(experiment)->toExperiment();
    if (!experiment.sweep.axes.empty())
        makeSweepPlan(experiment).makePointExperiment(0);
}

void exerciseSweepTable(const Path& path)
{
    static const SweepPlan plan =
        makeSweepPlan(loadExperiment(path.parent_path() / "experiment-1.json"));
    makeSweepRun(plan, readSweepTable(path, plan), "");
}

void exerciseDriveManifest(const Path& path)
{
    const DriveManifest manifest = loadDriveManifest(path.parent_path());
    tasks::makeSegmentDrive(manifest.dataset, manifest.layout, 0);
}

void exerciseTomlDocument(const Path& path)
{
    const DocumentReader root = DocumentReader::parseDocument(readFile(path), path.string(), 1);
    root.checkKeys({"version", "title", "step"});
    root["title"].getString();
    for (const DocumentReader& step : root["step"].getItems()) {
        step["count"].getInteger(0, 10);
        step["goal"].getNumber();
        for (const std::string& key : step["set"].getKeys())
            step["set"][key].getScalar();
    }
}

void exerciseWorkbook(const Path& path)
{
    static const lesson::Lesson storedLesson =
        lesson::loadLesson(path.parent_path() / "lesson-1.toml");
    lesson::Workbook workbook = lesson::loadWorkbook(path);
    for (const lesson::StepProgress& progress : workbook.steps)
        progress.isPassed(storedLesson.steps[0]);
    workbook.syncWithLesson(storedLesson);
}

void exerciseImage(const Path& path)
{
    readImage(path, chooseGridForImage(readImageSize(path)));
}

const std::array mutatedFormats{
    FormatReader{"cells.csv", [](const Path& path) { parseCsv(readFile(path), "cells"); }},
    FormatReader{"numbers.csv", [](const Path& path) { readNumericTable(path); }},
    FormatReader{"numbers.npy", [](const Path& path) { readNumericTable(path); }},
    FormatReader{"weights.txt", exerciseOscillatorNetwork},
    FormatReader{"graph.col", [](const Path& path) { ising::readGraphFile(path); }},
    FormatReader{"edges.csv", [](const Path& path) { ising::readGraphFile(path); }},
    FormatReader{"speech-model-1.safetensors", exerciseSpeechModel},
    FormatReader{"speech-model-2.safetensors", exerciseSpeechModel},
    FormatReader{"onn-network-1.safetensors", exerciseOscillatorNetwork},
    FormatReader{"perceptron-1.safetensors", exercisePerceptron},
    FormatReader{"experiment-1.json", exerciseExperiment},
    FormatReader{"experiment-1-drawn.json", exerciseExperiment},
    FormatReader{"saved-run-1.json",
                 [](const Path& path) { overlayFigures(std::vector(2, loadRun(path))); }},
    FormatReader{"sweep-table-1.csv", exerciseSweepTable},
    FormatReader{"bench-1/manifest.json", exerciseDriveManifest},
    FormatReader{"bench-1/problem.safetensors", exerciseDriveManifest},
    FormatReader{"measured-device.csv",
                 [](const Path& path) {
                     Device device;
                     applyMeasurement(device, readMeasurement(TableReader(path)));
                 }},
    FormatReader{"clips.csv",
                 [](const Path& path) { speech::collectLabels(speech::findClips({&path, 1})); }},
    FormatReader{"document.toml", exerciseTomlDocument},
    FormatReader{"lesson-1.toml", [](const Path& path) { lesson::loadLesson(path); }},
    FormatReader{"workbook-1.json", exerciseWorkbook},
    FormatReader{"picture.pgm", exerciseImage},
    FormatReader{"picture.png", exerciseImage},
    FormatReader{"sound.wav", [](const Path& path) { readAudioFile(path); }},
};

} // namespace

class MutationTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;

private slots:
    void initTestCase()
    {
        copy(getSourcePath("tests/formats/stored"), temporaryDirectory_.getPath(),
             std::filesystem::copy_options::recursive);
        for (const char* example : {"seven.flac", "measured-device.csv"})
            copy(getSourcePath("resources/examples") / example, temporaryDirectory_.getPath());
        for (const auto& [name, text] : std::map<std::string, std::string>{
                 {"cells.csv", "\xef\xbb\xbfname;note\r\n\"a \"\"b\"\"\";\"1\n2\"\r\n'=3;;\r\n"},
                 {"numbers.csv", "# volts\nx;y\n1,5;2\n-3e2;\"4,25\"\n"},
                 {"weights.txt", "0 1 -2 3\n1 0 4 5\n-2 4 0 6\n3 5 6 0\n"},
                 {"graph.col", "c a\np edge 3 2\ne 1 2\ne 2 3 4\n"},
                 {"edges.csv", "from,to,weight\n0,1,2\n1,7,-1\n"},
                 {"clips.csv", "file,label,speaker\nseven.flac,7,a\n\"sound.wav\",two,b\n"},
                 {"picture.pgm", "P2\n3 2\n255\n0 128 255\n255 0 64\n"},
                 {"document.toml", "version = 1\ntitle = \"A\"\n[[step]]\ncount = 3\ngoal = 0.5\n"
                                   "set = { nodes = 4, rule = \"b\", level = true }\n"}})
            writeFile(temporaryDirectory_ / name, text);
        writeNumericTable(temporaryDirectory_ / "numbers.npy", makeRandomMatrix(3, 2, 1));
        writeImage(temporaryDirectory_ / "picture.png", onn::Phases{0, 2, 4, 6, 8, 0}, {2, 3});
        writeWav(temporaryDirectory_ / "sound.wav", {std::vector(20, 0.25F), 8000});
    }

    void parsesOrRejectsMutatedFile_data()
    {
        QTest::addColumn<int>("index");
        for (int i = 0; i < std::ssize(mutatedFormats); ++i)
            QTest::newRow(mutatedFormats[i].file) << i;
    }

    void parsesOrRejectsMutatedFile()
    {
        QFETCH(int, index);
        const auto read = mutatedFormats[index].read;
        const Path path = temporaryDirectory_ / mutatedFormats[index].file;
        QCOMPARE(captureErrorMessage([&] { read(path); }), "");

        const std::string original = readFile(path);
        const int mutationCount = qEnvironmentVariable("OSCILAB_MUTATIONS", "400").toInt();
        int rejectedCount = 0;
        QStringList unexpectedExceptions;
        for (int seed = 0; seed < mutationCount; ++seed) {
            ByteMutator mutate(seed);
            std::filesystem::remove(path); // truncating it instead would block on disk I/O
            std::ofstream(path, std::ios::binary)
                << (path.extension() == ".safetensors" ? mutate.mutateSafetensors(original)
                                                       : mutate(original));
            try {
                read(path);
            } catch (const Error&) {
                ++rejectedCount;
            } catch (const std::exception& exception) {
                unexpectedExceptions << QString("seed %1: %2").arg(seed).arg(exception.what());
            }
        }
        replaceFile(path, original);
        QCOMPARE(unexpectedExceptions.mid(0, 3).join("; "), "");
        QVERIFY2(rejectedCount > 0 && rejectedCount < mutationCount,
                 "rejectedCount must be greater than 0 and less than mutationCount.");
    }
};

OSCILAB_TEST(MutationTest)

} // namespace oscilab::testing

#include "mutation_test.moc"
