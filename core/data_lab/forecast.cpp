#include "core/data_lab/forecast.h"

#include "core/base/error.h"
#include "core/data_lab/forecaster.h"
#include "core/reservoir_lab/series.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace oscilab {
namespace {

constexpr Index minTrainingRowCount = 20;

/// For ten starts in the test part, the steps until the RMS error over the standardised columns
/// passes 0.4; then their median.
double measureValidSteps(const data::TrainedReservoir& model, const data::ForecastData& series,
                         const Backend& backend, const Job& job)
{
    constexpr int stretchCount = 10;
    constexpr float maxError = 0.4F;
    const Index testCount = series.targets.rows() - series.firstTestRow;
    const Index length = std::clamp<Index>(testCount * 2 / 3, 1, 5000);
    std::array<Index, stretchCount> counts{};
    for (int stretch = 0; stretch < stretchCount; ++stretch) {
        const Index start =
            series.firstTestRow + (testCount - length) * stretch / (stretchCount - 1);
        const Matrix errors =
            generateRows(model, series.inputs.topRows(start), length, backend, job) -
            series.targets.middleRows(start, length);
        Index& count = counts[stretch];
        while (count < length && errors.row(count).array().square().mean() <= maxError * maxError)
            ++count;
    }
    std::ranges::sort(counts);
    return static_cast<double>(counts[stretchCount / 2 - 1] + counts[stretchCount / 2]) / 2;
}

Curve makeColumnCurve(std::string name, const data::Samples& values, Index column, Index firstRow,
                      Curve::Style style = Curve::Style::Line)
{
    constexpr Index maxPointCount = 2000;
    const Eigen::VectorXf points =
        values.col(column).head(std::min(values.rows(), maxPointCount)).cast<float>();
    return Curve::fromUniformSamples(std::move(name), {points.begin(), points.end()},
                                     static_cast<double>(firstRow + 1), 1, style);
}

} // namespace

Settings ForecastConfig::getSettings()
{
    const Settings tableSettings = withCondition(
        concatSettings({{{{"columns", "Columns", "",
                           "The columns to forecast: names, numbers or ranges such as 2-4, "
                           "separated by commas. By "
                           "default, every column of numbers but the time."},
                          targetColumns},
                         {{"inputs", "Inputs", "",
                           "The columns that drive the device; by default, those to forecast."},
                          inputColumns},
                         {{"states", "Measured states", "",
                           "Columns that hold a physical system's states, which then replace the "
                           "simulated device."},
                          stateColumns}},
                        describeSettings(table)}),
        "with a table", [this] { return !tablePath.empty(); });
    Settings all = concatSettings(
        {{{{"table", "Table", "", "One row per time step; without it, the Lorenz system."},
           tablePath},
          {{"horizon", "Horizon", "rows",
            "How far ahead to forecast. 0 estimates the present row from \"inputs\".", false, 1,
            100},
           horizon,
           0,
           1'000'000},
          {{"closed-loop", "Closed loop", "rows",
            "Generate this many rows after the last, with each output fed back as the next input.",
            false, 0, 2000},
           closedLoopStepCount,
           0,
           10'000'000},
          {{"readout", "Readout", "",
            "Fixed after training (ridge), or adapted during the test by recursive least squares "
            "(online)."},
           readout,
           {"ridge", "online"}},
          {{"forgetting", "Forgetting", "",
            "The factor by which the weight of a row falls at each step."},
           forgetting,
           0.9,
           1},
          {{"test-fraction", "Test fraction", "", "The last part of the rows, which is held out.",
            true},
           testFraction,
           0.01,
           0.9}},
         reservoir.getSettings(tableSettings, table.encoding)});
    addCondition(all, {"forgetting"}, "with the readout online",
                 [this] { return readout == ReadoutKind::Online; });
    addCondition(all, {"nodes", "tune", "device", "node-length"}, "without measured states",
                 [this] { return stateColumns.empty(); });
    return all;
}

std::vector<MetricDescriptor> ForecastConfig::getMetrics() const
{
    return {{"score", "NRMSE"},
            {"baseline", "NRMSE of persistence"},
            {"linear_baseline", "NRMSE of a linear delay line"},
            {"valid_steps", "Valid steps in closed loop"}};
}

data::ColumnGroups ForecastConfig::readTable(const Job& job) const
{
    if (tablePath.empty()) {
        const data::NamedColumns lorenz{{"x", "y", "z"},
                                        tasks::generateLorenzSystem(8000, reservoir.seed)};
        return {{lorenz, lorenz}};
    }
    const TableReader reader(tablePath, table);
    const std::vector<std::size_t> states = data::parseColumnList(reader, stateColumns);
    const std::vector<std::size_t> inputs = data::parseColumnList(reader, inputColumns);
    std::vector<std::size_t> excluded = states;
    excluded.append_range(inputs);
    const std::vector<std::size_t> targets = targetColumns.empty()
                                                 ? data::findSignalColumns(reader, excluded)
                                                 : data::parseColumnList(reader, targetColumns);
    std::vector groups{targets, inputs.empty() ? targets : inputs};
    if (!states.empty())
        groups.push_back(states);
    for (const auto& group : std::span(groups).subspan(1))
        if (horizon == 0 && std::ranges::find_first_of(group, targets) != group.end())
            throw Error("With a \"horizon\" of 0, a column would be estimated from itself.",
                        "Name other columns as \"inputs\", or use a horizon of at least 1.");
    return data::readColumnGroups(reader, groups, job);
}

ForecastResult run(const ForecastConfig& config, const Backend& backend, const Job& job,
                   const RunOptions& options)
{
    const auto table = options.cache->getOrCompute(
        "table",
        makeCacheKey(
            selectSettings(ForecastConfig(config).getSettings(),
                           {"columns", "inputs", "states", "horizon", "encoding", "sheet"}),
            {config.tablePath}) +
            (config.tablePath.empty() ? std::to_string(config.reservoir.seed) : ""),
        [&] { return config.readTable(job); });
    const data::NamedColumns& targets = table->groups[0];
    const data::NamedColumns& inputs = table->groups.back();
    const bool hasMeasuredStates = table->groups.size() == 3;
    const Index rowCount = targets.values.rows();
    const Index testCount =
        std::max<Index>(std::lround(config.testFraction * static_cast<double>(rowCount)), 2);
    const Index firstTestRow = rowCount - testCount;
    if (firstTestRow - config.horizon < minTrainingRowCount)
        throw Error(std::format("The table has {} rows, which leaves fewer than {} for training.",
                                rowCount, minTrainingRowCount),
                    "Use a longer series, or a smaller \"horizon\" or \"test-fraction\".");
    for (Index column = 0; column < targets.values.cols(); ++column)
        if (const auto training = targets.values.col(column).head(firstTestRow);
            training.minCoeff() == training.maxCoeff())
            throw Error(std::format("The column \"{}\" is constant in the training rows.",
                                    targets.names[column]),
                        "Leave it out with \"columns\".");

    ForecastResult result{.model = {.inputNames = inputs.names,
                                    .inputScaling = data::ColumnScaling::fitToRows(
                                        inputs.values.topRows(firstTestRow)),
                                    .outputNames = targets.names,
                                    .outputScaling = data::ColumnScaling::fitToRows(
                                        targets.values.topRows(firstTestRow)),
                                    .horizon = config.horizon},
                          .firstTestRow = firstTestRow,
                          .targets = targets.values.bottomRows(testCount),
                          .report = table->report};
    data::TrainedReservoir& model = result.model;
    if (config.closedLoopStepCount > 0)
        data::checkClosedLoop(model);
    data::ForecastData series{model.inputScaling.scaleRows(inputs.values),
                              model.outputScaling.scaleRows(targets.values), config.horizon,
                              firstTestRow, config.closedLoopStepCount > 0};
    const auto expected = series.targets.bottomRows(testCount);

    const std::vector<data::Drive> drives = config.reservoir.listDrives();
    std::vector<data::Reservoir> candidates;
    if (hasMeasuredStates)
        candidates = {data::makeDelayLine(series.inputs.cols(), 1)};
    else
        for (const data::Drive& drive : drives)
            candidates.push_back(config.reservoir.makeReservoir(series.inputs.cols(), drive));
    const auto [index, penalty] =
        chooseOnValidation(series, candidates, config.reservoir.penalty, backend, job);
    const auto forgetting = config.readout == ForecastConfig::ReadoutKind::Online
                                ? std::optional(config.forgetting)
                                : std::nullopt;
    const data::ForecastFit fit =
        fitAndTest(series, candidates[index], penalty, forgetting, backend, job);
    model.reservoir = candidates[index];
    model.readout = fit.readout;
    result.drive = drives[index];
    result.penalty = penalty;
    result.score = data::computeNrmse(fit.outputs, expected);
    result.predictions = model.outputScaling.unscaleRows(fit.outputs);
    if (config.closedLoopStepCount > 0)
        result.validStepCount = measureValidSteps(model, series, backend, job);
    model.readout.map = fit.adaptedMap; // only now, since it has seen the test rows
    if (config.closedLoopStepCount > 0)
        result.generated = model.outputScaling.unscaleRows(
            generateRows(model, series.inputs, config.closedLoopStepCount, backend, job));

    result.baseline = data::computeNrmse(
        series.targets.middleRows(firstTestRow - std::max(config.horizon, 1), testCount), expected);
    if (const data::Samples& driving = table->groups[1].values; hasMeasuredStates)
        series.inputs =
            data::ColumnScaling::fitToRows(driving.topRows(firstTestRow)).scaleRows(driving);
    series.isClosedLoop = false;
    const data::Reservoir delayLine = data::makeDelayLine(
        series.inputs.cols(), static_cast<int>(std::max<Index>(64 / series.inputs.cols(), 2)));
    const double linearPenalty = chooseOnValidation(series, {&delayLine, 1}, 0, {}, job).penalty;
    result.linearBaseline = data::computeNrmse(
        fitAndTest(series, delayLine, linearPenalty, forgetting, {}, job).outputs, expected);
    return result;
}

ExperimentResult summariseResult(const ForecastConfig& config, const ForecastResult& forecast,
                                 const RunOptions& options)
{
    ExperimentResult result{{{"score", forecast.score},
                             {"baseline", forecast.baseline},
                             {"linear_baseline", forecast.linearBaseline}},
                            std::format("NRMSE {:.3g} on the last {} rows, against {:.3g} for "
                                        "persistence and {:.3g} for a linear "
                                        "delay line.",
                                        forecast.score, forecast.targets.rows(), forecast.baseline,
                                        forecast.linearBaseline)};
    if (forecast.validStepCount) {
        result.values["valid_steps"] = *forecast.validStepCount;
        result.summary += std::format(" In closed loop it stays valid for a median of {:g} rows.",
                                      *forecast.validStepCount);
    }
    if (forecast.model.reservoir.getNodeCount() > 0)
        result.summary += std::format(" It used {}.",
                                      data::formatChosenSettings(forecast.drive, forecast.penalty));
    if (forecast.model.reservoir.device.isMirrored())
        result.summary += std::string(" ") + mirrorNotice;
    result.summary += ' ' + (config.tablePath.empty() ? "The series is the Lorenz system."
                                                      : formatImportReport(forecast.report));
    if (options.includesModel)
        result.saveModel = [model = forecast.model](const Path& path) {
            saveTrainedReservoir(path, model);
        };
    if (!options.includesDetails)
        return result;

    const std::vector<std::string>& names = forecast.model.outputNames;
    const data::Samples errors = forecast.predictions - forecast.targets;
    Figure errorFigure{"Forecast minus target", "Row", "Error"};
    Figure generatedFigure{"Closed loop", "Row", "Generated value"};
    for (Index column = 0; column < std::min<Index>(std::ssize(names), 6); ++column) {
        errorFigure.curves.push_back(
            makeColumnCurve(names[column], errors, column, forecast.firstTestRow));
        if (forecast.generated.size() > 0)
            generatedFigure.curves.push_back(makeColumnCurve(
                names[column], forecast.generated, column, forecast.firstTestRow + errors.rows()));
    }
    result.figures = {
        {"Forecast and target",
         "Row",
         names[0],
         {makeColumnCurve("target", forecast.targets, 0, forecast.firstTestRow,
                          Curve::Style::Reference),
          makeColumnCurve("forecast", forecast.predictions, 0, forecast.firstTestRow)}},
        errorFigure};
    result.arrays = {{"targets", forecast.targets.cast<float>()},
                     {"outputs", forecast.predictions.cast<float>()}};
    result.labelLists["columns"] = names;
    if (forecast.generated.size() > 0) {
        result.figures.push_back(generatedFigure);
        result.arrays["generated"] = forecast.generated.cast<float>();
    }
    return result;
}

} // namespace oscilab
