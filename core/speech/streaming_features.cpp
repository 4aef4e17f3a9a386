#include "core/speech/streaming_features.h"

#include "core/signal/signal_kernels.h"

#include <algorithm>
#include <cmath>

namespace oscilab::speech {
namespace {

constexpr double peakDecayDbPerSecond = 5;
constexpr double meanSpectrumSeconds = 2;
constexpr float minEnergy = 1e-12F;  // far below the quantisation noise of 16-bit audio
constexpr float colourFloor = 3e-3F; // limits the gain of an empty band
constexpr double smoothingSeconds = 0.03;
constexpr float maxPeakRatio = 1e3F;

} // namespace

MelPowerStream::MelPowerStream(const FrontEndSettings& settings)
    : extractor_(settings.mfcc, settings.rateHz), buffer_(extractor_.getWindowSamples() / 2)
{
}

Matrix MelPowerStream::pushSamples(std::span<const float> samples, bool isFinal)
{
    const Index hop = extractor_.getHopSamples();
    const Index window = extractor_.getWindowSamples();
    buffer_.append_range(samples);
    if (isFinal)
        buffer_.resize(buffer_.size() + window / 2 + hop);
    // The hop may exceed the window, and the samples up to the next frame are then needed too.
    const Index frameCount =
        std::max<Index>(0, std::ssize(buffer_) - std::max<Index>(window - hop, 0)) / (2 * hop) * 2;
    Matrix power = extractor_.computeMelPower(buffer_, 0, frameCount);
    buffer_.erase(buffer_.begin(), buffer_.begin() + frameCount * hop);
    return power;
}

FeatureStream::FeatureStream(const FrontEnd& frontEnd)
    : frontEnd_(frontEnd), meanSpectrum_(RowVector::Zero(frontEnd.getSettings().mfcc.bandCount))
{
}

Matrix FeatureStream::pushFrames(Matrix melPower)
{
    const FrontEndSettings& settings = frontEnd_.getSettings();
    const double hopSeconds = frontEnd_.getHopSeconds();
    const auto peakDecay =
        static_cast<float>(std::pow(10, -peakDecayDbPerSecond * hopSeconds / 10));
    const auto meanRate = static_cast<float>(hopSeconds / meanSpectrumSeconds);
    const auto smoothingRate = static_cast<float>(std::min(hopSeconds / smoothingSeconds, 1.0));
    const auto floor = static_cast<float>(std::pow(10, -settings.floorDb / 10));
    Matrix features(melPower.rows(), frontEnd_.getFeatureCount() + levelFeatureCount);
    RowVector frame; // a copy, because Eigen's order of summation depends on the alignment
    RowVector colour;
    for (Index row = 0; row < melPower.rows(); ++row) {
        frame = melPower.row(row);
        const float energy = settings.normalisesLevel ? std::max(frame.sum(), minEnergy) : 1;
        if (peakEnergy_ == 0)
            peakEnergy_ = smoothedEnergy_ = noiseFloor_ = energy;
        const float previousPeak = peakEnergy_;
        peakEnergy_ = std::max(energy, peakDecay * previousPeak);
        smoothedEnergy_ += smoothingRate * (energy - smoothedEnergy_);
        noiseFloor_ = std::max(std::min(smoothedEnergy_, noiseFloor_ / peakDecay),
                               peakEnergy_ / maxPeakRatio);
        meanWeight_ += meanRate * (1 - meanWeight_);
        meanSpectrum_ =
            meanSpectrum_.array() + meanRate * (frame.array() + minEnergy - meanSpectrum_.array());
        colour = meanSpectrum_;
        applyLogarithm(asSpan(colour), 1 / colour.mean(), colourFloor);
        applyLogarithm(asSpan(frame), 1 / peakEnergy_, floor);
        melPower.row(row) = frame - static_cast<float>(settings.meanSubtraction) * colour;
        Index column = features.cols() - levelFeatureCount;
        for (const float reference : {previousPeak, meanSpectrum_.sum() / meanWeight_, noiseFloor_})
            features(row, column++) =
                std::log(std::clamp(peakEnergy_ / reference, 1 / maxPeakRatio, maxPeakRatio));
    }
    features.leftCols(features.cols() - levelFeatureCount) = frontEnd_.computeCepstrum(melPower);
    return features;
}

} // namespace oscilab::speech
