#include "app/gui/oscillators/charts.h"

#include "core/base/numbers.h"
#include "widgets/controls.h"

#include <numeric>

namespace oscilab::gui {
namespace {

constexpr int waveformLaneCount = 8;
constexpr double tickLength = 1.0 / onn::ticksPerPeriod;

Interval getTimeRange(const onn::Trajectory& trajectory)
{
    return {trajectory.times.front(), trajectory.times.back()};
}

/// Up to `count` evenly spaced indices at which `changed` equals `requestedValue`.
std::vector<int> sampleNeuronsEvenly(const std::vector<bool>& changed, bool requestedValue,
                                     std::size_t count)
{
    std::vector<int> candidates;
    for (int i = 0; i < std::ssize(changed); ++i)
        if (changed[i] == requestedValue)
            candidates.push_back(i);
    std::vector<int> sampled(std::min(count, candidates.size()));
    for (std::size_t k = 0; k < sampled.size(); ++k)
        sampled[k] = candidates[(2 * k + 1) * candidates.size() / (2 * sampled.size())];
    return sampled;
}

/// Samples getLevel(frameIndex, tick) once per tick.
Trace makeSquareWaveTrace(const onn::Trajectory& trajectory, const QString& name, int colour,
                          const std::function<int(Index, int)>& getLevel)
{
    const Interval span = getTimeRange(trajectory);
    Trace wave{.name = name,
               .start = span.low,
               .step = tickLength,
               .colour = colour,
               .style = Trace::Style::Steps,
               .gain = 0.28};
    for (int tick = 0; span.low + tick * tickLength <= span.high; ++tick)
        wave.values.push_back(static_cast<float>(getLevel(
            trajectory.findFrameIndex(span.low + tick * tickLength), tick % onn::ticksPerPeriod)));
    return wave;
}

Trace makeTimeSeriesTrace(const RecallTrial& trial, const QString& name, std::vector<float> values,
                          int colour)
{
    return {.name = name,
            .values = std::move(values),
            .colour = colour,
            .style = trial.model == onn::OscillatorModel::Digital ? Trace::Style::Markers
                                                                  : Trace::Style::Line,
            .positions = trial.trajectory.times};
}

} // namespace

std::vector<bool> findChangedPixels(const RecallTrial& trial)
{
    const onn::Phases& finalPhases = trial.trajectory.recall.phases;
    std::vector<bool> changed(finalPhases.size());
    for (int i = 0; i < std::ssize(finalPhases); ++i)
        changed[i] =
            onn::toPixel(qRound(trial.trajectory.phases(0, i))) != onn::toPixel(finalPhases[i]);
    return changed;
}

PlotContent makeWaveformChart(const RecallTrial& trial, std::optional<int> selectedNeuron)
{
    const onn::Trajectory& trajectory = trial.trajectory;
    const auto makeOutputSampler = [&](int neuron) {
        return [&trajectory, neuron](Index frameIndex, int tick) {
            return onn::computeOutput(qRound(trajectory.phases(frameIndex, neuron)), tick);
        };
    };
    const std::vector<bool> changed = findChangedPixels(trial);
    std::vector<int> neurons = sampleNeuronsEvenly(changed, true, waveformLaneCount / 2);
    std::ranges::copy(sampleNeuronsEvenly(changed, false, waveformLaneCount - neurons.size()),
                      std::back_inserter(neurons));
    if (selectedNeuron) {
        std::erase(neurons, *selectedNeuron);
        neurons.insert(neurons.begin(), *selectedNeuron);
    }

    PlotContent chart{.xRange = getTimeRange(trajectory)};
    for (const int neuron : neurons)
        chart.traces.push_back(makeSquareWaveTrace(trajectory, QString::number(neuron),
                                                   changed[neuron] ? 1 : 0,
                                                   makeOutputSampler(neuron)));
    if (selectedNeuron && trial.model == onn::OscillatorModel::Digital) {
        const auto computeInputSign = [&](Index frameIndex, int tick) {
            const onn::Weights& weights = trial.network->weights;
            double sum = 0;
            for (int j = 0; j < trajectory.phases.cols(); ++j)
                sum += (weights.isFullPrecision() ? double{weights.getCoupling(*selectedNeuron, j)}
                                                  : weights(*selectedNeuron, j)) *
                       makeOutputSampler(j)(frameIndex, tick);
            return sum == 0  ? makeOutputSampler(*selectedNeuron)(frameIndex, tick)
                   : sum > 0 ? 1
                             : -1;
        };
        chart.traces.insert(chart.traces.begin(),
                            makeSquareWaveTrace(trajectory,
                                                OnnModel::tr("to %1").arg(*selectedNeuron), 2,
                                                computeInputSign));
    }
    chart.traces.resize(std::min<std::size_t>(chart.traces.size(), waveformLaneCount));
    std::ranges::reverse(chart.traces); // lane 0 is at the bottom
    for (Trace& wave : chart.traces) {
        wave.baseline = static_cast<double>(chart.yNames.size());
        chart.yNames << wave.name;
    }
    chart.yRange = {-0.6, static_cast<double>(chart.traces.size()) - 0.4};
    if (trajectory.times.front() < 0)
        chart.spans.push_back({{trajectory.times.front(), 0}});
    return chart;
}

PlotContent makeOverlapChart(const RecallTrial& trial)
{
    constexpr std::size_t legendEntryCount = 3;
    constexpr std::size_t maxTraceCount = 100;
    const Matrix& overlaps = trial.trajectory.overlaps;
    std::vector<int> order(overlaps.cols());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](int k) { return std::abs(overlaps(overlaps.rows() - 1, k)); });
    if (order.size() > maxTraceCount)
        order.erase(order.begin() + maxTraceCount, order.end());

    PlotContent chart{.xRange = getTimeRange(trial.trajectory)};
    for (std::size_t rank = order.size(); rank-- > 0;) {
        const auto column = overlaps.col(order[rank]);
        Trace curve =
            makeTimeSeriesTrace(trial, toQString(trial.network->storedPatterns[order[rank]].name),
                                {column.begin(), column.end()},
                                rank < legendEntryCount ? std::array{0, 2, 4}[rank] : Trace::muted);
        curve.inLegend = rank < legendEntryCount;
        if (rank >= legendEntryCount)
            curve.style = Trace::Style::Line;
        chart.traces.push_back(std::move(curve));
    }
    if (order.empty())
        chart.note = OnnModel::tr("No memories to compare with");
    else
        chart.yRange = {std::min<double>(overlaps.minCoeff(), 0) - 0.05,
                        1.4}; // margin for the legend
    chart.legend = true;
    return chart;
}

PlotContent makeEnergyChart(const RecallTrial& trial)
{
    return {.traces = {makeTimeSeriesTrace(trial, OnnModel::tr("Energy"), trial.trajectory.energies,
                                           1)},
            .xRange = getTimeRange(trial.trajectory)};
}

int getWeightChartStride(const onn::Weights& weights)
{
    return weights.getNeuronCount() <= 1024 ? 1 : computeCeilDiv(weights.getNeuronCount(), 512);
}

PlotContent makeWeightChart(const onn::Weights& weights)
{
    const int stride = getWeightChartStride(weights);
    const int matrixSize = computeCeilDiv(weights.getNeuronCount(), stride);
    Matrix values(matrixSize, matrixSize);
    for (int to = 0; to < matrixSize; ++to)
        for (int from = 0; from < matrixSize; ++from)
            values(from, to) = static_cast<float>(weights(to * stride, from * stride));

    // Limits the colour range to three times the RMS, so that outliers do not reduce the contrast.
    const double rmsWeight = std::sqrt(values.array().square().mean());
    const double colourLimit =
        std::max(std::min<double>(values.cwiseAbs().maxCoeff(), 3 * rmsWeight), 1.0);
    const Interval neuronRange{-0.5 * stride, (matrixSize - 0.5) * stride};
    return {.maps = {{OnnModel::tr("Weight"),
                      values,
                      neuronRange,
                      neuronRange,
                      {-colourLimit, colourLimit},
                      ColourMap::Diverging}}};
}

PlotContent makeRecallCurvesChart(const onn::RecallCurves& curves, double positionScale)
{
    std::vector<double> positions = curves.parameterValues;
    for (double& position : positions)
        position *= positionScale;
    PlotContent chart{.yRange = Interval{-2, 110}, .legend = true};
    for (int r = 0; r < std::ssize(onn::allRules); ++r) {
        Trace curve{.name = getRuleLabel(onn::allRules[r]),
                    .values = curves.rates[r],
                    .colour = std::array{1, 2, 4, 0}[r],
                    .style = Trace::Style::Markers,
                    .positions = positions};
        for (float& rate : curve.values)
            rate *= 100;
        chart.traces.push_back(std::move(curve));
    }
    return chart;
}

QString getRuleLabel(onn::Rule rule)
{
    return std::array{OnnModel::tr("Hebbian"), OnnModel::tr("Storkey"),
                      OnnModel::tr("Pseudo-inverse"),
                      OnnModel::tr("Perceptron")}[static_cast<std::size_t>(rule)];
}

RecallSummary summariseTrial(const RecallTrial& trial)
{
    using Kind = onn::RecallClassification::Kind;
    const onn::RecallClassification& classification = trial.classification;
    const auto quotePatternName = [&](int k) {
        return OnnModel::tr("“%1”").arg(toQString(trial.network->storedPatterns[k].name));
    };
    const int periodCount = trial.trajectory.recall.termination.periods;
    const QString duration =
        periodCount == 1 ? OnnModel::tr("1 period") : OnnModel::tr("%1 periods").arg(periodCount);
    const QString steady = OnnModel::tr("Steady after %1.").arg(duration);

    if (classification.kind == Kind::Cycle)
        return {OnnModel::tr("Cycle"), OnnModel::tr("It swings between two states for ever.")};
    if (classification.kind == Kind::Timeout)
        return {OnnModel::tr("Not settled"),
                OnnModel::tr("Still changing after %1.").arg(duration)};
    if (!classification.nearestIndex)
        return {OnnModel::tr("Steady"), steady, true};
    const QString name = quotePatternName(*classification.nearestIndex);
    if (classification.kind == Kind::Inverted)
        return {OnnModel::tr("Inverted %1").arg(name),
                OnnModel::tr("The negative of a memory is as stable as the memory.")};
    if (classification.kind == Kind::Spurious)
        return {OnnModel::tr("Spurious mixture"),
                OnnModel::tr("It was never stored. Pixels off from %1: %2.")
                    .arg(classification.isInverted ? OnnModel::tr("the negative of %1").arg(name)
                                                   : name,
                         QString::number(classification.wrongPixelCount))};
    if (trial.sourceIndex && trial.sourceIndex != classification.nearestIndex)
        return {OnnModel::tr("Recalled %1").arg(name),
                OnnModel::tr("But the cue was made from %1.")
                    .arg(quotePatternName(*trial.sourceIndex))};
    return {OnnModel::tr("Recalled %1").arg(name), steady, true};
}

} // namespace oscilab::gui
