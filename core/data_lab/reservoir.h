#pragma once

#include "core/experiment/backend.h"
#include "core/math/matrix.h"
#include "core/reservoir/measured_curve.h"
#include "core/reservoir/waveform_simulation.h"

#include <optional>

namespace oscilab::data {

/// The settings that tuning chooses.
struct Drive {
    double amplitudeMv = 8;
    double maskBias = 3;
    double feedback = 0;
    int tapCount = 10;
};

/// A device that a mask drives with the latest rows of standardised inputs. With no nodes it is a
/// linear delay line.
struct Reservoir {
    Index getNodeCount() const { return mask.cols(); }
    /// The nodes' states, then the inputs that the mask reads.
    Index getFeatureCount() const { return mask.cols() + mask.rows(); }

    Device device;
    int tapCount = 1;
    Matrix mask; ///< [tap * inputs + input][node]; tap 0 is the present row
    RowVector maskBias;
};

Reservoir makeDelayLine(Index inputCount, int tapCount);

struct ReservoirSettings {
    ReservoirSettings();

    /// `encoding` also applies to a measured curve.
    Settings getSettings(Settings tableSettings, std::string& encoding);

    Drive getDrive() const
    {
        return {device.stno.amplitudeMv, maskBias, device.feedback, tapCount};
    }
    /// Those that tuning compares, or only getDrive().
    std::vector<Drive> listDrives() const;
    Reservoir makeReservoir(Index inputCount, const Drive& drive) const;

    Device device;
    Path curveFile;
    CurveImport curveImport;
    double nodeLengthNs = 2000;
    int nodeCount = 400;
    double maskBias = Drive().maskBias;
    int tapCount = Drive().tapCount;
    bool tunesDrive = true;
    double penalty = 0; ///< 0 chooses it
    int seed = 1;
};

/// "amplitude 8 mV, mask-bias 3, feedback 0, taps 10 and penalty 1e-06".
std::string formatChosenSettings(const Drive& drive, double penalty);

/// Runs a reservoir on one sequence, a few rows at a time.
class ReservoirStream {
public:
    static constexpr Index rowsPerChunk = 256;

    /// `reservoir` must outlive this object. `noiseStream` selects the realisation of the noise.
    ReservoirStream(const Reservoir& reservoir, const Backend& backend,
                    std::uint64_t noiseStream = 0);

    /// One row of features for each of `inputs`. Before the first row, the input equals it.
    Matrix pushRows(const Eigen::Ref<const Matrix>& inputs);

private:
    const Reservoir& reservoir_;
    std::unique_ptr<ReservoirNode> node_;
    std::optional<WaveformSimulator> simulator_;
    RowVector taps_;
};

} // namespace oscilab::data
