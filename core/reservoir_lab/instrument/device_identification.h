// Fits the equations of a device to its aligned traces, by least squares on the simulated response.
#pragma once

#include "core/reservoir_lab/instrument/recorded_frames.h"

namespace oscilab {

struct IdentifiedDevice {
    Device device;             ///< its noise is the error on the training part
    double delayNodeCount = 0; ///< in addition to that of the alignment
    double offset = 0;         ///< of the trace, where the device's equations have none
    double trainingError = 0;  ///< a root mean square, in the trace's unit
    RowVector measured;        ///< the held-out last quarter of each segment
    RowVector predicted;
};

/// The device "fitted": a response curve and a relaxation time that both depend on the input.
IdentifiedDevice identifyRelaxation(const DriveManifest& manifest,
                                    std::span<const AlignedTrace> traces, const Job& job);

/// The auto-oscillator's threshold, gain, damping, saturation and thermal noise.
IdentifiedDevice identifyAutoOscillator(const DriveManifest& manifest,
                                        std::span<const AlignedTrace> traces, const Job& job);

} // namespace oscilab
