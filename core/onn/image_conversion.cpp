#include "core/onn/image_conversion.h"

#include "core/math/matrix.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace oscilab::onn {
namespace {

constexpr int maxWorkingSide = 1024;

/// Luminance or darkness, from 0 to 1.
using GreyImage = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

GreyImage toGreyImage(const std::vector<std::uint8_t>& bytes, Grid size)
{
    using Bytes = Eigen::Array<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<const Bytes>(bytes.data(), size.rowCount, size.columnCount).cast<float>() /
           255;
}

GreyImage resampleImage(const GreyImage& image, Grid size)
{
    const Grid from{static_cast<int>(image.rows()), static_cast<int>(image.cols())};
    const auto readRow = [&](int rowIndex, std::span<std::uint8_t> bytes) {
        std::ranges::transform(image.row(rowIndex), bytes.begin(),
                               [](float value) { return std::lround(255 * value); });
    };
    return toGreyImage(averageLuminance(from, size, readRow), size);
}

float findQuantile(std::vector<float> values, double fraction)
{
    const auto element = values.begin() + static_cast<Index>(fraction * (std::ssize(values) - 1));
    std::ranges::nth_element(values, element);
    return *element;
}

float findQuantile(const GreyImage& image, double fraction)
{
    return findQuantile(std::vector(image.data(), image.data() + image.size()), fraction);
}

/// The luminance of the paper at each pixel: a morphological closing, which removes dark shapes up
/// to a third of the image's size. A wider shape is a shadow, unless it is very dark.
GreyImage estimatePaper(const GreyImage& image)
{
    constexpr int side = 48;
    constexpr int window = side / 3 + 1;
    constexpr float minShadowFraction = 0.4F;
    GreyImage padded = GreyImage::Zero(side + 2 * window - 2, side + 2 * window - 2);
    padded.block(window - 1, window - 1, side, side) = resampleImage(image, {side, side});
    const GreyImage dilated =
        GreyImage::NullaryExpr(side + window - 1, side + window - 1, [&](Index row, Index column) {
            return padded.block(row, column, window, window).maxCoeff();
        });
    const float minLuminance = std::max(minShadowFraction * padded.maxCoeff(), 0.01F);
    const GreyImage closed = GreyImage::NullaryExpr(side, side, [&](Index row, Index column) {
        return std::max(dilated.block(row, column, window, window).minCoeff(), minLuminance);
    });
    return resampleImage(closed, {static_cast<int>(image.rows()), static_cast<int>(image.cols())});
}

struct InkLevels {
    float threshold;
    float contrast; ///< between the means of the paper and the ink
};

/// Otsu's method on `reflectance`, among the thresholds that are clear of the paper's noise.
InkLevels chooseInkLevels(const GreyImage& reflectance)
{
    constexpr int binCount = 256;
    constexpr float minContrast = 0.06F;
    // The ink is absent from the bright half of the paper's distribution.
    const float paperNoise = std::max(findQuantile(reflectance, 0.98) - 1, 0.0F) / 2;
    const float maxThreshold = 1 - std::max(minContrast, 4.5F * paperNoise);
    std::array<double, binCount> counts{};
    double totalSum = 0;
    for (const float value : asSpan(reflectance)) {
        const int bin = std::min(static_cast<int>(value * binCount), binCount - 1);
        ++counts[bin];
        totalSum += bin;
    }
    InkLevels best{maxThreshold, minContrast};
    double maxVariance = 0;
    double inkCount = 0;
    double inkSum = 0;
    for (int bin = 0; bin < std::lround(maxThreshold * binCount); ++bin) {
        inkCount += counts[bin];
        inkSum += bin * counts[bin];
        const double paperCount = static_cast<double>(reflectance.size()) - inkCount;
        if (inkCount == 0 || paperCount == 0)
            continue;
        const double inkMean = inkSum / inkCount / binCount;
        const double contrast = (totalSum - inkSum) / paperCount / binCount - inkMean;
        if (const double variance = inkCount * paperCount * contrast * contrast;
            variance > maxVariance) {
            maxVariance = variance;
            best = {std::min(static_cast<float>(inkMean + contrast / 2), maxThreshold),
                    static_cast<float>(contrast)};
        }
    }
    return best;
}

/// 0 on the paper, 1/2 at the threshold and 1 in the ink. A graphic keeps its grey levels.
GreyImage computeDarkness(const GreyImage& image, double threshold)
{
    const bool isGraphic = findQuantile(image, 0.9) == 1 && image.minCoeff() < 0.125F;
    if (isGraphic && threshold == 0)
        return 1 - image;
    const GreyImage reflectance = image / estimatePaper(image);
    InkLevels levels = chooseInkLevels(reflectance);
    if (threshold > 0)
        levels.threshold = static_cast<float>(threshold);
    return (0.5F + 4 * (levels.threshold - reflectance) / levels.contrast).max(0).min(1);
}

/// Sets to 1 the cells of `darkness` on the centre line of a stroke that fills less than half of
/// them. `coverage` is the fraction of each cell that is ink.
void keepThinStrokes(const GreyImage& coverage, float minCoverage, GreyImage& darkness)
{
    GreyImage padded = GreyImage::Zero(coverage.rows() + 2, coverage.cols() + 2);
    padded.block(1, 1, coverage.rows(), coverage.cols()) = coverage;
    for (Index row = 0; row < coverage.rows(); ++row) {
        for (Index column = 0; column < coverage.cols(); ++column) {
            const float centre = coverage(row, column);
            const std::array neighbours{
                std::minmax(padded(row, column + 1), padded(row + 2, column + 1)),
                std::minmax(padded(row + 1, column), padded(row + 1, column + 2))};
            const auto isRidge = [centre](const auto& pair) {
                return centre >= pair.second && centre > 2 * pair.first;
            };
            // At the side of a darker cell, the end of a stroke is a ridge along that stroke.
            const auto isFlank = [centre](const auto& pair) {
                return pair.second > 1.5F * centre && centre > 2 * pair.first;
            };
            if (centre >= minCoverage && centre < 0.5F &&
                std::ranges::any_of(neighbours, isRidge) &&
                std::ranges::none_of(neighbours, isFlank))
                darkness(row, column) = 1;
        }
    }
}

} // namespace

Settings describeSettings(ImageSettings& settings)
{
    return {{{"conversion", "Conversion", "",
              "For an image larger than the grid: even out the lighting, separate the ink and keep "
              "thin strokes (threshold), or only resample it (average)."},
             settings.conversion,
             {"threshold", "average"}},
            Setting({"threshold", "Threshold", "",
                     "Ink is darker than this fraction of the paper's luminance; 0 chooses it."},
                    settings.threshold, 0, 1)
                .withCondition("with the conversion threshold", [&settings] {
                    return settings.conversion == ImageSettings::Conversion::Threshold;
                })};
}

bool separatesInk(Grid from, Grid to, const ImageSettings& settings)
{
    return settings.conversion == ImageSettings::Conversion::Threshold &&
           from.rowCount >= to.rowCount && from.columnCount >= to.columnCount && from != to;
}

Phases convertImage(Grid from, Grid to, const RowReader& readRow, const ImageSettings& settings)
{
    if (!separatesInk(from, to, settings))
        return scaleToGrid(from, to, readRow);
    const Grid size{std::min(from.rowCount, maxWorkingSide),
                    std::min(from.columnCount, maxWorkingSide)};
    GreyImage image = toGreyImage(averageLuminance(from, size, readRow), size);
    const bool hasLightInk = findQuantile(image, 0.5) < 0.35F * findQuantile(image, 0.999);
    if (hasLightInk)
        image = 1 - image;

    const GreyImage pixelDarkness = computeDarkness(image, settings.threshold);
    GreyImage darkness = resampleImage(pixelDarkness, to);
    // A stroke one pixel wide that crosses half of a cell.
    const auto minCoverage = static_cast<float>(
        std::max(0.008, 0.5 * std::sqrt(1.0 * to.getNeuronCount() / size.getNeuronCount())));
    keepThinStrokes(resampleImage((pixelDarkness > 0.5F).cast<float>(), to), minCoverage, darkness);

    Phases phases(to.getNeuronCount());
    std::ranges::transform(asSpan(darkness), phases.begin(), [hasLightInk](float value) {
        return convertLuminanceToPhase(
            static_cast<int>(std::lround(255 * (hasLightInk ? value : 1 - value))));
    });
    return phases;
}

} // namespace oscilab::onn
