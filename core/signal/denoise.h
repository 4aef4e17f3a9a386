#pragma once

#include "core/settings/setting.h"
#include "core/signal/wavelet.h"

namespace oscilab {

enum class ThresholdRule { Rigrsure, Sqtwolog, Heursure, Minimaxi };
enum class Shrinkage { Soft, Hard };
/// The source of the noise level: fixed at 1, estimated from the finest level, or estimated per
/// level.
enum class NoiseScale { One, FinestLevel, EachLevel };

inline const std::vector<std::string> thresholdRuleNames{"rigrsure", "sqtwolog", "heursure",
                                                         "minimaxi"};

struct DenoiseSettings {
    WaveletId wavelet = findWavelet("db8");
    int levelCount = 5;
    ThresholdRule rule = ThresholdRule::Rigrsure;
    Shrinkage shrinkage = Shrinkage::Soft;
    NoiseScale scale = NoiseScale::FinestLevel;

    bool operator==(const DenoiseSettings&) const = default;
};

Settings describeSettings(DenoiseSettings& settings);

/// Thresholds the details in place, and returns the threshold of each level.
std::vector<float> shrinkDetails(WaveletTransform& transform, const DenoiseSettings& settings);

std::vector<float> denoiseSignal(std::span<const float> signal, const DenoiseSettings& settings);

} // namespace oscilab
