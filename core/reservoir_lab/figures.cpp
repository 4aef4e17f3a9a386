#include "core/reservoir_lab/figures.h"

#include "core/nn/network.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir_lab/probe.h"

#include <algorithm>
#include <format>

namespace oscilab::tasks {
namespace {

constexpr Index maxDisplayedStepCount = 160;
constexpr Index maxDisplayedNodeCount = 100;

/// The readout's output curve and its target curve.
struct OutputCurves {
    std::vector<float> output;
    std::vector<float> target;
};

OutputCurves computeOutputCurves(const TaskDataset& dataset, const Predictions& predictions)
{
    if (dataset.metric == ScoreMetric::Capacity)
        return {computeSquaredCorrelations(dataset, predictions)};
    OutputCurves curves;
    if (dataset.isTimeSeries()) {
        const Index lastColumn = dataset.targets.cols() - 1;
        for (Index i = 0; i < std::min(maxDisplayedStepCount, predictions.outputs.rows()); ++i) {
            curves.output.push_back(predictions.outputs(i, lastColumn));
            curves.target.push_back(dataset.targets(predictions.exampleIndices[i], lastColumn));
        }
        return curves;
    }
    RowVector classAccuracy = RowVector::Zero(dataset.targets.cols());
    RowVector classCounts = classAccuracy;
    for (Index i = 0; i < predictions.outputs.rows(); ++i) {
        const auto target = dataset.targets.row(predictions.exampleIndices[i]);
        classCounts += target;
        classAccuracy += target * target(nn::findArgmax(predictions.outputs.row(i)));
    }
    classAccuracy.array() /= classCounts.array();
    return {{classAccuracy.begin(), classAccuracy.end()}};
}

} // namespace

Figure makeOutputFigure(const TaskDataset& dataset, const Predictions& reservoir,
                        const Predictions& baseline)
{
    Figure figure{"Output and target", "Step of the test", "Output"};
    if (dataset.metric == ScoreMetric::Capacity)
        figure = {"Memory", "Delay (steps)", "Squared correlation"};
    else if (!dataset.isTimeSeries())
        figure = {.title = "Accuracy by word",
                  .xTitle = "Word",
                  .yTitle = "Accuracy",
                  .xTickLabels = dataset.labels,
                  .isFraction = true};
    else if (!dataset.labels.empty())
        figure.yTitle = std::format("{} 0, {} 1", dataset.labels[0], dataset.labels[1]);

    const double first = dataset.isTimeSeries() ? 1 : 0;
    const auto style = dataset.isTimeSeries() ? Curve::Style::Line : Curve::Style::Markers;
    OutputCurves curves = computeOutputCurves(dataset, reservoir);
    if (!curves.target.empty())
        figure.curves.push_back(Curve::fromUniformSamples("target", std::move(curves.target), first,
                                                          1, Curve::Style::Reference));
    figure.curves.push_back(
        Curve::fromUniformSamples("reservoir", std::move(curves.output), first, 1, style));
    figure.curves.push_back(Curve::fromUniformSamples(
        "no reservoir", computeOutputCurves(dataset, baseline).output, first, 1, style));
    return figure;
}

Figure makeStatesFigure(const TaskDataset& dataset, const Matrix& states, Index firstExample)
{
    Matrix displayedStates =
        states.block(firstExample, 0, std::min(maxDisplayedStepCount, states.rows() - firstExample),
                     std::min(dataset.getNodeCount(), maxDisplayedNodeCount));
    displayedStates.rowwise() -= RowVector(displayedStates.colwise().mean());
    return {.title = "Node states",
            .xTitle = dataset.isTimeSeries() ? "Step of the test" : "Clip",
            .yTitle = displayedStates.cols() == dataset.getNodeCount()
                          ? "Virtual node"
                          : std::format("Node (first {} of {})", displayedStates.cols(),
                                        dataset.getNodeCount()),
            .heatMap = 1e3F * displayedStates,
            .heatMapTitle = "From the mean (mV)"};
}

std::string getLabel(ScoreMetric metric)
{
    return std::array{"NRMSE", "Memory capacity", "Accuracy"}[static_cast<int>(metric)];
}

std::string formatScore(ScoreMetric metric, double score)
{
    return metric == ScoreMetric::Accuracy   ? std::format("{:.1f} %", 100 * score)
           : metric == ScoreMetric::Capacity ? std::format("{:.1f}", score)
                                             : std::format("{:#.3g}", score);
}

Figure makeResponseCurveFigure(const Device& device, double minDrive, double maxDrive)
{
    constexpr int intervalCount = 400;
    const double amplitude = device.stno.amplitudeMv;
    const auto sampleResponseCurve = [&](std::string name, double first, double last,
                                         Curve::Style style) {
        const double step = std::max(last - first, 1e-3) / intervalCount;
        std::vector<float> millivolts(intervalCount + 1);
        for (int i = 0; i <= intervalCount; ++i)
            millivolts[i] =
                static_cast<float>(1e3 * device.computeSteadyResponse(first + i * step));
        return Curve::fromUniformSamples(std::move(name), millivolts, first * amplitude,
                                         step * amplitude, style);
    };
    const double maxAbsDrive = std::max(1.3, 400 * computeAmplitudeScale(device) / amplitude);
    const double limit = device.getDriveLimit();
    Figure figure{
        "Response curve",
        "Input (mV)",
        "Steady response (mV)",
        {sampleResponseCurve("whole curve", -maxAbsDrive, maxAbsDrive, Curve::Style::Reference),
         sampleResponseCurve("operating range", std::clamp(minDrive, -limit, limit),
                             std::clamp(maxDrive, -limit, limit), Curve::Style::Line),
         {"at rest",
          {0},
          {static_cast<float>(1e3 * device.computeSteadyResponse(0))},
          Curve::Style::Markers}}};

    const std::ranges::min_max_result responseRange = std::ranges::minmax(figure.curves.front().y);
    const auto addVerticalLine = [&](const char* name, double drive, Curve::Style style) {
        if (std::abs(drive) <= maxAbsDrive)
            figure.curves.push_back({name,
                                     {drive * amplitude, drive * amplitude},
                                     {responseRange.min, responseRange.max},
                                     style});
    };
    addVerticalLine(thresholdCurveName, device.getThresholdDrive().value_or(HUGE_VAL),
                    Curve::Style::Line);
    for (const double drive : {-limit, limit})
        addVerticalLine(driveLimitCurveName, drive, Curve::Style::Reference);
    return figure;
}

std::array<Figure, 2> makeTransientFigures(const Device& device, std::span<const float> signal)
{
    TransientResponse transient = simulateProbeResponse(device, signal);
    const double stepUs = device.stno.subStepNs / 1e3;
    const auto makeScaledCurve = [&](std::string name, std::vector<float> values, double gain,
                                     Curve::Style style) {
        for (float& value : values)
            value *= static_cast<float>(gain);
        return Curve::fromUniformSamples(std::move(name), std::move(values), stepUs, stepUs, style);
    };
    return {Figure{"Input",
                   "Time (µs)",
                   "Input (mV)",
                   {makeScaledCurve("input", transient.drive, device.stno.amplitudeMv,
                                    Curve::Style::Line)}},
            Figure{"Transient",
                   "Time (µs)",
                   "Response (mV)",
                   {makeScaledCurve("steady state", transient.target, 1e3, Curve::Style::Reference),
                    makeScaledCurve("transient", transient.response, 1e3, Curve::Style::Line)}}};
}

} // namespace oscilab::tasks
