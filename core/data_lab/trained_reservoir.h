#pragma once

#include "core/data_lab/columns.h"
#include "core/data_lab/reservoir.h"
#include "core/math/ridge.h"

namespace oscilab::data {

/// outputs = ((features - mean) * gain) * weights + bias
struct Readout {
    /// Sets `mean` and `gain` from training rows.
    void fitScaling(const Eigen::Ref<const Matrix>& features);
    Matrix scaleFeatures(Matrix features) const;
    Matrix computeOutputs(const Matrix& scaledFeatures) const;

    RowVector mean;
    RowVector gain;
    LinearMap map;
};

/// A model that forecasts a series, or classifies sequences.
struct TrainedReservoir {
    bool isClassifier() const { return segmentCount > 0; }

    Reservoir reservoir;
    Readout readout;
    std::vector<std::string> inputNames;
    ColumnScaling inputScaling;
    std::vector<std::string> outputNames; ///< columns, or class labels
    ColumnScaling outputScaling;          ///< of a forecast
    int horizon = 0;
    int segmentCount = 0; ///< over which a classifier averages the features
};

void saveTrainedReservoir(const Path& path, const TrainedReservoir& model);
TrainedReservoir loadTrainedReservoir(const Path& path);

/// Reads the columns that `model` takes, by name.
ColumnGroups readModelInputs(const TrainedReservoir& model, const Path& path,
                             const TableOptions& options, const Job& job);

} // namespace oscilab::data
