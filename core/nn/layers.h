#pragma once

#include "core/base/random.h"
#include "core/nn/batch.h"
#include "core/reservoir/device.h"
#include "core/reservoir/drive_statistics.h"
#include "core/reservoir/node.h"
#include "core/settings/setting.h"

#include <variant>

// The layer types from which every classifier is built. In each, runForward() returns the output
// for `input`. runBackward() takes the loss gradient at the output, returns the gradient at the
// input, and stores the parameter gradients in `tape`.
namespace oscilab::nn {

/// State that a forward or backward pass needs in addition to its input.
struct ExecutionContext {
    Device device;
    ReservoirNode* node = nullptr;              ///< evaluates `device`, in software or on a board
    RandomGenerator* trainingRandom = nullptr;  ///< null except during training
    DriveStatistics* driveStatistics = nullptr; ///< if not null, accumulates every drive's counts
};

/// Values that a layer stores for its backward pass and for the optimiser.
struct LayerTape {
    Matrix savedValues;
    std::vector<Matrix> gradients; ///< in the order of getParameters()
    bool needsInputGradient = true;
};

/// Concatenates `tapCount` frames into one row. Followed by DenseLayer, it is a convolution.
struct FrameStack {
    static constexpr auto name = "frame-stack";
    int tapCount = 1;
    int spacing = 1;
    int stride = 1;
    bool centred = true; ///< pads with the edge frames; otherwise emits only full stacks
    int delay = 0;       ///< in frames: moves a centred stack into the past

    /// The offset of the first tap from the frame that is being output.
    Index getFirstTapOffset() const { return centred ? -(tapCount - 1) * spacing / 2 - delay : 0; }
    Index getLastTapOffset() const { return getFirstTapOffset() + Index{tapCount - 1} * spacing; }

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// input * weights + bias: an input mask, a readout or a perceptron layer.
struct DenseLayer {
    static constexpr auto name = "dense";
    Matrix weights;
    Matrix bias;

    /// Weights are uniform within +/- 1 / sqrt(inputCount).
    static DenseLayer createRandom(Index inputCount, Index outputCount, RandomGenerator& random);

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// (input - mean) / sqrt(variance) * scale + shift for each channel. During training it uses the
/// mean and variance of the batch (batch normalisation), unless `fixed` is set.
struct NormalisationLayer {
    static constexpr auto name = "normalisation";
    Matrix mean, variance, scale, shift;
    bool fixed = false;

    static NormalisationLayer createTrainable(Index channelCount, float scale = 1, float shift = 0);
    /// A fixed layer that standardises `frames`.
    static NormalisationLayer fitToFrames(const Matrix& frames);

    /// Interpolates `mean` and `variance` by `updateFraction` towards the batch statistics in
    /// `tape`.
    void updateRunningMoments(const LayerTape& tape, float updateFraction);

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// Drives the device with the frames of each sequence in order; each channel is a virtual node.
struct OscillatorLayer {
    static constexpr auto name = "oscillator";
    /// Removes the carry-over from the previous node: (y[i] - E^K y[i-1]) / (1 - E^K). This linear
    /// filter greatly reduces the correlation between the next layer's inputs.
    bool isolated = false;
    /// The derivative of the square root is infinite at 0; runBackward() adds this offset, in drive
    /// units, to the radicand. A tabulated response is differenced over +/- this drive.
    double softening = 0.05;

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    /// Not valid with feedback. Noise and quantisation pass the gradient unchanged.
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// max(0, input)
struct ReluLayer {
    static constexpr auto name = "relu";

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// During training, zeroes each channel of each sequence with probability `rate`.
struct Dropout {
    static constexpr auto name = "dropout";
    double rate = 0;

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// Per-channel maximum over each window of `size` frames.
struct MaxPool {
    static constexpr auto name = "max-pool";
    int size = 1;

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

/// Outputs one row per sequence: the loudness-weighted means of overlapping segments that each hold
/// an equal fraction of the total loudness. One segment with uniform loudness gives the arithmetic
/// mean.
struct SegmentPool {
    static constexpr auto name = "segment-pool";
    int segmentCount = 1;

    /// Outputs one row per frame: the pooled row that would result if that frame had all of its
    /// sequence's weight.
    Batch expandPerFrame(const Batch& input) const;

    Batch runForward(const Batch& input, const ExecutionContext& context, LayerTape& tape) const;
    Matrix runBackward(const Batch& input, Matrix&& gradient, const ExecutionContext& context,
                       LayerTape& tape) const;
};

using Layer = std::variant<FrameStack, DenseLayer, NormalisationLayer, OscillatorLayer, ReluLayer,
                           Dropout, MaxPool, SegmentPool>;

/// The trainable parameter matrices of `layer`.
std::vector<Matrix*> getParameters(Layer& layer);
std::vector<const Matrix*> getParameters(const Layer& layer);

} // namespace oscilab::nn
