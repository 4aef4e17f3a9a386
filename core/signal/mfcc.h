#pragma once

#include "core/math/matrix.h"
#include "core/settings/setting.h"

#include <memory>

struct fftwf_plan_s;

namespace oscilab {

struct MfccSettings {
    double windowMs = 25;
    double hopMs = 10;
    int bandCount = 40;
    int coefficientCount = 13;

    bool operator==(const MfccSettings&) const = default;
};

Settings describeSettings(MfccSettings& settings);

/// Mel-frequency cepstral coefficients in torchaudio's convention: a periodic Hann window of the
/// FFT's length, frames centred by reflection padding, unnormalised triangular filters on the HTK
/// mel scale, a natural logarithm and an orthonormal DCT-II. Results have one row per frame.
/// Thread-safe.
class MfccExtractor {
public:
    /// Throws an Error if a mel band would contain no FFT bin.
    MfccExtractor(const MfccSettings& settings, int rateHz);

    Matrix operator()(std::span<const float> signal) const
    {
        return fromMelPower(computeMelPower(signal));
    }

    Matrix computeMelPower(std::span<const float> signal) const;
    /// `frameCount` frames, of which the first starts at `firstSample`. Frames are transformed in
    /// pairs, so their rounding is repeatable if calls divide a stream at even frames.
    Matrix computeMelPower(std::span<const float> signal, Index firstSample,
                           Index frameCount) const;
    /// computeCepstrum(log(mel + 1e-6))
    Matrix fromMelPower(Matrix mel) const;
    Matrix computeCepstrum(const Matrix& logMel) const
    {
        return computeProduct(logMel, dctMatrix_);
    }

    int getHopSamples() const { return hop_; }
    Index getWindowSamples() const { return std::ssize(window_); }

private:
    /// One SIMD vector of adjacent bands, restricted to the bins with non-zero weights.
    struct BandGroup {
        Index firstBand;
        Index firstBin;
        Matrix filterWeights; ///< bins by bands
    };

    int hop_;
    std::vector<float> window_;
    std::vector<BandGroup> groups_;
    Matrix dctMatrix_; ///< bands by coefficients
    std::shared_ptr<fftwf_plan_s> plan_;
};

} // namespace oscilab
