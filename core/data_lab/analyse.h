#pragma once

#include "core/data_lab/capacity.h"
#include "core/data_lab/columns.h"
#include "core/data_lab/reservoir.h"
#include "core/experiment/lab.h"

namespace oscilab {

/// Measures the capacities of measured states or of a simulated device, as on the Data page.
struct AnalyseConfig {
    static constexpr auto kind = "analyse";

    AnalyseConfig();

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;

    /// The input, then the states.
    data::ColumnGroups readTable(const Job& job) const;

    Path tablePath; ///< empty for the simulated device
    TableOptions table;
    std::string inputColumn;
    std::string stateColumns;
    int stepCount = 10000;
    data::ReservoirSettings reservoir;
};

struct AnalyseResult {
    data::Capacities capacities;
    ImportReport report;
};

AnalyseResult run(const AnalyseConfig& config, const Backend& backend, const Job& job,
                  const RunOptions& options = {});
ExperimentResult summariseResult(const AnalyseConfig& config, const AnalyseResult& analysis,
                                 const RunOptions& options = {});

} // namespace oscilab
