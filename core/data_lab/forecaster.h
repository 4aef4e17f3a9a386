// Fits and runs a readout on a series. Memory grows with the rows, but not with rows times nodes.
#pragma once

#include "core/data_lab/trained_reservoir.h"

namespace oscilab::data {

/// Standardised. Row t of `inputs` predicts row t + `horizon` of `targets`.
struct ForecastData {
    Matrix inputs;
    Matrix targets;
    Index horizon = 1;
    Index firstTestRow = 0;    ///< of the targets
    bool isClosedLoop = false; ///< whether the model will read its own outputs
};

struct ForecastChoice {
    std::size_t reservoirIndex = 0;
    double penalty = 0;
};

/// The reservoir and the penalty with the least error on the last quarter of the latest training
/// rows. A positive `penalty` is kept.
ForecastChoice chooseOnValidation(const ForecastData& data, std::span<const Reservoir> reservoirs,
                                  double penalty, const Backend& backend, const Job& job);

struct ForecastFit {
    Readout readout;      ///< from the training rows
    Matrix outputs;       ///< for the test rows
    LinearMap adaptedMap; ///< after the test rows, with an online readout
};

/// With `forgetting`, the readout keeps learning from each test row as soon as that would be known.
ForecastFit fitAndTest(const ForecastData& data, const Reservoir& reservoir, double penalty,
                       std::optional<double> forgetting, const Backend& backend, const Job& job);

/// The forecast from each row of the standardised `inputs`.
Matrix predictRows(const TrainedReservoir& model, const Matrix& inputs, const Backend& backend,
                   const Job& job);

/// The `stepCount` standardised rows after `history`, with each output fed back as the next input.
/// Throws an Error unless `model` predicts its own inputs one step ahead.
Matrix generateRows(const TrainedReservoir& model, const Eigen::Ref<const Matrix>& history,
                    Index stepCount, const Backend& backend, const Job& job);

/// The root of the mean, over the columns, of the mean squared error divided by the target's
/// variance.
double computeNrmse(const Matrix& outputs, const Eigen::Ref<const Matrix>& targets);

/// Throws an Error unless the outputs of `model` are its next inputs.
void checkClosedLoop(const TrainedReservoir& model);

} // namespace oscilab::data
