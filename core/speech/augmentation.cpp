#include "core/speech/augmentation.h"

#include "core/signal/noise.h"

#include <numbers>

namespace oscilab::speech {
namespace {

constexpr int basisFunctionCount = 6;

float computePeakEnergy(const Matrix& power)
{
    return std::max(power.rowwise().sum().maxCoeff(), 1e-30F);
}

/// Adds `background`, scaled so that its mean frame energy is `attenuationDb` below the peak frame
/// energy of `power`.
void mixBackground(Matrix& power, const Matrix& background, double attenuationDb)
{
    const float meanEnergy = std::max(background.sum() / background.rows(), 1e-30F);
    power += computePeakEnergy(power) * fromDecibels(-attenuationDb) * (background / meanEnergy);
}

/// `frameCount` frames of `power`, repeated if necessary, from a random one.
Matrix sampleExcerpt(const Matrix& power, Index frameCount, RandomGenerator& random)
{
    const Index start = random.sampleIndex(power.rows());
    Matrix excerpt(frameCount, power.cols());
    for (Index frame = 0; frame < frameCount; ++frame)
        excerpt.row(frame) = power.row((start + frame) % power.rows());
    return excerpt;
}

/// The playback rate is speed (1 + depth sin(phase + phaseStep t)).
struct RateModulation {
    RateModulation(double hopSeconds, RandomGenerator& random)
        : depth(random.sampleUniform(0, 0.25)),
          phase(random.sampleUniform(0, 2 * std::numbers::pi)),
          phaseStep(2 * std::numbers::pi * hopSeconds / random.sampleUniform(0.3, 0.8))
    {
    }

    Matrix resampleFrames(const Matrix& power, double speed, double first, double end) const
    {
        std::vector<double> times{first};
        while (times.back() < end)
            times.push_back(times.back() +
                            speed * (1 + depth * std::sin(phase + phaseStep * times.back())));
        Matrix warped = Matrix::Zero(std::ssize(times), power.cols());
        for (Index frame = 0; frame < warped.rows(); ++frame) {
            const auto lowerIndex = static_cast<Index>(std::floor(times[frame]));
            const auto fraction = static_cast<float>(times[frame] - lowerIndex);
            if (lowerIndex >= 0 && lowerIndex + 1 < power.rows())
                warped.row(frame) =
                    (1 - fraction) * power.row(lowerIndex) + fraction * power.row(lowerIndex + 1);
        }
        return warped;
    }

    double depth;
    double phase;
    double phaseStep;
};

/// Changes the speed of a word, and randomly zero-pads or crops both ends.
Matrix warpWord(const Matrix& power, double hopSeconds, RandomGenerator& random)
{
    const double speed = sampleLogUniform(1.3, random);
    const RateModulation modulation(hopSeconds, random);
    const auto sampleEdgeOffset = [&] { return random.sampleUniform(-0.06, 0.1) / hopSeconds; };
    const auto last = static_cast<double>(power.rows() - 1);
    const double first = std::min(-sampleEdgeOffset(), 0.1 * last);
    return modulation.resampleFrames(power, speed, first,
                                     std::max(last + sampleEdgeOffset(), 0.9 * last));
}

} // namespace

float fromDecibels(double decibels)
{
    return static_cast<float>(std::pow(10, decibels / 10));
}

double sampleLogUniform(double maxFactor, RandomGenerator& random)
{
    return std::pow(maxFactor, random.sampleUniform(-1, 1));
}

SpectrumAugmenter::SpectrumAugmenter(const FrontEnd& frontEnd, ExampleRefs babbleSources,
                                     ExampleRefs backgrounds)
    : backgrounds_(std::move(backgrounds)),
      babbleSources_(std::move(babbleSources)),
      hopSeconds_(frontEnd.getHopSeconds()),
      nyquistHz_(frontEnd.getSettings().rateHz / 2.0)
{
    const FrontEndSettings& settings = frontEnd.getSettings();
    std::vector<float> noiseSamples(8 * settings.rateHz);
    addWhiteNoise(noiseSamples, 1, 1);
    whiteNoise_ = MfccExtractor(settings.mfcc, settings.rateHz).computeMelPower(noiseSamples);
    whiteNoise_.array().rowwise() /= whiteNoise_.colwise().mean().eval().array();
    const Index bandCount = whiteNoise_.cols();
    cosineBasis_ =
        Matrix::NullaryExpr(basisFunctionCount, bandCount, [bandCount](Index k, Index band) {
            return static_cast<float>(
                std::cos(std::numbers::pi * (k + 1) * (band + 0.5) / bandCount) / std::sqrt(k + 1));
        });
}

Matrix SpectrumAugmenter::augmentSpectrum(const Matrix& melPower, RandomGenerator& random) const
{
    Matrix power = warpWord(melPower, hopSeconds_, random);
    power = warpFrequency(power, sampleLogUniform(1.15, random));
    modulateGain(power, random);
    power = applyChannelEffects(std::move(power), random);
    maskSpectrum(power, random);
    return power;
}

Matrix SpectrumAugmenter::warpTime(const Matrix& power, double speed, double first, double end,
                                   RandomGenerator& random) const
{
    return RateModulation(hopSeconds_, random).resampleFrames(power, speed, first, end);
}

void SpectrumAugmenter::modulateGain(Matrix& power, RandomGenerator& random) const
{
    const double modulationDb = random.sampleUniform(0, 4);
    const double phase = random.sampleUniform(0, 2 * std::numbers::pi);
    const double phaseStep = 2 * std::numbers::pi * hopSeconds_ / random.sampleUniform(0.2, 0.8);
    for (Index frame = 0; frame < power.rows(); ++frame)
        power.row(frame) *= fromDecibels(modulationDb * std::sin(phase + phaseStep * frame));
}

// The tail decays by 60 dB in the reverberation time (RT60).
void SpectrumAugmenter::addReverberation(Matrix& power, RandomGenerator& random) const
{
    const float decayFactor = fromDecibels(-60 * hopSeconds_ / random.sampleUniform(0.15, 1.3));
    const float reverbGain = fromDecibels(random.sampleUniform(-14, 5)) * (1 - decayFactor);
    const auto tailFrameCount = static_cast<Index>(random.sampleUniform(0, 0.3) / hopSeconds_);
    power.conservativeResizeLike(Matrix::Zero(power.rows() + tailFrameCount, power.cols()));
    RowVector reverbTail = RowVector::Zero(power.cols());
    for (auto frame : power.rowwise()) {
        const RowVector direct = frame;
        frame += reverbTail;
        reverbTail = decayFactor * reverbTail + reverbGain * direct;
    }
}

void SpectrumAugmenter::maskSpectrum(Matrix& power, RandomGenerator& random) const
{
    const Index timeMaskLength =
        std::min<Index>(random.sampleIndex(0.06 / hopSeconds_ + 1), power.rows() / 4);
    power.middleRows(random.sampleIndex(power.rows() - timeMaskLength + 1), timeMaskLength) *=
        1e-2F;
    const Index bandMaskWidth = random.sampleIndex(power.cols() * 0.12 + 1);
    power.middleCols(random.sampleIndex(power.cols() - bandMaskWidth + 1), bandMaskWidth) *= 1e-2F;
}

Matrix SpectrumAugmenter::generateNonSpeech(RandomGenerator& random) const
{
    const auto frameCount = static_cast<Index>(random.sampleUniform(0.3, 1.2) / hopSeconds_);
    if (!backgrounds_.empty() && random.sampleBernoulli(0.5))
        return sampleBackground(frameCount, random);
    if (random.sampleBernoulli(0.2))
        return applyChannelEffects(generateBabble(frameCount, 3 + random.sampleIndex(4), random),
                                   random);

    Matrix power = Matrix::Zero(frameCount, whiteNoise_.cols());
    for (int event = random.sampleIndex(3); event >= 0; --event) {
        Matrix sound = generateNoise(frameCount, random);
        if (random.sampleBernoulli(0.4)) { // tonal event: a few narrow peaks
            sound *= 1e-3F / sound.mean();
            for (int partial = random.sampleIndex(4); partial >= 0; --partial)
                sound.col(random.sampleIndex(sound.cols())).array() +=
                    fromDecibels(random.sampleUniform(-15, 0));
            sound = warpFrequency(sound, sampleLogUniform(1.1, random));
        } else if (random.sampleBernoulli(0.6)) { // cough or impact: one broad resonance
            const double centre = random.sampleUniform(0, 0.8) * sound.cols();
            const double width = random.sampleUniform(0.08, 0.4) * sound.cols();
            for (Index band = 0; band < sound.cols(); ++band)
                sound.col(band) /= static_cast<float>(1 + std::pow((band - centre) / width, 8));
        }
        const double onset = random.sampleUniform(0.1, 0.6) * frameCount;
        const double attack = 0.015 * sampleLogUniform(6, random) / hopSeconds_;
        const double release = 0.06 * sampleLogUniform(8, random) / hopSeconds_;
        for (Index frame = 0; frame < frameCount; ++frame)
            sound.row(frame) *= static_cast<float>(std::exp(std::max(
                -20.0, frame < onset ? (frame - onset) / attack : (onset - frame) / release)));
        power += fromDecibels(random.sampleUniform(-10, 0)) / computePeakEnergy(sound) * sound;
    }
    return applyChannelEffects(std::move(power), random);
}

Matrix SpectrumAugmenter::warpFrequency(const Matrix& power, double factor) const
{
    const Index bandCount = power.cols();
    const double bandsPerLog = (bandCount + 1) / std::log1p(nyquistHz_ / 700);
    Matrix warpMatrix = Matrix::Zero(bandCount, bandCount);
    for (Index band = 0; band < bandCount; ++band) {
        const double source =
            bandsPerLog * std::log1p(std::expm1((band + 1) / bandsPerLog) / factor) - 1;
        const double clampedSource = std::clamp<double>(source, 0, bandCount - 1.001);
        const auto lowerIndex = static_cast<Index>(clampedSource);
        warpMatrix(lowerIndex + 1, band) = static_cast<float>(clampedSource - lowerIndex);
        warpMatrix(lowerIndex, band) = 1 - warpMatrix(lowerIndex + 1, band);
    }
    return computeProduct(power, warpMatrix);
}

RowVector SpectrumAugmenter::generateFrequencyResponse(double spreadDb,
                                                       RandomGenerator& random) const
{
    RowVector coefficients(basisFunctionCount);
    for (float& coefficient : coefficients)
        coefficient =
            static_cast<float>(random.sampleUniform(-1, 1) * spreadDb * std::numbers::ln10 / 10);
    return (coefficients * cosineBasis_).array().exp();
}

Matrix SpectrumAugmenter::generateWhiteNoise(Index frameCount, RandomGenerator& random) const
{
    return sampleExcerpt(whiteNoise_, frameCount, random);
}

Matrix SpectrumAugmenter::generateNoise(Index frameCount, RandomGenerator& random) const
{
    const RowVector frequencyResponse = generateFrequencyResponse(10, random);
    return generateWhiteNoise(frameCount, random).array().rowwise() * frequencyResponse.array();
}

Matrix SpectrumAugmenter::sampleBackground(Index frameCount, RandomGenerator& random) const
{
    if (backgrounds_.empty())
        return generateNoise(frameCount, random);
    return sampleExcerpt(backgrounds_[random.sampleIndex(std::ssize(backgrounds_))]->spectrum,
                         frameCount, random);
}

Matrix SpectrumAugmenter::generateBabble(Index frameCount, int talkerCount,
                                         RandomGenerator& random) const
{
    Matrix power = Matrix::Zero(frameCount, whiteNoise_.cols());
    for (int talker = 0; talker < talkerCount; ++talker) {
        for (Index frame = 0; frame < frameCount;) {
            const Matrix& sourceSpectrum =
                babbleSources_[random.sampleIndex(std::ssize(babbleSources_))]->spectrum;
            const Index startFrame = frame == 0 ? random.sampleIndex(sourceSpectrum.rows()) : 0;
            const Index count = std::min(sourceSpectrum.rows() - startFrame, frameCount - frame);
            power.middleRows(frame, count) += sourceSpectrum.middleRows(startFrame, count) /
                                              std::max(sourceSpectrum.maxCoeff(), 1e-30F);
            frame += count;
        }
    }
    return power;
}

Matrix SpectrumAugmenter::applyChannelEffects(Matrix power, RandomGenerator& random) const
{
    if (random.sampleBernoulli(0.3))
        addReverberation(power, random);
    if (random.sampleBernoulli(0.2))
        mixBackground(power, generateBabble(power.rows(), 1 + random.sampleIndex(4), random),
                      random.sampleUniform(13, 30));
    if (random.sampleBernoulli(0.6))
        mixBackground(power, generateNoise(power.rows(), random), random.sampleUniform(10, 45));
    power.array().rowwise() *= generateFrequencyResponse(5, random).array();
    return power;
}

} // namespace oscilab::speech
