#pragma once

#include "core/base/random.h"
#include "core/speech/corpus.h"

namespace oscilab::speech {

float fromDecibels(double decibels);

/// Samples log-uniformly from [1 / maxFactor, maxFactor].
double sampleLogUniform(double maxFactor, RandomGenerator& random);

/// Data augmentation that simulates other speakers and recording conditions. Operates on mel power,
/// where sources add and filters multiply, which is 100 times cheaper than on samples.
class SpectrumAugmenter {
public:
    /// `babbleSources` supplies the background speech, and `backgrounds` any recorded noise. Their
    /// corpora must outlive this object.
    SpectrumAugmenter(const FrontEnd& frontEnd, ExampleRefs babbleSources,
                      ExampleRefs backgrounds = {});

    /// Randomises the speed, vocal tract length, reverberation, microphone response and background
    /// noise of `melPower`.
    Matrix augmentSpectrum(const Matrix& melPower, RandomGenerator& random) const;

    /// Generates the mel power of a non-speech event: an impulse, a cough, a tone, a noise burst,
    /// babble or recorded noise.
    Matrix generateNonSpeech(RandomGenerator& random) const;

    /// Plays `power` at `speed`, modulated sinusoidally, from frame `first` to frame `end`. Frames
    /// outside it are silent.
    Matrix warpTime(const Matrix& power, double speed, double first, double end,
                    RandomGenerator& random) const;
    /// Vocal tract length perturbation: maps frequency f to factor * f.
    Matrix warpFrequency(const Matrix& power, double factor) const;
    /// Sinusoidal gain modulation, which varies the syllable stress.
    void modulateGain(Matrix& power, RandomGenerator& random) const;
    /// Appends frames, for an exponential tail with a random reverberation time.
    void addReverberation(Matrix& power, RandomGenerator& random) const;
    /// Attenuates a few frames and a few bands, so that the network depends on no single feature.
    void maskSpectrum(Matrix& power, RandomGenerator& random) const;

    /// A random smooth gain per band, which models a microphone or room response.
    RowVector generateFrequencyResponse(double spreadDb, RandomGenerator& random) const;
    /// The mel power of white noise, with a mean of 1 in each band.
    Matrix generateWhiteNoise(Index frameCount, RandomGenerator& random) const;
    Matrix generateNoise(Index frameCount, RandomGenerator& random) const;
    Matrix generateBabble(Index frameCount, int talkerCount, RandomGenerator& random) const;
    /// An excerpt of a background recording, or generated noise if there is none.
    Matrix sampleBackground(Index frameCount, RandomGenerator& random) const;

private:
    Matrix applyChannelEffects(Matrix power, RandomGenerator& random) const;

    ExampleRefs backgrounds_;
    ExampleRefs babbleSources_;
    double hopSeconds_;
    double nyquistHz_;
    Matrix whiteNoise_;
    Matrix cosineBasis_; ///< DCT basis over the bands, for smooth frequency responses
};

} // namespace oscilab::speech
