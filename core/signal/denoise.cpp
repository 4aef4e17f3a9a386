#include "core/signal/denoise.h"

#include "core/math/matrix.h"
#include "core/signal/signal_kernels.h"
#include "core/signal/wavelet_filters.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace oscilab {
namespace {

/// Returns the coefficients of level `levelIndex` without its constant runs, or nullopt if it has
/// none. These are digital silence, which contains no noise and would bias the noise estimate and
/// the thresholds towards 0.
std::optional<std::vector<float>> removeDigitalSilence(std::span<const float> coefficients,
                                                       std::size_t levelIndex)
{
    constexpr std::ptrdiff_t minSilenceSampleCount = 256;
    const std::ptrdiff_t minRunLength =
        std::max<std::ptrdiff_t>(4, minSilenceSampleCount >> (levelIndex + 1));
    std::optional<std::vector<float>> remaining;
    const auto end = coefficients.end();
    auto copyBegin = coefficients.begin();
    for (auto run = std::adjacent_find(copyBegin, end); run != end;) {
        const auto runEnd = std::find_if(run, end, [&](float value) { return value != *run; });
        if (runEnd - run >= minRunLength) {
            if (!remaining)
                remaining.emplace();
            remaining->insert(remaining->end(), std::exchange(copyBegin, runEnd), run);
        }
        run = std::adjacent_find(runEnd, end);
    }
    if (remaining)
        remaining->insert(remaining->end(), copyBegin, end);
    return remaining;
}

/// median(|detail|) / 0.6745, the standard deviation of Gaussian noise.
double estimateNoiseLevel(std::span<const float> sorted)
{
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / (2 * 0.6745);
}

/// Returns the magnitude that minimises Stein's unbiased risk estimate. With q the ascending
/// squares, the risk of the b-th is n - 2 b + (q[1] + ... + q[b] + (n - b) q[b]) / noiseSigma^2.
double computeSureThreshold(std::span<const float> sorted, double noiseSigma)
{
    const double twiceVariance = 2 * noiseSigma * noiseSigma;
    double sum = 0;
    auto remainingCount = static_cast<double>(sorted.size());
    double minRisk = HUGE_VAL;
    double bestThreshold = 0;
    for (const double magnitude : sorted) {
        const double square = magnitude * magnitude;
        sum += square - twiceVariance;
        const double risk = sum + --remainingCount * square;
        if (risk < minRisk) {
            minRisk = risk;
            bestThreshold = magnitude;
        } else if (risk > minRisk + twiceVariance * remainingCount) {
            break; // each later step lowers the risk by at most twiceVariance
        }
    }
    return bestThreshold;
}

double computeUniversalThreshold(double count)
{
    return std::sqrt(2 * std::log(count));
}

/// `sorted` has one level's magnitudes; `totalCount` is the coefficient count of all levels.
double computeThreshold(ThresholdRule rule, std::span<const float> sorted, double noiseSigma,
                        double totalCount)
{
    const auto count = static_cast<double>(sorted.size());
    switch (rule) {
    case ThresholdRule::Rigrsure:
        return computeSureThreshold(sorted, noiseSigma);
    case ThresholdRule::Sqtwolog:
        return noiseSigma * computeUniversalThreshold(totalCount);
    case ThresholdRule::Minimaxi:
        return totalCount <= 32 ? 0 : noiseSigma * (0.3936 + 0.1829 * std::log2(totalCount));
    case ThresholdRule::Heursure:
        break;
    }
    // Stein's estimate is unreliable for a sparse level, whose energy barely exceeds that of the
    // noise.
    const double excess =
        asRowVector(sorted).cast<double>().squaredNorm() / (noiseSigma * noiseSigma * count) - 1;
    const double universal = noiseSigma * computeUniversalThreshold(count);
    const bool sparse = excess < std::pow(std::log2(count), 1.5) / std::sqrt(count);
    return sparse ? universal : std::min(universal, computeSureThreshold(sorted, noiseSigma));
}

} // namespace

Settings describeSettings(DenoiseSettings& settings)
{
    std::vector<std::string> wavelets;
    for (const WaveletFilter& filter : getWaveletFilters())
        wavelets.push_back(filter.name);
    return {
        {{"wavelet", "Wavelet", "", "Haar, Daubechies (db) or Symlet (sym), by vanishing moments."},
         settings.wavelet,
         wavelets},
        {{"levels", "Levels", "",
          "The number of detail levels that are decomposed and thresholded."},
         settings.levelCount,
         1,
         12},
        {{"rule", "Rule", "", "The threshold selection rule for each level."},
         settings.rule,
         thresholdRuleNames},
        {{"threshold", "Threshold", "",
          "Both zero the small coefficients; soft also shrinks the rest by the threshold."},
         settings.shrinkage,
         {"soft", "hard"}},
        {{"scale", "Noise level", "",
          "Fixed at 1 (one), or estimated from the finest level (sln) or per level (mln)."},
         settings.scale,
         {"one", "sln", "mln"}},
    };
}

std::vector<float> shrinkDetails(WaveletTransform& transform, const DenoiseSettings& settings)
{
    const std::size_t levelCount = transform.details.size();
    std::vector<std::optional<std::vector<float>>> withoutSilence;
    double totalCount = 0;
    for (std::size_t level = 0; level <= levelCount; ++level) {
        const std::vector<float>& coefficients =
            level < levelCount ? transform.details[level] : transform.approximation;
        const auto& remaining = withoutSilence.emplace_back(
            removeDigitalSilence(coefficients, std::min(level, levelCount - 1)));
        totalCount += static_cast<double>((remaining ? *remaining : coefficients).size());
    }
    const bool needsSortedMagnitudes =
        settings.rule == ThresholdRule::Rigrsure || settings.rule == ThresholdRule::Heursure;

    std::vector<float> thresholds;
    std::vector<float> sorted;
    double noiseSigma = 1;
    for (std::vector<float>& detail : transform.details) {
        const auto& remaining = withoutSilence[thresholds.size()];
        const std::vector<float>& active = remaining ? *remaining : detail;
        const bool estimatesNoise =
            settings.scale == NoiseScale::EachLevel ||
            (settings.scale == NoiseScale::FinestLevel && thresholds.empty());
        if (estimatesNoise || needsSortedMagnitudes)
            sortMagnitudes(active, sorted);
        if (estimatesNoise)
            noiseSigma = active.empty() ? 0 : estimateNoiseLevel(sorted);
        const auto threshold =
            static_cast<float>(noiseSigma > 0 && !active.empty()
                                   ? computeThreshold(settings.rule, sorted, noiseSigma, totalCount)
                                   : 0);
        shrinkCoefficients(detail, threshold,
                           settings.shrinkage == Shrinkage::Soft ? threshold : 0);
        thresholds.push_back(threshold);
    }
    return thresholds;
}

std::vector<float> denoiseSignal(std::span<const float> signal, const DenoiseSettings& settings)
{
    WaveletTransform transform(signal, settings.wavelet, settings.levelCount);
    shrinkDetails(transform, settings);
    return transform.reconstructSignal();
}

} // namespace oscilab
