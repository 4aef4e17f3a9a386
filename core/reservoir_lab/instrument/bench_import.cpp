#include "core/base/error.h"
#include "core/reservoir_lab/figures.h"
#include "core/reservoir_lab/instrument/bench.h"
#include "core/reservoir_lab/instrument/bench_trace.h"
#include "core/reservoir_lab/instrument/recorded_frames.h"

#include <format>

namespace oscilab {
namespace {

/// The absolute correlation of `measured` and `simulated`, after subtracting each node's mean.
double computeCorrelation(Matrix measured, Matrix simulated)
{
    for (Matrix* states : {&measured, &simulated}) {
        states->rowwise() -= RowVector(states->colwise().mean());
        states->normalize();
    }
    return std::abs(measured.cwiseProduct(simulated).cast<double>().sum());
}

SavedRun makeBenchRun(const DriveManifest& manifest, const TraceImportResult& result)
{
    SavedRun run{manifest.experiment, {}, {}, "Bench", OSCILAB_VERSION};
    Figure figure{"Scores, with 95 % intervals", "", tasks::getLabel(result.metric)};
    figure.isFraction = result.metric == tasks::ScoreMetric::Accuracy;
    for (const BenchScore& score : result.scores) {
        run.metrics.push_back({score.key, score.label, figure.isFraction});
        run.result.values[score.key] = score.score;
        const double errorBar =
            std::max(score.interval.high - score.score, score.score - score.interval.low);
        figure.curves.push_back({score.label,
                                 {static_cast<double>(figure.xTickLabels.size())},
                                 {static_cast<float>(score.score)},
                                 Curve::Style::Markers,
                                 {static_cast<float>(errorBar)}});
        figure.xTickLabels.push_back(score.label);
    }
    run.result.figures = {figure};
    run.result.summary = std::format(
        "Each part was found at least {}, with {:.0f} ppm of clock skew. The states correlate "
        "{:.3f} with the simulation's.",
        result.minRepeatCount == 1 ? "once" : std::format("{} times", result.minRepeatCount),
        result.skewPpm, result.correlation);
    if (manifest.device.isMirrored())
        run.result.summary += std::string(" ") + mirrorNotice;
    for (const ImportReport& report : result.reports)
        run.result.summary += '\n' + formatImportReport(report);
    return run;
}

} // namespace

TraceImportResult importTraces(const DriveManifest& manifest, std::span<const Path> traces,
                               std::span<const Path> controls, const ScopeSettings& scope,
                               const Job& job)
{
    if (manifest.purpose != DrivePurpose::Task)
        throw Error("This drive has no task to score.",
                    "For a characterisation, use reservoir fit-device.");
    const tasks::TaskDataset& dataset = manifest.dataset;
    const RecordedFrames recorded = readTraces(manifest, traces, scope, &manifest.device, job);
    const Matrix measured = dataset.poolExamples(recorded.frames);
    const Matrix simulated =
        tasks::simulateStates(dataset, manifest.device, makeSoftwareNode, job).states;

    TraceImportResult result{.metric = dataset.metric,
                             .minRepeatCount = recorded.minRepeatCount,
                             .delaySeconds = recorded.segmentMatches[0].startTime *
                                             manifest.device.stno.getNodeLengthNs() / 1e9,
                             .correlation = computeCorrelation(measured, simulated),
                             .reports = recorded.reports};
    for (const tasks::TraceReader::SegmentMatch& segmentMatch : recorded.segmentMatches)
        result.skewPpm += 1e6 * (segmentMatch.clockRatio - 1) /
                          static_cast<double>(recorded.segmentMatches.size());

    tasks::ReadoutSettings readout = manifest.readout;
    readout.testsAllFolds = true;
    const auto addScore = [&](const char* key, const char* label,
                              const tasks::Predictions& outputs) {
        result.scores.push_back({key, label, computeScore(dataset, outputs),
                                 computeConfidenceInterval(dataset, outputs)});
    };
    addScore("measured", "Measured", predictHeldOut(dataset, measured, readout, job));
    addScore("simulated", "Simulated", predictHeldOut(dataset, simulated, readout, job));
    addScore("baseline", "No reservoir", predictWithoutReservoir(dataset, readout, job));
    if (dataset.isTimeSeries())
        addScore("linear_baseline", "Linear delay line",
                 predictWithDelayLine(dataset, readout, job));
    if (!controls.empty()) {
        readout.carryOver = 0;
        ScopeSettings controlScope = scope;
        controlScope.extractsEnvelope = false;
        const RecordedFrames bypassed = readTraces(manifest, controls, controlScope, nullptr, job);
        result.reports.append_range(bypassed.reports);
        addScore("control", "Device bypassed",
                 predictHeldOut(dataset, dataset.poolExamples(bypassed.frames), readout, job));
    }
    result.run = makeBenchRun(manifest, result);
    const Matrix calibrated = calibrateStates(measured, simulated);
    result.run.result.figures.push_back(recorded.alignmentFigure);
    result.run.result.figures.push_back(
        makeStateComparisonFigure(asSpan(calibrated), asSpan(simulated)));
    result.run.result.arrays = {
        {"measured", measured}, {"simulated", simulated}, {"targets", dataset.targets}};
    return result;
}

} // namespace oscilab
