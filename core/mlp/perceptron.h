#pragma once

#include "core/mlp/settings.h"
#include "core/nn/layers.h"

#include <memory>

namespace oscilab::mlp {

struct TableSchema;

/// Per-column conversion between encoded table values and network units: scaled = (raw - offset) /
/// unit. An empty scaling is the identity.
struct ColumnScaling {
    Matrix offset;
    Matrix unit;

    Matrix toScaled(Matrix raw) const;
    Matrix toRaw(Matrix scaled) const;
};

/// Dense layers with sigmoid activations between them.
struct Perceptron {
    std::vector<nn::DenseLayer> layers;
    OutputActivation outputActivation = OutputActivation::Linear;
    bool centred = false;    ///< hidden activation is sigmoid - 1/2
    bool fixedPoint = false; ///< uses the FPGA core's arithmetic
    ColumnScaling inputScaling;
    ColumnScaling targetScaling;
    std::shared_ptr<const TableSchema>
        schema; ///< null unless trained on a table, and in version 1 files

    /// A network with the initial weights of `preset`.
    static Perceptron createInitial(const NetworkShape& shape, OutputActivation output,
                                    Preset preset, int seed);

    NetworkShape getShape() const;

    /// An equivalent network in the parameterisation that `preset` trains.
    Perceptron convertToPreset(Preset preset) const;

    /// Inputs and outputs have one row per example, in network units.
    Matrix predictOutputs(const Matrix& inputs) const;

    /// The derivative of each output (column) with respect to each input (row) at zero input. On
    /// the DFT task it converges to the DFT matrix.
    Matrix computeLinearMap(int maxInputCount = maxLayerWidth) const;
};

} // namespace oscilab::mlp
