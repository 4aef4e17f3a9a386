#include "core/data_lab/analyse.h"

#include "core/base/random.h"

#include <algorithm>
#include <format>
#include <numbers>

namespace oscilab {

AnalyseConfig::AnalyseConfig()
{
    reservoir.nodeCount = 100;
    reservoir.tapCount = 1;
    reservoir.tunesDrive = false;
    reservoir.maskBias = 1;
    reservoir.device.feedback = -0.6;
}

Settings AnalyseConfig::getSettings()
{
    Settings deviceSettings =
        omitSettings(reservoir.getSettings(describeSettings(table), table.encoding),
                     {"tune", "taps", "penalty"});
    deviceSettings.push_back({{"steps", "Steps", "", "The length of the random input.", true},
                              stepCount,
                              100,
                              10'000'000});
    for (Setting& setting : deviceSettings)
        if (const std::string& key = setting.getMetadata().key;
            key != "encoding" && key != "sheet" && key != "seed")
            setting =
                setting.withCondition("without a table", [this] { return tablePath.empty(); });
    addCondition(deviceSettings, {"sheet"}, "with a table", [this] { return !tablePath.empty(); });
    return concatSettings(
        {{{{"table", "Table", "",
            "A system's input and measured states; without it, the device is simulated."},
           tablePath}},
         withCondition(
             {{{"input", "Input", "",
                "The input's column, by name or number; by default, the first but the time."},
               inputColumn},
              {{"states", "States", "",
                "The states' columns: names, numbers or ranges such as 2-4, separated by commas. "
                "By default, "
                "the other columns of numbers, or the largest group of them that shares a unit."},
               stateColumns}},
             "with a table", [this] { return !tablePath.empty(); }),
         deviceSettings});
}

std::vector<MetricDescriptor> AnalyseConfig::getMetrics() const
{
    std::vector<MetricDescriptor> metrics{{"memory_capacity", "Memory capacity"},
                                          {"processing_capacity", "Processing capacity"},
                                          {"rank", "Rank"}};
    for (int degree = 1; degree <= data::Capacities::maxDegree; ++degree)
        metrics.push_back({std::format("capacity_degree_{}", degree),
                           std::format("Capacity of degree {}", degree)});
    return metrics;
}

data::ColumnGroups AnalyseConfig::readTable(const Job& job) const
{
    const TableReader reader(tablePath, table);
    const std::vector input{inputColumn.empty() ? data::findSignalColumns(reader)[0]
                                                : reader.getColumnIndex(inputColumn)};
    std::vector<std::size_t> states = data::parseColumnList(reader, stateColumns);
    if (states.empty()) {
        // A source meter also records the current that the input drives, which is not a state.
        const std::vector<std::size_t> signals = data::findSignalColumns(reader, input);
        const auto getUnit = [&](std::size_t index) { return reader.getColumns()[index].unit; };
        const auto countAlike = [&](std::size_t index) {
            return std::ranges::count(signals, getUnit(index), getUnit);
        };
        const std::size_t typical = std::ranges::max(signals, {}, countAlike);
        states = signals;
        if (2 * countAlike(typical) > std::ssize(signals))
            std::erase_if(states,
                          [&](std::size_t index) { return getUnit(index) != getUnit(typical); });
    }
    return data::readColumnGroups(reader, {input, states}, job);
}

AnalyseResult run(const AnalyseConfig& config, const Backend& backend, const Job& job,
                  const RunOptions& /*options*/)
{
    if (!config.tablePath.empty()) {
        backend.requireSoftware("The analysis of measured states");
        const auto [groups, report] = config.readTable(job);
        const Matrix states =
            data::ColumnScaling::fitToRows(groups[1].values).scaleRows(groups[1].values);
        const auto readStates = [&](Index first, Index count) -> Matrix {
            return states.middleRows(first, count);
        };
        return {data::computeCapacities(groups[0].values.col(0), states.cols(), readStates, job),
                report};
    }
    RandomGenerator random(config.reservoir.seed, 1);
    Matrix input(config.stepCount, 1);
    for (float& value : asSpan(input))
        value = static_cast<float>(std::numbers::sqrt3 * random.sampleUniform(-1, 1));
    const data::Reservoir reservoir =
        config.reservoir.makeReservoir(1, config.reservoir.getDrive());
    data::ReservoirStream stream(reservoir, backend);
    const auto readStates = [&](Index first, Index count) -> Matrix {
        return stream.pushRows(input.middleRows(first, count)).leftCols(reservoir.getNodeCount());
    };
    return {
        data::computeCapacities(input.cast<double>(), reservoir.getNodeCount(), readStates, job)};
}

ExperimentResult summariseResult(const AnalyseConfig& config, const AnalyseResult& analysis,
                                 const RunOptions& options)
{
    const data::Capacities& capacities = analysis.capacities;
    ExperimentResult result{
        {{"memory_capacity", capacities.getMemory()},
         {"processing_capacity", capacities.getTotal()},
         {"rank", capacities.rank}},
        std::format(
            "Memory capacity {:.3g} and processing capacity {:.3g}, for {} states of rank {}. {}",
            capacities.getMemory(), capacities.getTotal(), capacities.singularValues.size(),
            capacities.rank,
            config.tablePath.empty() ? "The device is simulated, with a uniform random input."
                                     : formatImportReport(analysis.report))};
    if (config.tablePath.empty() && config.reservoir.device.isMirrored())
        result.summary += std::string(" ") + mirrorNotice;
    for (int degree = 1; const double capacity : capacities.byDegree)
        result.values[std::format("capacity_degree_{}", degree++)] = capacity;
    if (!options.includesDetails)
        return result;

    // The curve ends a little after its last significant delay.
    std::vector<float> memory = capacities.memoryCurve;
    while (memory.size() > 10 && std::ranges::max(std::span(memory).last(5)) == 0)
        memory.pop_back();
    constexpr auto markers = Curve::Style::Markers;
    result.figures = {
        {"Memory",
         "Delay (steps)",
         "Capacity",
         {Curve::fromUniformSamples("capacity", memory, 0, 1, markers)}},
        {"Capacity by degree",
         "Degree",
         "Capacity",
         {Curve::fromUniformSamples(
             "capacity", {capacities.byDegree.begin(), capacities.byDegree.end()}, 1, 1, markers)}},
        {.title = "Singular values of the states",
         .xTitle = "Component",
         .yTitle = "Relative to the first",
         .curves = {Curve::fromUniformSamples("singular value", capacities.singularValues, 1, 1)},
         .isYLogarithmic = true}};
    result.arrays = {{"memory", asRowVector(capacities.memoryCurve).transpose()},
                     {"singular-values", asRowVector(capacities.singularValues).transpose()}};
    return result;
}

} // namespace oscilab
