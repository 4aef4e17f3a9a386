#pragma once

#include "core/data_lab/trained_reservoir.h"
#include "core/experiment/lab.h"

namespace oscilab {

/// Forecasts the columns of a table, as on the Data page.
struct ForecastConfig {
    static constexpr auto kind = "forecast";
    static constexpr FileFormat modelFormat = formats::reservoirModel;

    enum class ReadoutKind { Ridge, Online };

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;

    /// The targets, the inputs and, if there are any, the measured states.
    data::ColumnGroups readTable(const Job& job) const;

    Path tablePath; ///< empty for the Lorenz system
    TableOptions table{.isSeries = true};
    std::string targetColumns;
    std::string inputColumns;
    std::string stateColumns;
    int horizon = 1;
    int closedLoopStepCount = 0;
    double testFraction = 0.2;
    ReadoutKind readout = ReadoutKind::Ridge;
    double forgetting = 0.999;
    data::ReservoirSettings reservoir;
};

struct ForecastResult {
    data::TrainedReservoir model;
    data::Drive drive;
    double penalty = 0;
    double score = 0;
    double baseline = 0; ///< of persistence
    double linearBaseline = 0;
    std::optional<double>
        validStepCount; ///< of the closed loop: the median over ten test stretches
    Index firstTestRow = 0;
    data::Samples targets; ///< the test rows, in the table's units, as are the next two
    data::Samples predictions;
    data::Samples generated; ///< the rows after the table's last
    ImportReport report;
};

ForecastResult run(const ForecastConfig& config, const Backend& backend, const Job& job,
                   const RunOptions& options = {});
ExperimentResult summariseResult(const ForecastConfig& config, const ForecastResult& forecast,
                                 const RunOptions& options = {});

} // namespace oscilab
