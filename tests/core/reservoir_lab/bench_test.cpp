#include "core/io/numeric_table.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

/// Models the signal path from the generator's file to the oscilloscope's file.
struct SignalPathModel {
    double rateMsps = 37;
    double delayUs = 13.37;
    double gain = -3.2;
    double offset = 0.4;
    double noise = 0.1; ///< per sample, relative to the response's standard deviation
    double skewPpm = 100;
    int repeatCount = 1;
    double carrierMhz = 0;
    bool isBypassed = false;
};

/// Integrates the device from the file's samples, sharing no code with the import.
Matrix simulateScopeTable(const Path& file, const DriveManifest& manifest,
                          const SignalPathModel& signalPath, int seed)
{
    const Matrix volts = readNumericTable(file);
    const Device& device = manifest.device;
    const double decay = std::exp(-1e3 / manifest.rateMsps / device.stno.relaxationTimeNs);
    const double idleResponse = device.computeSteadyResponse(0);
    const double loopGain =
        device.feedback * 0.5 /
        (device.computeSteadyResponse(0.25) - device.computeSteadyResponse(-0.25));
    const auto delay = std::llround((manifest.dataset.getNodeCount() + 1) *
                                    device.stno.getNodeLengthNs() * manifest.rateMsps / 1e3);
    Eigen::ArrayXd response = Eigen::ArrayXd::Constant(volts.size() * signalPath.repeatCount,
                                                       signalPath.isBypassed ? 0 : idleResponse);
    for (Index n = 1; n < response.size(); ++n) {
        const double drive =
            1e3 * volts(n % volts.size()) / device.stno.amplitudeMv +
            (n > delay && !signalPath.isBypassed ? loopGain * (response[n - delay] - idleResponse)
                                                 : 0);
        response[n] = signalPath.isBypassed ? drive
                                            : decay * response[n - 1] +
                                                  (1 - decay) * device.computeSteadyResponse(drive);
    }

    const double noise = signalPath.noise * std::sqrt((response - response.mean()).square().mean());
    RandomGenerator random(seed);
    Matrix table(
        static_cast<Index>((1.001 * response.size() / manifest.rateMsps + 2 * signalPath.delayUs) *
                           signalPath.rateMsps),
        2);
    for (Index n = 0; n < table.rows(); ++n) {
        const double us =
            n / signalPath.rateMsps / (1 + 1e-6 * signalPath.skewPpm) - signalPath.delayUs;
        const double position = std::clamp(us * manifest.rateMsps, 0.0, response.size() - 1.001);
        const auto i = static_cast<Index>(position);
        const double carrier = std::cos(2 * std::numbers::pi * signalPath.carrierMhz * us);
        const double value = std::lerp(response[i], response[i + 1], position - i) * carrier +
                             noise * random.sampleNormal();
        table.row(n) << static_cast<float>(1e-6 * n / signalPath.rateMsps),
            static_cast<float>(signalPath.offset + signalPath.gain * value);
    }
    return table;
}

Experiment makeTaskExperiment(const char* task, int nodeCount)
{
    return {.kind = "reservoir",
            .settings = {{"task", task}, {"nodes", nodeCount}, {"steps", 1500}}};
}

} // namespace

class BenchFixture {
public:
    explicit BenchFixture(const Experiment& experiment, GeneratorSettings generator = {})
    {
        generator.format = GeneratorSettings::FileType::Npy;
        exportDrive(loadConfig<ReservoirConfig>(experiment), generator,
                    temporaryDirectory / "drive", {});
        manifest = loadDriveManifest(temporaryDirectory / "drive");
    }

    /// Returns the trace paths in reverse segment order.
    std::vector<Path> recordTraces(const SignalPathModel& signalPath,
                                   const std::string& extension = ".npy")
    {
        std::vector<Path> traces;
        for (const std::string& file : manifest.files) {
            traces.insert(traces.begin(),
                          temporaryDirectory / (std::to_string(++traceCount_) + extension));
            writeNumericTable(traces[0], simulateScopeTable(temporaryDirectory / "drive" / file,
                                                            manifest, signalPath, traceCount_));
            if (extension == ".csv")
                writeFile(traces[0], "Model,MSO54\r\nRecord Length,1000\r\n\r\nTIME,CH1\r\n" +
                                         readFile(traces[0]));
        }
        return traces;
    }

    TemporaryDirectory temporaryDirectory;
    DriveManifest manifest;

private:
    int traceCount_ = 0;
};

class BenchTest : public QObject {
    Q_OBJECT

private slots:
    void importsWordsWithDelayGainNoiseAndSkew()
    {
        BenchFixture fixture(makeTaskExperiment("words", 60),
                             {.peakVolts = 0.8, .maxSampleCount = 1'000'000});
        QCOMPARE_GT(fixture.manifest.files.size(), 1U);
        float peak = 0;
        for (const std::string& file : fixture.manifest.files) {
            const Matrix volts = readNumericTable(fixture.temporaryDirectory / "drive" / file);
            QCOMPARE_LE(volts.rows(), 1'000'000);
            peak = std::max(peak, volts.cwiseAbs().maxCoeff());
        }
        QCOMPARE_LT(std::abs(peak - 0.8), 1e-3);

        const TraceImportResult result =
            importTraces(fixture.manifest, fixture.recordTraces({}),
                         fixture.recordTraces({.isBypassed = true}), {}, {});
        QCOMPARE_LT(std::abs(result.skewPpm - 100), 2);
        QCOMPARE_LT(std::abs(result.delaySeconds - 13.37e-6), 2e-8);
        QCOMPARE_GT(result.correlation, 0.99);
        QCOMPARE_LE(std::abs(result.scores[0].score - result.scores[1].score), 0.0201);
        QCOMPARE(result.scores[3].key, "control");
        for (const BenchScore& score : result.scores)
            QVERIFY(score.interval.low < score.score && score.score <= score.interval.high + 1e-9);
    }

    void matchesSimulatedAccuracyOnRecordedSpeech()
    {
        OSCILAB_SKIP_IF_MISSING(getSharedPath("data/fsdd"));
        Experiment experiment = makeTaskExperiment("words", 50);
        experiment.files["data"] = {getSharedPath("data/fsdd")};
        BenchFixture fixture(experiment, {.rateMsps = 40});
        const TraceImportResult result =
            importTraces(fixture.manifest, fixture.recordTraces({.rateMsps = 23}), {}, {}, {});
        qInfo("measured %.4f, simulated %.4f, no reservoir %.4f", result.scores[0].score,
              result.scores[1].score, result.scores[2].score);
        QCOMPARE_LT(std::abs(result.scores[0].score - result.scores[1].score), 0.02);
    }

    void failsParityWithBypassedDevice()
    {
        BenchFixture fixture(makeTaskExperiment("parity", 40));
        const double rate = fixture.manifest.rateMsps * 0.43;
        const TraceImportResult result = importTraces(
            fixture.manifest, fixture.recordTraces({.rateMsps = rate, .noise = 0.003}, ".csv"),
            fixture.recordTraces({.rateMsps = rate, .isBypassed = true}), {}, {});
        QCOMPARE_GT(result.scores[0].score, 0.97);
        QCOMPARE_LT(result.scores[3].score, 0.6);
    }

    void reportsClippingOnlyWithinFrames()
    {
        BenchFixture fixture(makeTaskExperiment("parity", 20));
        const std::vector<Path> traces = fixture.recordTraces({.noise = 0.001});
        const auto importReport = [&] {
            return QString::fromStdString(formatImportReport(
                importTraces(fixture.manifest, traces, {}, {}, {}).reports.at(0)));
        };
        QVERIFY(!importReport().contains("clipped"));
        Matrix table = readNumericTable(traces[0]);
        Eigen::VectorXf sorted = table.col(1);
        std::ranges::sort(sorted);
        table.col(1) = table.col(1).cwiseMin(sorted[sorted.size() * 4 / 5]);
        writeNumericTable(traces[0], table);
        OSCILAB_VERIFY_CONTAINS(importReport(), "may be clipped");
    }

    void parsesIntegerTimesAndCountsAsTwoColumns()
    {
        Experiment experiment = makeTaskExperiment("sine-square", 20);
        experiment.settings["node-length"] = 100;
        BenchFixture fixture(experiment);
        const Matrix table =
            readNumericTable(fixture.recordTraces({.rateMsps = 100, .noise = 0.01}).at(0));
        const float low = table.col(1).minCoeff();
        const float span = table.col(1).maxCoeff() - low;
        std::string text = "Record Length,1000\r\ntime,CH1\r\n";
        for (Index n = 0; n < table.rows(); ++n)
            text += std::to_string(10 * n) + "," +
                    std::to_string(std::lround(4095 * (table(n, 1) - low) / span)) + "\r\n";
        const std::vector<Path> traces{fixture.temporaryDirectory / "counts.csv"};
        writeFile(traces[0], text);
        QCOMPARE_GT(importTraces(fixture.manifest, traces, {}, {}, {}).correlation, 0.98);
    }

    void reducesNoiseByAveragingRepeats()
    {
        Experiment experiment = makeTaskExperiment("sine-square", 20);
        experiment.settings["node-length"] = 100;
        BenchFixture fixture(experiment);
        const auto importWithRepeats = [&](int repeatCount) {
            return importTraces(
                fixture.manifest,
                fixture.recordTraces({.noise = 0.7, .skewPpm = -300, .repeatCount = repeatCount}),
                {}, {}, {});
        };
        const TraceImportResult averaged = importWithRepeats(6);
        QCOMPARE(averaged.minRepeatCount, 6);
        QCOMPARE_LT(1 - averaged.correlation, (1 - importWithRepeats(1).correlation) / 3);
    }

    void extractsCarrierEnvelope()
    {
        Experiment experiment = makeTaskExperiment("sine-square", 20);
        experiment.settings["node-length"] = 100;
        BenchFixture fixture(experiment);
        const std::vector<Path> traces =
            fixture.recordTraces({.rateMsps = 1000, .noise = 0.02, .carrierMhz = 310});
        QCOMPARE_GT(
            importTraces(fixture.manifest, traces, {}, {.extractsEnvelope = true}, {}).correlation,
            0.98);
        OSCILAB_VERIFY_THROWS("use --envelope", importTraces(fixture.manifest, traces, {}, {}, {}));
    }

    void reportsMissingSegmentsAndInvalidInputs()
    {
        BenchFixture fixture(makeTaskExperiment("words", 10), {.maxSampleCount = 200'000});
        std::vector<Path> traces = fixture.recordTraces({});
        Experiment other = makeTaskExperiment("words", 10);
        other.settings["seed"] = 2;
        OSCILAB_VERIFY_THROWS(
            "a trace of this drive",
            importTraces(BenchFixture(other, {.maxSampleCount = 200'000}).manifest, traces, {}, {},
                         {}));
        traces.pop_back();
        OSCILAB_VERIFY_THROWS("do not contain waveform segment 1 of",
                              importTraces(fixture.manifest, traces, {}, {}, {}));
        const Matrix table = readNumericTable(traces.back());
        writeNumericTable(traces.back(), table.topRows(table.rows() / 2));
        OSCILAB_VERIFY_THROWS("No complete waveform segment",
                              importTraces(fixture.manifest, traces, {}, {}, {}));
        writeNumericTable(traces.front(), table.col(1));
        OSCILAB_VERIFY_THROWS("--scope-rate", importTraces(fixture.manifest, traces, {}, {}, {}));
        OSCILAB_VERIFY_THROWS("not an empty directory",
                              exportDrive({}, {}, fixture.temporaryDirectory / "drive", {}));
        OSCILAB_VERIFY_THROWS(
            "\"memory\" holds",
            exportDrive({}, {.maxSampleCount = 1000}, fixture.temporaryDirectory / "new", {}));
    }
};

OSCILAB_TEST(BenchTest)

} // namespace oscilab::testing

#include "bench_test.moc"
