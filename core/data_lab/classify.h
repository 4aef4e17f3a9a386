#pragma once

#include "core/data_lab/trained_reservoir.h"
#include "core/experiment/lab.h"

namespace oscilab {

/// Classifies labelled sequences, as on the Data page.
struct ClassifyConfig {
    static constexpr auto kind = "classify";
    static constexpr FileFormat modelFormat = formats::reservoirModel;

    enum class Split { Automatic, Group, Time };

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;
    std::optional<std::vector<DataSetFile>> listDataSetFiles(const std::string& role,
                                                             const Path& path) const;

    Path dataPath; ///< a directory or a manifest; empty for generated waveforms
    TableOptions table;
    std::string inputColumns;
    std::string stateColumns;
    Split split = Split::Automatic;
    double testFraction = 0.25;
    int segmentCount = 4;
    data::ReservoirSettings reservoir;
};

struct ClassifyResult {
    data::TrainedReservoir model;
    data::Drive drive;
    double penalty = 0;
    double accuracy = 0;
    double baseline = 0;       ///< the same readout on the averaged inputs
    double linearBaseline = 0; ///< on the inputs resampled to 32 rows
    Matrix confusion;          ///< [label][prediction]
    std::string splitDescription;
};

ClassifyResult run(const ClassifyConfig& config, const Backend& backend, const Job& job,
                   const RunOptions& options = {});
ExperimentResult summariseResult(const ClassifyConfig& config, const ClassifyResult& classification,
                                 const RunOptions& options = {});

/// The label of one sequence, in the units of its file.
std::string classifySequence(const data::TrainedReservoir& model, const data::Samples& sequence,
                             const Backend& backend);

} // namespace oscilab
