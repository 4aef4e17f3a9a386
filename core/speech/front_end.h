#pragma once

#include "core/nn/batch.h"
#include "core/signal/band_pass.h"
#include "core/signal/cochlea.h"
#include "core/signal/denoise.h"
#include "core/signal/mfcc.h"
#include "core/signal/voice_detector.h"

#include <optional>

namespace oscilab::speech {

enum class FeatureKind { Mfcc, Cochlea, Waveform };

/// Settings of all processing stages between the audio input and the network.
struct FrontEndSettings {
    int rateHz = 0; ///< 0 only before training, which derives it from the clips
    BandPassSettings band;
    VoiceDetectorSettings voice;
    bool denoises = false;
    DenoiseSettings denoise;
    FeatureKind features = FeatureKind::Mfcc;
    MfccSettings mfcc;
    /// Normalises each word to its peak, trims leading and trailing silence, and applies `floorDb`.
    bool normalisesLevel = true;
    double floorDb = 50;
    double meanSubtraction = 0.5;

    bool operator==(const FrontEndSettings&) const = default;
};

Settings describeSettings(FrontEndSettings& settings);

struct FeatureSequence {
    nn::Batch frames;
    Index firstFrame = 0; ///< index in the spectrum; earlier frames were trimmed
};

/// Converts a detected word to the network's input features. Thread-safe.
class FrontEnd {
public:
    explicit FrontEnd(const FrontEndSettings& settings);

    /// Denoises `word` if enabled, and returns its mel power, cochleagram or samples, one row per
    /// frame.
    Matrix computeSpectrum(std::span<const float> word) const;
    FeatureSequence computeFeatures(Matrix spectrum) const;

    /// Only for the features MFCC.
    Matrix computeCepstrum(const Matrix& logMel) const
    {
        return mfcc_.value().computeCepstrum(logMel);
    }

    Index getFeatureCount() const;
    double getHopSeconds() const;
    const FrontEndSettings& getSettings() const { return settings_; }

private:
    FeatureSequence computeNormalisedFeatures(const Matrix& power) const;

    FrontEndSettings settings_;
    std::optional<MfccExtractor> mfcc_;
    std::optional<Cochlea> cochlea_;
};

} // namespace oscilab::speech
